#include "geometry/beam.h"

#include "geometry/cone_search.h"

static bool is_single_ray(const Beam *beam) {
    return beam->width == 0 && beam->height == 0;
}

static Ray axis_of(const Beam *beam) {
    return (Ray){beam->pose.position, quat_rotate(beam->pose.attitude, (Vec3){1, 0, 0})};
}

// While searching, an Echo's range is the limit; it only counts once something was hit.
static Echo conclude(const Beam *beam, Echo echo) {
    bool heard = echo.id != ID_NOTHING && echo.incidence >= sin(beam->grazing);
    return heard ? echo : (Echo){INFINITY, 0, ID_NOTHING};
}

typedef struct {
    Ray ray;
    Echo echo;
} RaySearch;

static double ray_promise(void *context, Bounds bounds) {
    return bounds_entry(bounds, ((RaySearch *)context)->ray);
}

static void cast_at_body(void *context, const Body *body) {
    RaySearch *search = context;
    Ray ray = ray_unapply(body->pose, search->ray);
    Vec3 normal = ray.direction;
    double range = shape_holds(body->shape, ray.origin)
                       ? 0
                       : shape_cast(body->shape, ray, search->echo.range, &normal);
    if (range < search->echo.range)
        search->echo = (Echo){range, fabs(vec_dot(normal, ray.direction)), body->id};
}

static Echo cast_ray(const Beam *beam, const Surroundings *surroundings, const PoolSight *sight) {
    RaySearch search = {axis_of(beam), {.range = beam->max}};
    Vec3 normal;
    if (sight) // something that lies flat on a wall is not behind it
        search.echo.range =
            lesser(beam->max, pool_exit(sight, search.ray.direction, &normal) + 1e-6);
    double sinking = search.ray.direction.z;
    double to_seabed = (surroundings->seabed - search.ray.origin.z) / sinking;
    if (sinking > 0 && to_seabed < search.echo.range)
        search.echo = (Echo){to_seabed, sinking, ID_SEABED};
    surroundings_search_along(
        surroundings, search.ray,
        &(BodySearch){ray_promise, cast_at_body, &search, &search.echo.range});
    return search.echo;
}

Echo beam_find(const Beam *beam, const Surroundings *surroundings, const Pool *pool) {
    if (beam->pose.position.z >= surroundings->seabed)
        return (Echo){0, 1, ID_SEABED};
    PoolSight seen;
    if (pool)
        seen = pool_sight(pool, beam->pose.position);
    const PoolSight *sight = pool ? &seen : NULL;
    return conclude(beam, is_single_ray(beam) ? cast_ray(beam, surroundings, sight)
                                              : cone_search(beam, surroundings, sight));
}

Echo beam_find_pool(const Beam *beam, const Pool *pool) {
    PoolSight sight = pool_sight(pool, beam->pose.position);
    if (!is_single_ray(beam))
        return conclude(beam, cone_search_pool(beam, &sight));
    Vec3 direction = axis_of(beam).direction, normal = direction;
    double range = pool_exit(&sight, direction, &normal);
    uint32_t id = range < beam->max ? ID_POOL : ID_NOTHING;
    return conclude(beam, (Echo){range, vec_dot(normal, direction), id});
}
