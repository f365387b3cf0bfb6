// A world's obstacles, at one revision. A View never changes and is shared by counting
// references, so workers read it without locks.
#ifndef GHOSTPOOL_WORLD_VIEW_H
#define GHOSTPOOL_WORLD_VIEW_H

#include "geometry/space.h"
#include "scene/scene.h"
#include "world/beyond.h"

// Seabed and ice that are reliefs. A body's shape is NULL where the scene has none.
typedef struct {
    Body bed, ice;        // ID_SEABED and ID_ICE
    const Beyond *beyond; // borrowed; NULL unless the world is linked
    bool ice_is_grid;     // so that beyond it nothing is known
} Terrain;

typedef struct {
    atomic_int references;
    uint64_t revision;
    double seabed; // the depth of a flat one, or INFINITY
    Terrain terrain;
    size_t count;
    Obstacle *obstacles; // in the order of their ids
    Body *bodies;        // one for each, where it starts
    Space *space;        // of those that follow no waypoints, and the terrain
} View;

// Copies the terrain, the obstacles and the bodies. Returns one reference.
View *view_new(uint64_t revision, double seabed, const Terrain *terrain, const Obstacle *obstacles,
               const Body *bodies, size_t count);
View *view_retain(View *view);
void view_release(View *view);

// NULL if no obstacle has that id.
const Obstacle *view_obstacle(const View *view, uint32_t id);

// Its index, or -1.
int view_find(const View *view, const char *name);

#endif
