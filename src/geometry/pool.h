// The real pool: its walls, its floor and the water's surface (z = 0), in the world's frame.
// It never changes, and is shared by counting references.
#ifndef GHOSTPOOL_GEOMETRY_POOL_H
#define GHOSTPOOL_GEOMETRY_POOL_H

#include "base/error.h"
#include "base/robot_spec.h"
#include "geometry/shape.h"

enum { POOL_SIDES = 5 };

typedef struct {
    atomic_int references;
    PoolSpec spec;
    size_t side_count;       // 0 where there is only the surface
    Plane sides[POOL_SIDES]; // a box round the water, without a lid; the pool itself if it is a box
    Bounds bounds;           // of the water
    Shape *lining;           // the wet triangles of a round or mesh pool, facing out of the water
} Pool;

// `mesh` is read only for POOL_MESH: a single skin or a solid with thick walls, wound either way,
// with or without a lid. Fails with ERROR_INPUT if it holds no water.
Pool *pool_new(const PoolSpec *spec, const Mesh *mesh, Error *error);
Pool *pool_retain(Pool *pool);
void pool_release(Pool *pool);

// The distance to the nearest wall or floor, negative outside; INFINITY where there is no pool.
double pool_clearance(const Pool *pool, Vec3 point);

// The pool as a sensor at one place sees it. All that is beyond `walls` is hidden, and a lining may
// hide more. Estimated poses stray, so a sensor above the surface has no surface, and a wall that
// it has gone through is moved out to it: it sees in, and is against that wall when it looks out.
typedef struct {
    const Pool *pool;
    Vec3 eye;
    size_t wall_count;
    Plane walls[POOL_SIDES + 2];
} PoolSight;

PoolSight pool_sight(const Pool *pool, Vec3 eye);

// How far the ray from the eye goes before it leaves the water, or INFINITY. Sets `normal` on a
// hit.
double pool_exit(const PoolSight *sight, Vec3 direction, Vec3 *normal);

// A convex region that one triangle of the lining hides: what is beyond all of its planes.
typedef struct {
    size_t count;
    Plane planes[4];
} Shadow;

// Whether the lining hides the point, and if so a shadow that it is in.
bool pool_shadows(const PoolSight *sight, Vec3 point, Shadow *shadow);

#endif
