// A game controller, which may be plugged in and out at any time.
#ifndef GHOSTPOOL_VIEWER_PAD_H
#define GHOSTPOOL_VIEWER_PAD_H

#include "base/error.h"
#include "base/maths.h"

#include <SDL.h>

// A zeroed one has none.
typedef struct {
    SDL_GameController *controller;
} Pad;

// From now on SDL tells of controllers, if it can.
void pad_start(void);
// Call it when one has come or gone.
void pad_look_again(Pad *pad, const Notifier *notifier);
void pad_close(Pad *pad);

// As pilot_advance takes them; zero with no controller.
Vec3 pad_sticks(const Pad *pad);

#endif
