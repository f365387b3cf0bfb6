#include "geometry/raycaster.h"

#include <float.h>
#include <stdalign.h>
#include <string.h>

// Loops over a packet have a fixed length and no branches, so that the compiler vectorizes them.
enum { LANES = RAYS_IN_PACKET };

typedef struct {
    float x[LANES], y[LANES], z[LANES]; // in the eye's frame
    float reach[LANES];                 // the nearest hit so far; 0 for a lane with no ray
} Packet;

typedef struct {
    Pose eye;
    Packet packets[RAYS_IN_BUNDLE / LANES];
    size_t packet_count;
    Vec3 axis;           // of a cone round the rays, in the world
    double cosine, sine; // of its half angle
    double reach;        // of the ray that goes farthest
    RayHit *hits;
} Bundle;

// The eye as a body's own frame has it. Only this difference becomes floats, so ranges keep their
// digits far from the world's origin.
typedef struct {
    const Body *body;
    Vec3 origin;
    float axes[3][3]; // the eye's x, y and z
} Aim;

static inline float least(float a, float b) {
    return a < b ? a : b;
}

static inline float most(float a, float b) {
    return a > b ? a : b;
}

static Vec3 lane_direction(const Packet *packet, size_t lane) {
    return (Vec3){packet->x[lane], packet->y[lane], packet->z[lane]};
}

static inline void load_packet(Packet *restrict packet, const float *restrict directions,
                               const float *restrict limits, float max) {
    for (size_t lane = 0; lane < LANES; lane++) {
        packet->x[lane] = directions[3 * lane];
        packet->y[lane] = directions[3 * lane + 1];
        packet->z[lane] = directions[3 * lane + 2];
        packet->reach[lane] = max;
    }
    for (size_t lane = 0; limits && lane < LANES; lane++)
        packet->reach[lane] = least(limits[lane], max);
}

static void load_rays(Bundle *bundle, const RayBatch *batch, size_t first, size_t count) {
    float max = (float)lesser(batch->max, 4 * WORLD_REACH);
    size_t end = first + count;
    for (bundle->packet_count = 0; first + LANES <= end; first += LANES)
        load_packet(&bundle->packets[bundle->packet_count++], batch->directions + 3 * first,
                    batch->limits ? batch->limits + first : NULL, max);
    if (first == end)
        return;
    float directions[LANES][3], limits[LANES] = {0}; // the last ray repeats, and reaches nowhere
    for (size_t lane = 0, ray = first; lane < LANES; lane++, ray++) {
        memcpy(directions[lane], batch->directions + 3 * (ray < end ? ray : end - 1),
               sizeof *directions);
        if (ray < end)
            limits[lane] = batch->limits ? batch->limits[ray] : max;
    }
    load_packet(&bundle->packets[bundle->packet_count++], directions[0], limits, max);
}

static void fit_cone(Bundle *bundle) {
    const Packet *packets = bundle->packets;
    Vec3 axis = vec_unit(vec_add(lane_direction(packets, 0),
                                 lane_direction(&packets[bundle->packet_count - 1], LANES - 1)));
    float x = (float)axis.x, y = (float)axis.y, z = (float)axis.z, cosines[LANES];
    for (size_t lane = 0; lane < LANES; lane++)
        cosines[lane] = 1;
    for (const Packet *packet = packets; packet < packets + bundle->packet_count; packet++)
        for (size_t lane = 0; lane < LANES; lane++)
            cosines[lane] = least(x * packet->x[lane] + y * packet->y[lane] + z * packet->z[lane],
                                  cosines[lane]);
    double cosine = 1;
    for (size_t lane = 0; lane < LANES; lane++)
        cosine = lesser(cosine, cosines[lane]);
    bundle->axis = quat_rotate(bundle->eye.attitude, axis);
    bundle->cosine = greater(cosine - 8 * FLT_EPSILON, -1);
    bundle->sine = sqrt(1 - bundle->cosine * bundle->cosine);
}

static void measure_reach(Bundle *bundle) {
    float reaches[LANES] = {0};
    for (size_t i = 0; i < bundle->packet_count; i++)
        for (size_t lane = 0; lane < LANES; lane++)
            reaches[lane] = most(bundle->packets[i].reach[lane], reaches[lane]);
    bundle->reach = 0;
    for (size_t lane = 0; lane < LANES; lane++)
        bundle->reach = greater(bundle->reach, reaches[lane]);
}

