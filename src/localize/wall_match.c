// beam_find_pool would give the range, but not the wall's normal, and its cost grows with the mesh.
// So a few rays find the faces in the cone, and each face is followed to its nearest point.
#include "localize/wall_match.h"

#include "geometry/cone.h"

#define WALL_HEARD 0.65         // the chance that the wall is among the echoes
#define SOUND_SPEED_SIGMA 0.002 // as a share
#define LEAST_INCIDENCE 0.15    // cosine; at less, a wall is a mirror and its range is all heading
#define LEAST_PING_INCIDENCE 0.3

typedef struct {
    const Walls *walls;
    PoolSight sight;
    Quat attitude;
    Cone cone;
} Listener;

typedef struct {
    double range; // INFINITY for none
    Vec3 direction, normal;
    double overhang; // how much nearer the face's edge may be
} Hit;

// A smooth floor or surface often gives no echo at a shallow angle, so the beam looks past them.
static PoolSight sight_of_walls(const Pool *pool, Vec3 eye) {
    PoolSight sight = pool_sight(pool, eye);
    size_t count = 0;
    for (size_t i = 0; i < sight.wall_count; i++)
        if (fabs(sight.walls[i].normal.z) < 0.999)
            sight.walls[count++] = sight.walls[i];
    sight.wall_count = count;
    return sight;
}

static Hit cast(const Listener *listener, Vec3 direction) {
    Hit hit = {.direction = direction};
    hit.range = pool_exit(&listener->sight, direction, &hit.normal);
    if (hit.range == INFINITY)
        return hit;
    Vec3 point = vec_along(listener->sight.eye, direction, hit.range);
    const Walls *walls = listener->walls;
    if (hit.normal.z > 0.999 && point.z > walls->pool->bounds.high.z - 1e-3) {
        hit.range = INFINITY;
    } else if (walls->symmetry.round) { // its facets would seem to tell the rotation
        Vec3 outwards = vec_sub(point, walls->symmetry.centre);
        outwards = vec_unit((Vec3){outwards.x, outwards.y, 0});
        hit.normal = vec_along((Vec3){0, 0, hit.normal.z}, outwards, vec_dot(hit.normal, outwards));
    }
    return hit;
}

static Vec3 direction_toward(const Listener *listener, Vec3 toward) {
    Vec3 own = quat_rotate(quat_inverse(listener->attitude), toward);
    return quat_rotate(listener->attitude, cone_direction_toward(listener->cone, own));
}

static Hit follow_face(const Listener *listener, Hit hit) {
    for (int step = 0; step < 2; step++) {
        Vec3 direction = direction_toward(listener, hit.normal);
        double promised =
            hit.range * vec_dot(hit.direction, hit.normal) / vec_dot(direction, hit.normal);
        if (!(promised < hit.range - 1e-3))
            break;
        Hit nearer = cast(listener, direction);
        if (nearer.range >= hit.range) {
            hit.overhang = hit.range - promised;
            break;
        }
        hit = nearer;
    }
    return hit;
}

static Hit nearest_wall(const Listener *listener, bool wide) {
    Cone cone = listener->cone;
    const Vec3 probes[] = {
        {1, 0, 0}, {1, -cone.slope_y, 0}, {1, cone.slope_y, 0}, {1, 0, cone.slope_z}};
    Hit nearest = {.range = INFINITY};
    Vec3 followed = {0, 0, 0};
    for (size_t i = 0; i < (wide ? 4U : 1U); i++) {
        Hit hit = cast(listener, quat_rotate(listener->attitude, vec_unit(probes[i])));
        if (hit.range < INFINITY && vec_dot(hit.normal, followed) < 0.9999) {
            followed = hit.normal;
            hit = follow_face(listener, hit);
        }
        if (hit.range < nearest.range)
            nearest = hit;
    }
    return nearest;
}

// How fast the range grows as the beam turns about an upright that is `lever` short of the wall.
static double turning_slope(Hit hit, Vec3 lever) {
    return -vec_cross(lever, hit.normal).z / vec_dot(hit.normal, hit.direction);
}

