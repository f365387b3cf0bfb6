// What stands still across a linked world's borders. Metres and NED.
#ifndef GHOSTPOOL_WORLD_BEYOND_H
#define GHOSTPOOL_WORLD_BEYOND_H

#include "base/robot_spec.h"
#include "geometry/space.h"

// As gpool.Frontier numbers them: the low and the high side along x, then along y.
enum { SIDES = 4 };

// A world's waters. A side with no neighbour is at infinity.
typedef struct {
    double edges[SIDES];
} Territory;

#define BOUNDLESS ((Territory){{-INFINITY, INFINITY, -INFINITY, INFINITY}})

// How far the point is past that side; negative inside.
static inline double territory_excess(const Territory *territory, int side, Vec3 at) {
    double past = (side < 2 ? at.x : at.y) - territory->edges[side];
    return side % 2 ? past : -past;
}

// A flat seabed, which ends at its world's borders.
typedef struct {
    Territory territory;
    double depth; // INFINITY where there is none
} Floor;

typedef struct {
    Body body; // it holds a reference to the shape
    char name[NAME_SIZE];
    bool moves; // so it is in no View
} FarThing;

// The floors never change, so workers may read them. The things are for the world's own thread.
typedef struct Beyond {
    size_t floor_count;
    Floor floors[1 + SIDES]; // the world's own comes first
    size_t count, capacity;
    FarThing *things;
} Beyond;

// The depth of the flat seabed there, or INFINITY.
double beyond_seabed(const Beyond *beyond, Vec3 at);

// NULL if no body has that id. It accepts NULL.
const char *beyond_name(const Beyond *beyond, uint32_t id);

// Takes over a reference to the shape.
FarThing *beyond_add(Beyond *beyond, Body body, const char *name);
// Adds a solid for each floor above the deepest, and returns the depth of that one.
double beyond_lay_floors(Beyond *beyond);
void beyond_clear_bodies(Beyond *beyond);

#endif