// The distance to the box, unless the ball round it lies clear of the cone.
static double bundle_promise(void *context, Bounds bounds) {
    const Bundle *bundle = context;
    Vec3 eye = bundle->eye.position, centre = vec_sub(bounds_centre(bounds), eye);
    double along = vec_dot(centre, bundle->axis);
    double across = vec_length(vec_along(centre, bundle->axis, -along));
    if (bundle->cosine > 0 &&
        across * bundle->cosine - along * bundle->sine > vec_length(bounds_size(bounds)) / 2)
        return INFINITY;
    return bounds_gap(bounds, (Bounds){eye, eye});
}

static Aim aim_at(const Body *body, Pose eye) {
    Aim aim = {.body = body, .origin = pose_unapply(body->pose, eye.position)};
    Quat turn = quat_multiply(quat_inverse(body->pose.attitude), eye.attitude);
    for (int i = 0; i < 3; i++) {
        Vec3 axis = quat_rotate(turn, (Vec3){i == 0, i == 1, i == 2});
        memcpy(aim.axes[i], (float[]){(float)axis.x, (float)axis.y, (float)axis.z},
               sizeof aim.axes[i]);
    }
    return aim;
}

// Narrows each lane's stretch to where it is between two faces of a box.
static inline void clip_to_slab(const float *restrict step, double low, double high,
                                float *restrict enter, float *restrict leave) {
    // The margin keeps a box of no thickness, and a ray that runs along a face.
    double margin = 1e-4 + 1e-6 * (fabs(low) + fabs(high));
    float from = (float)(low - margin), to = (float)(high + margin);
    for (size_t lane = 0; lane < LANES; lane++) {
        float slowness = 1 / step[lane], a = from * slowness, b = to * slowness;
        enter[lane] = most(least(a, b), enter[lane]);
        leave[lane] = least(most(a, b), leave[lane]);
    }
}

// Turns the packet into the body's frame, and returns whether any of it meets the body's box.
static bool aim_packet(const Aim *restrict aim, const Packet *restrict packet,
                       struct RTCRay16 *restrict rays, int *restrict valid) {
    const float(*axes)[3] = aim->axes;
    float enter[LANES], leave[LANES];
    for (size_t lane = 0; lane < LANES; lane++) {
        float x = packet->x[lane], y = packet->y[lane], z = packet->z[lane];
        rays->dir_x[lane] = x * axes[0][0] + y * axes[1][0] + z * axes[2][0];
        rays->dir_y[lane] = x * axes[0][1] + y * axes[1][1] + z * axes[2][1];
        rays->dir_z[lane] = x * axes[0][2] + y * axes[1][2] + z * axes[2][2];
        rays->tfar[lane] = leave[lane] = packet->reach[lane];
        enter[lane] = 0;
    }
    Vec3 low = vec_sub(aim->body->shape->bounds.low, aim->origin);
    Vec3 high = vec_sub(aim->body->shape->bounds.high, aim->origin);
    clip_to_slab(rays->dir_x, low.x, high.x, enter, leave);
    clip_to_slab(rays->dir_y, low.y, high.y, enter, leave);
    clip_to_slab(rays->dir_z, low.z, high.z, enter, leave);
    int any = 0;
    for (size_t lane = 0; lane < LANES; lane++) {
        valid[lane] = -(enter[lane] < leave[lane]);
        any |= valid[lane];
    }
    return any != 0;
}

static void take_hits(const Aim *restrict aim, const struct RTCRayHit16 *restrict cast,
                      Packet *restrict packet, RayHit *restrict hits) {
    const float(*axes)[3] = aim->axes;
    float normals[3][LANES];
    for (size_t lane = 0; lane < LANES; lane++) {
        float x = cast->hit.Ng_x[lane], y = cast->hit.Ng_y[lane], z = cast->hit.Ng_z[lane];
        float along =
            x * cast->ray.dir_x[lane] + y * cast->ray.dir_y[lane] + z * cast->ray.dir_z[lane];
        float scale = copysignf(1 / sqrtf(x * x + y * y + z * z + FLT_MIN), -along);
        normals[0][lane] = (x * axes[0][0] + y * axes[0][1] + z * axes[0][2]) * scale;
        normals[1][lane] = (x * axes[1][0] + y * axes[1][1] + z * axes[1][2]) * scale;
        normals[2][lane] = (x * axes[2][0] + y * axes[2][1] + z * axes[2][2]) * scale;
        packet->reach[lane] = cast->ray.tfar[lane];
    }
    for (size_t lane = 0; lane < LANES; lane++)
        if (cast->hit.geomID[lane] != RTC_INVALID_GEOMETRY_ID)
            hits[lane] = (RayHit){cast->ray.tfar[lane],
                                  aim->body->id,
                                  {normals[0][lane], normals[1][lane], normals[2][lane]},
                                  cast->hit.primID[lane],
                                  cast->hit.u[lane],
                                  cast->hit.v[lane],
                                  aim->body};
}

