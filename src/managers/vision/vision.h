// The vision manager: what a ghost's camera sees, by casting rays. It keeps no state, and the same
// question gives the same bytes with any crew.
#ifndef GHOSTPOOL_MANAGERS_VISION_VISION_H
#define GHOSTPOOL_MANAGERS_VISION_VISION_H

#include "base/crew.h"
#include "base/sight.h"
#include "ocean/optics.h"
#include "scene/camera.h"
#include "world/outlook.h"

// It borrows what it points to.
typedef struct {
    const Outlook *outlook;
    const Device *camera;
    Lens lens; // from camera_lens_for
    Shot shot; // its pose is sane
    Optics optics;
} Viewing;

// `crew` may be NULL. The things that it saw have ids, and vision_name_things gives them names.
GhostPicture vision_render(const Viewing *viewing, Crew *crew);
void vision_name_things(const World *world, GhostPicture *picture);
void vision_free(GhostPicture *picture);

#endif
