// Shapes placed in the world. A Space never changes, so any number of threads may ask it things.
#ifndef GHOSTPOOL_GEOMETRY_SPACE_H
#define GHOSTPOOL_GEOMETRY_SPACE_H

#include "geometry/shape.h"

// Numbers that name things. The caller chooses those of its bodies, from FIRST_BODY_ID up.
enum { ID_NOTHING, ID_POOL, ID_SEABED, FIRST_BODY_ID };
enum { ID_ICE = INT32_MAX };

typedef struct {
    Shape *shape;
    Pose pose;
    uint32_t id;
} Body;

// No part of it is farther than this from its pose.
double body_reach(const Body *body);

typedef struct {
    size_t count;
    Body *bodies;
    Tree *tree; // of the bodies
} Space;

// Copies the bodies and retains their shapes.
Space *space_new(const Body *bodies, size_t count);
void space_free(Space *space);

typedef struct Crowd Crowd; // see crowd.h

// All the virtual things that one sensor or hull can meet. It borrows what it points to.
typedef struct {
    const Space *fixed; // may be NULL
    const Body *moving; // few enough to try one by one
    size_t moving_count;
    uint32_t own_id;    // this body is left out
    double seabed;      // the depth of a flat, solid bed; INFINITY for none
    const Crowd *crowd; // the virtual vehicles; may be NULL
} Surroundings;

// As tree_search, over every body but the own one.
typedef struct {
    double (*promise)(void *context, Bounds bounds);
    void (*visit)(void *context, const Body *body);
    void *context;
    const double *limit;
} BodySearch;

void surroundings_search(const Surroundings *surroundings, const BodySearch *search);
// The same, but quicker where only the bodies along a ray have any promise.
void surroundings_search_along(const Surroundings *surroundings, Ray ray, const BodySearch *search);

// Calls `near` for each thing that comes within `reach` of the segment, and returns the least
// distance to anything, however far: 0 inside a solid, INFINITY where there is nothing.
typedef void NearThing(void *context, uint32_t id, double distance, double distance_at_end);
double surroundings_sweep(const Surroundings *surroundings, Segment segment, double reach,
                          NearThing *near, void *context);

#endif