static void cast_at_surface(Bundle *bundle, const Body *body) {
    Aim aim = aim_at(body, bundle->eye);
    alignas(64) int valid[LANES];
    struct RTCRayHit16 cast = {0};
    for (size_t lane = 0; lane < LANES; lane++) {
        cast.ray.org_x[lane] = (float)aim.origin.x;
        cast.ray.org_y[lane] = (float)aim.origin.y;
        cast.ray.org_z[lane] = (float)aim.origin.z;
        cast.ray.mask[lane] = ~0U;
    }
    for (size_t i = 0; i < bundle->packet_count; i++) {
        Packet *packet = &bundle->packets[i];
        if (!aim_packet(&aim, packet, &cast.ray, valid))
            continue;
        memset(cast.hit.geomID, 0xff, sizeof cast.hit.geomID);
        embree_intersect_packet(body->shape->rays, valid, &cast);
        take_hits(&aim, &cast, packet, &bundle->hits[i * LANES]);
    }
}

static void note_plain_hit(Bundle *bundle, size_t ray, double range, Vec3 normal,
                           const Body *body) {
    bundle->packets[ray / LANES].reach[ray % LANES] = (float)range;
    bundle->hits[ray] = (RayHit){.range = (float)range,
                                 .id = body ? body->id : ID_SEABED,
                                 .normal = {(float)normal.x, (float)normal.y, (float)normal.z},
                                 .body = body};
}

static void cast_at_sphere(Bundle *bundle, const Body *body) {
    Vec3 centre = pose_unapply(bundle->eye, body->pose.position);
    double radius = body->shape->radius;
    double side = vec_length(centre) > radius ? 1 : -1; // from outside, or from within
    for (size_t i = 0; i < bundle->packet_count * LANES; i++) {
        const Packet *packet = &bundle->packets[i / LANES];
        Vec3 direction = lane_direction(packet, i % LANES);
        double along = vec_dot(centre, direction);
        Vec3 aside = vec_cross(centre, direction);
        double half_chord_squared = radius * radius - vec_dot(aside, aside);
        if (half_chord_squared < 0)
            continue;
        double range = along - side * sqrt(half_chord_squared);
        if (range < 0 || range >= packet->reach[i % LANES])
            continue;
        Vec3 outwards = vec_sub(vec_scale(direction, range), centre);
        note_plain_hit(bundle, i, range, vec_scale(outwards, side / radius), body);
    }
}

static void cast_at_body(void *context, const Body *body) {
    Bundle *bundle = context;
    if (body->shape->radius > 0)
        cast_at_sphere(bundle, body);
    else
        cast_at_surface(bundle, body);
    measure_reach(bundle);
}

static void cast_at_seabed(Bundle *bundle, double seabed) {
    double altitude = seabed - bundle->eye.position.z;
    Vec3 up = quat_rotate(quat_inverse(bundle->eye.attitude), (Vec3){0, 0, -1});
    for (size_t i = 0; i < bundle->packet_count * LANES; i++) {
        const Packet *packet = &bundle->packets[i / LANES];
        Vec3 direction = lane_direction(packet, i % LANES);
        double sinking = -vec_dot(up, direction), reach = packet->reach[i % LANES];
        if (altitude <= 0 && reach > 0)
            note_plain_hit(bundle, i, 0, vec_scale(direction, -1), NULL);
        else if (altitude > 0 && sinking > 0 && altitude < reach * sinking)
            note_plain_hit(bundle, i, altitude / sinking, up, NULL);
    }
}

void raycast(const Surroundings *surroundings, const RayBatch *batch, RayHit *hits) {
    Bundle bundle;
    bundle.eye = batch->eye;
    for (size_t first = 0; first < batch->count; first += RAYS_IN_BUNDLE) {
        size_t left = batch->count - first, count = left < RAYS_IN_BUNDLE ? left : RAYS_IN_BUNDLE;
        bundle.hits = hits + first;
        for (size_t i = 0; i < count; i++) {
            bundle.hits[i].range = INFINITY;
            bundle.hits[i].id = ID_NOTHING;
        }
        load_rays(&bundle, batch, first, count);
        if (surroundings->seabed < INFINITY)
            cast_at_seabed(&bundle, surroundings->seabed);
        fit_cone(&bundle);
        measure_reach(&bundle);
        surroundings_search(surroundings,
                            &(BodySearch){bundle_promise, cast_at_body, &bundle, &bundle.reach});
    }
}
