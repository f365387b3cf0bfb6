#include "geometry/pool.h"

#include "base/memory.h"
#include "geometry/pool_lining.h"

static void set_sides(Pool *pool, Pose place, Bounds box) {
    const Plane own[POOL_SIDES] = {{{1, 0, 0}, box.high.x},
                                   {{-1, 0, 0}, -box.low.x},
                                   {{0, 1, 0}, box.high.y},
                                   {{0, -1, 0}, -box.low.y},
                                   {{0, 0, 1}, box.high.z}};
    pool->side_count = POOL_SIDES;
    for (size_t i = 0; i < POOL_SIDES; i++)
        pool->sides[i] = plane_unapply(pose_inverse(place), own[i]);
    for (int corner = 0; corner < 4; corner++) {
        Vec3 point = {corner & 1 ? box.high.x : box.low.x, corner & 2 ? box.high.y : box.low.y,
                      box.high.z};
        pool->bounds = bounds_include(pool->bounds, pose_apply(place, point));
    }
    pool->bounds.low.z = 0;
}

Pool *pool_new(const PoolSpec *spec, const Mesh *mesh, Error *error) {
    Mesh lining = {0};
    if (spec->shape == POOL_ROUND)
        lining = lining_of_round_pool(spec->size.x / 2, spec->size.z);
    else if (spec->shape == POOL_MESH &&
             !lining_of_mesh(mesh, -spec->place.position.z, &lining, error))
        return NULL;
    Pool *pool = memory_new(1, sizeof *pool);
    pool->references = 1;
    pool->spec = *spec;
    pool->bounds = BOUNDS_EMPTY;
    if (lining.triangle_count > 0) {
        pool->lining = shape_new_mesh(lining);
        set_sides(pool, spec->place, pool->lining->bounds);
    } else if (spec->shape == POOL_BOX) {
        Vec3 far = {spec->size.x / 2, spec->size.y / 2, spec->size.z};
        set_sides(pool, spec->place, (Bounds){{-far.x, -far.y, 0}, far});
    }
    if (spec->shape == POOL_ROUND) { // the same whichever way it is turned
        Vec3 middle = spec->place.position, reach = {spec->size.x / 2, spec->size.x / 2, 0};
        pool->bounds = (Bounds){vec_sub(middle, reach), vec_add(middle, reach)};
        pool->bounds.high.z = spec->size.z;
    }
    return pool;
}

Pool *pool_retain(Pool *pool) {
    pool->references++;
    return pool;
}

void pool_release(Pool *pool) {
    if (!pool || --pool->references > 0)
        return;
    shape_release(pool->lining);
    free(pool);
}

// A point in the lining's frame. One above the water is lowered into it, so that it has walls.
static Vec3 afloat(const Pool *pool, Vec3 point) {
    return pose_unapply(pool->spec.place, (Vec3){point.x, point.y, greater(point.z, 1e-3)});
}

static bool lining_holds(const Pool *pool, Vec3 own) {
    if (pool->spec.shape == POOL_ROUND)
        return hypot(own.x, own.y) <= pool->spec.size.x / 2;
    return lining_has_floor_under(pool->lining, own);
}

double pool_clearance(const Pool *pool, Vec3 point) {
    double least = INFINITY;
    for (size_t i = 0; i < pool->side_count; i++)
        least = lesser(least, -plane_height(pool->sides[i], point));
    if (!pool->lining)
        return least;
    Vec3 own = afloat(pool, point);
    if (pool->spec.shape == POOL_ROUND)
        return lesser(least, pool->spec.size.x / 2 - hypot(own.x, own.y));
    size_t triangle = 0;
    double distance =
        shape_nearest_triangle(pool->lining, (Segment){own, own}, INFINITY, &triangle);
    return lining_holds(pool, own) ? distance : -distance;
}

PoolSight pool_sight(const Pool *pool, Vec3 eye) {
    PoolSight sight; // clearing its walls would take longer than the rest
    sight.pool = pool;
    sight.eye = eye;
    sight.wall_count = 0;
    if (eye.z > 0)
        sight.walls[sight.wall_count++] = (Plane){{0, 0, -1}, 0};
    for (size_t i = 0; i < pool->side_count; i++) {
        Plane *wall = &sight.walls[sight.wall_count++];
        wall->normal = pool->sides[i].normal;
        wall->offset = greater(vec_dot(pool->sides[i].normal, eye), pool->sides[i].offset);
    }
    if (!pool->lining)
        return sight;
    Vec3 own = afloat(pool, eye);
    if (!lining_holds(pool, own)) {
        size_t index = 0;
        shape_nearest_triangle(pool->lining, (Segment){own, own}, INFINITY, &index);
        Vec3 outwards = vec_unit(triangle_normal(mesh_triangle(&pool->lining->mesh, index)));
        sight.walls[sight.wall_count++] =
            plane_through(eye, quat_rotate(pool->spec.place.attitude, outwards));
    }
    return sight;
}

static double lining_exit(const PoolSight *sight, Vec3 direction, double limit, Triangle *met) {
    const Pool *pool = sight->pool;
    Ray ray = ray_unapply(pool->spec.place, (Ray){sight->eye, direction});
    size_t index = 0;
    double distance = lining_first_exit(pool->lining, ray, limit, &index);
    if (distance < INFINITY)
        *met = triangle_apply(pool->spec.place, mesh_triangle(&pool->lining->mesh, index));
    return distance;
}

double pool_exit(const PoolSight *sight, Vec3 direction, Vec3 *normal) {
    double least = INFINITY;
    for (size_t i = 0; i < sight->wall_count; i++) {
        double closing = vec_dot(direction, sight->walls[i].normal);
        double distance = greater(0, -plane_height(sight->walls[i], sight->eye)) / closing;
        if (closing > 1e-9 && distance < least) {
            least = distance;
            *normal = sight->walls[i].normal;
        }
    }
    Triangle met;
    double distance = sight->pool->lining ? lining_exit(sight, direction, least, &met) : INFINITY;
    if (distance == INFINITY)
        return least;
    *normal = vec_unit(triangle_normal(met));
    return distance;
}

bool pool_shadows(const PoolSight *sight, Vec3 point, Shadow *shadow) {
    const double slack = 1e-3; // a point on the wall is not behind it
    Vec3 offset = vec_sub(point, sight->eye);
    Triangle met;
    if (!sight->pool->lining ||
        lining_exit(sight, vec_unit(offset), vec_length(offset) - slack, &met) == INFINITY)
        return false;
    *shadow = (Shadow){1, {plane_through(met.a, vec_unit(triangle_normal(met)))}};
    if (sight->pool->spec.shape == POOL_ROUND) // convex, so the whole plane hides
        return true;
    const Vec3 corners[] = {met.a, met.b, met.c, met.a};
    for (size_t i = 0; i < 3; i++) {
        Vec3 inwards =
            vec_cross(vec_sub(corners[i], sight->eye), vec_sub(corners[i + 1], sight->eye));
        Plane edge = plane_through(sight->eye, vec_unit(inwards));
        edge.offset -= 1e-6; // overlap the neighbours, so that the rest starts inside one of them
        shadow->planes[shadow->count++] = edge;
    }
    return true;
}
