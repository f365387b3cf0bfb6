#include "localize/clutter.h"

#include "geometry/cone.h"

#define STRAYS 0.2         // false echoes a metre, at any range
#define RING_PERSISTENCE 2 // square metres; how fast trust falls as a ring grows denser
#define PEAK_OVER_MEAN 1.1

#define PINGS_REMEMBERED 600.0

static bool is_sane(const Observation *observation) {
    return pose_is_sane(observation->reported) && pose_is_sane(observation->mount) &&
           isfinite(observation->time) && observation->sigma > 0 &&
           observation->sigma < WORLD_REACH && observation->width >= 0 &&
           observation->width <= WIDEST_BEAM && observation->height >= 0 &&
           observation->height <= WIDEST_BEAM && observation->echoes.count <= MOST_ECHOES;
}

// The surface or the floor, in the sensor's frame.
static Plane level_plane(Pose sensor, double depth, double down) {
    return plane_unapply(sensor, (Plane){{0, 0, down}, depth * down});
}

static bool cone_hears(const Observation *observation, Plane level, double range) {
    Cone cone = cone_from_angles(observation->width, observation->height);
    double steep = vec_dot(cone_direction_toward(cone, level.normal), level.normal);
    double sigma = vec_length((Vec3){observation->sigma * steep, DEPTH_SIGMA, range * TILT_SIGMA});
    return steep > 0 && fabs(range * steep - level.offset) < 3 * sigma;
}

static void keep(Heard *heard, double range, double clutter, double trust) {
    Echoes *echoes = &heard->observation.echoes;
    heard->trust[echoes->count] = trust;
    heard->clutter[echoes->count] = clutter;
    echoes->ranges[echoes->count++] = range;
}

static Plane floor_under(const Pool *pool, Pose sensor) {
    PoolSight sight = pool_sight(pool, sensor.position);
    Vec3 normal = {0, 0, 0};
    double gap = pool_exit(&sight, (Vec3){0, 0, 1}, &normal);
    if (normal.z < 0.5)
        return level_plane(sensor, pool->bounds.high.z, 1);
    return (Plane){quat_rotate(quat_inverse(sensor.attitude), normal), gap * normal.z};
}

// Notes where in the fan an echo would be, had it come from this plane, and returns how common
// such echoes have been, a metre. Walls fall anywhere in the fan, so only a peak counts.
static double ring_density(ClutterMap *map, Plane level, double fan, double range) {
    double sine = level.offset / (range * hypot(level.normal.x, level.normal.z));
    if (!(sine > 0 && sine < 0.9))
        return 0;
    // The bins reach from half of the stated edge's angle to one and a half times it.
    double bin_angle = fan / 2 / CLUTTER_BINS;
    double place = (asin(sine) - atan2(level.normal.x, fabs(level.normal.z)) - fan / 4) / bin_angle;
    if (!(place >= 1 && place < CLUTTER_BINS - 1))
        return 0;
    double *bin = &map->tally[(size_t)place];
    double peak = (bin[-1] + bin[0] + bin[1]) / 3 - PEAK_OVER_MEAN * map->echoes / CLUTTER_BINS;
    bin[0]++;
    map->echoes++;
    double radians_a_metre = sine / (range * sqrt(1 - sine * sine));
    return greater(peak, 0) / map->pings / bin_angle * radians_a_metre;
}

static void age(ClutterMap *map) {
    const double kept = 1 - 1 / PINGS_REMEMBERED;
    map->pings = map->pings * kept + 1;
    map->echoes *= kept;
    for (size_t i = 0; i < CLUTTER_BINS; i++)
        map->tally[i] *= kept;
}

Heard clutter_sift(ClutterMap *map, const Pool *pool, const Observation *observation, Pose body) {
    Heard heard = {.observation = *observation};
    heard.observation.echoes.count = 0;
    if (!is_sane(observation) || !pose_is_sane(body) || pool->side_count == 0)
        return heard;
    bool ping = observation->kind == OBSERVATION_PING;
    Pose sensor = pose_compose(body, observation->mount);
    Plane above = level_plane(sensor, 0, -1);
    Plane below = ping ? floor_under(pool, sensor) : level_plane(sensor, pool->bounds.high.z, 1);
    double fan = observation->height;
    if (ping)
        age(map);
    for (size_t i = 0; i < observation->echoes.count; i++) {
        double range = observation->echoes.ranges[i];
        if (!(range > 0 && range < WORLD_REACH))
            continue;
        if (!ping) {
            if (!cone_hears(observation, above, range) && !cone_hears(observation, below, range))
                keep(&heard, range, STRAYS, 1);
            continue;
        }
        double rings = ring_density(map, above, fan, range);
        rings += ring_density(map, below, fan, range);
        // Side lobes hear what is straight above and below.
        if (lesser(fabs(range - above.offset), fabs(range - below.offset)) < 2 * observation->sigma)
            rings += 1 / (4 * observation->sigma);
        keep(&heard, range, rings + STRAYS, 1 / (1 + RING_PERSISTENCE * rings * rings));
    }
    return heard;
}
