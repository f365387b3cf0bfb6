// What a scanning sonar hears in one ping, as a few stretches of surface.
#ifndef GHOSTPOOL_MANAGERS_SONAR_FAN_H
#define GHOSTPOOL_MANAGERS_SONAR_FAN_H

#include "base/sense.h"
#include "geometry/beam.h"
#include "world/view.h"

// It borrows what it points to.
typedef struct {
    Beam beam;
    const View *view;
    const Surroundings *surroundings;
    const Pool *pool; // hides what is behind it; NULL in open water
    bool hears_pool;
} Fan;

// No part is nearer than the nearest point in the whole beam, and one starts there.
void fan_listen(const Fan *fan, GhostEcho *echo);

#endif