// How far the range strays from its slope when the beam is off by as much as it may well be.
static double bend_variance(const Listener *listener, Hit hit, Uncertainty doubt) {
    double angle = lesser(1.5 * hypot(doubt.heading, doubt.position / hit.range), 30 * DEGREE);
    double slope = turning_slope(hit, vec_scale(hit.direction, hit.range)), sum = 0;
    double cosine = cos(angle / 2), sine = sin(angle / 2);
    for (int side = -1; side <= 1; side += 2) {
        Hit beside = cast(listener, quat_rotate((Quat){cosine, 0, 0, side * sine}, hit.direction));
        double stray = lesser(fabs(beside.range - hit.range - slope * side * angle), hit.range);
        sum += stray * stray;
    }
    return sum / 4;
}

// An upright wall answers a fan first along the most level line in it.
static Quat levelled(Quat attitude, double fan) {
    Vec3 down = quat_rotate(quat_inverse(attitude), (Vec3){0, 0, 1});
    double pitch = clamp(atan2(down.x, fabs(down.z)), -fan / 2, fan / 2) * (down.z < 0 ? -1 : 1);
    return quat_multiply(attitude, (Quat){cos(pitch / 2), 0, sin(pitch / 2), 0});
}

WallMatch wall_match(const Walls *walls, const Observation *observation, Pose body,
                     Uncertainty doubt) {
    Pose sensor = pose_compose(body, observation->mount);
    bool ping = observation->kind == OBSERVATION_PING;
    double height = ping ? observation->width : observation->height;
    Listener listener = {walls, sight_of_walls(walls->pool, sensor.position),
                         ping ? levelled(sensor.attitude, observation->height) : sensor.attitude,
                         cone_from_angles(observation->width, height)};
    Hit hit = nearest_wall(&listener, greater(observation->width, height) > 3 * DEGREE);
    double incidence = vec_dot(hit.normal, hit.direction);
    if (hit.range == INFINITY || incidence < (ping ? LEAST_PING_INCIDENCE : LEAST_INCIDENCE))
        return (WallMatch){.expected = false};
    hit.range = greater(hit.range, 1e-3);
    Vec3 lever = vec_along(vec_sub(sensor.position, body.position), hit.direction, hit.range);
    double turning = turning_slope(hit, lever);
    // The beam's own aim is a little off too, which matters on a slanted face.
    Vec3 aim = {turning * TILT_SIGMA / 2, hit.range * SOUND_SPEED_SIGMA,
                hit.normal.z / incidence * (DEPTH_SIGMA + hit.range * TILT_SIGMA)};
    return (WallMatch){
        .expected = true,
        .range = hit.range,
        .variance = observation->sigma * observation->sigma + vec_dot(aim, aim) +
                    hit.overhang * hit.overhang + bend_variance(&listener, hit, doubt),
        .slope = {-hit.normal.x / incidence, -hit.normal.y / incidence, turning},
        .normal = hit.normal,
    };
}

Blend blend_echoes(const Heard *heard, double expected, double variance) {
    const Echoes *echoes = &heard->observation.echoes;
    double odds = 0, trusted = 0, miss = 0, miss_squared = 0;
    bool masked = false;
    for (size_t i = 0; i < echoes->count; i++) {
        double gap = echoes->ranges[i] - expected;
        double density = exp(-gap * gap / variance / 2) / sqrt(2 * PI * variance);
        double own = WALL_HEARD * density / heard->clutter[i];
        masked |= gap * gap < 4 * variance && heard->trust[i] < 0.5;
        odds += own;
        own *= heard->trust[i];
        trusted += own;
        miss += own * gap;
        miss_squared += own * gap * gap;
    }
    double total = odds + 1 - WALL_HEARD;
    return (Blend){trusted / total, miss / total, miss_squared / total,
                   log(masked ? greater(total, NO_NEWS) : total), masked};
}
