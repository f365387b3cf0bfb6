// What is drawn round robots and vehicles alike.
#ifndef GHOSTPOOL_VIEWER_LAYERS_SWIMMERS_H
#define GHOSTPOOL_VIEWER_LAYERS_SWIMMERS_H

#include "viewer/sight.h"

typedef struct {
    const TrailPoint *(*point)(const void *owner, size_t age); // NULL beyond the oldest
    const void *owner;
} Trail;

void sketch_trail(const Sight *sight, Vec3 from, Trail trail, Colour colour);

// A shadow straight below, and a line to it, show how deep it is. `floor` is a pool's, or INFINITY.
void sketch_footing(const Sight *sight, Vec3 at, double radius, double floor, Colour colour);

void draw_alarm(const Sight *sight, Vec3 at, double radius);

#endif
