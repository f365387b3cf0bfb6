// Carries the small pictures of a robot's cameras from its replica to those who watch them in the
// far world (pictures.proto). It does no I/O of its own.
#ifndef GHOSTPOOL_BRIDGE_AFAR_PICTURE_RELAY_H
#define GHOSTPOOL_BRIDGE_AFAR_PICTURE_RELAY_H

#include "client/session.h"

// A zeroed one is ready.
typedef struct {
    double due;
    uint64_t serials[MOST_SENSORS];
} PictureRelay;

// Asks the replica for what the far world says is watched.
void picture_relay_ask(PictureRelay *relay, const Gpool__Audience *audience, Session *near,
                       double now);
// Passes it on if it is an answer to that.
void picture_relay_take(PictureRelay *relay, const Gpool__Reply *reply, Session *far, double now);

#endif
