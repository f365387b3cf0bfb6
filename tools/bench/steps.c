// One step of 1,000 vehicles on one core, against the plain code, MuJoCo and bare Embree.
#include "base/memory.h"
#include "base/width.h"
#include "bench/bench.h"
#include "bench/children.h"
#include "bench/flock.h"
#include "bench/peer.h"
#include "bench/race.h"
#include "host/managers.h"

#include <stdalign.h>
#include <stdio.h>
#include <unistd.h>

enum { TURNS = 1000, RAYS = 8, PACKET = 16 };
static const float LONGEST_RANGE = 20;

typedef struct {
    World *world;
    size_t width;
} Stepped;

static void step_world(void *context, size_t turn) {
    (void)turn;
    const Stepped *stepped = context;
    width_limit(stepped->width);
    managers_advance(stepped->world, stepped->world->tick + 1);
}

// Ours is the first contender.
static void judge_peer(Peer *peer, const Contender *ours, size_t theirs, double least) {
    if (!peer_is_built()) {
        puts("  skip against MuJoCo: it is absent; give `make bench MUJOCO=DIR`");
        return;
    }
    require(peer->last.speed > 0.2, "MuJoCo's bodies moved");
    require(isnan(peer->range_pitch) || peer->last.hits > 0, "MuJoCo's rays met something");
    printf("  MuJoCo %d ended with %d contacts\n", peer->last.version, peer->last.contacts);
    judge_least("steps a second against MuJoCo's", ours[theirs].median / ours->median, least, "x");
    judge_least("the same by the mean, slow steps included", race_mean(theirs) / race_mean(0),
                least, "x");
    close(peer->socket);
}

static void race_bare_steps(void) {
    Stepped ours[] = {{flock_open(""), WIDEST},
                      {flock_open(""), 4},
                      {flock_open(""), 2},
                      {flock_open(""), PLAIN_WIDTH},
                      {flock_open(FLOCK_IMU), WIDEST}};
    Peer peers[] = {{true, NAN, .every = 1}, {false, NAN, .every = 1}};
    for (size_t i = 0; peer_is_built() && i < COUNT_OF(peers); i++)
        peer_start(&peers[i], ours[0].world->fleet, FLOCK_STEP, FLOCK_SEABED);
    Contender contenders[] = {{.name = "collisions on, widest vectors", step_world, &ours[0]},
                              {.name = "the same, at most 4 lanes (AVX2)", step_world, &ours[1]},
                              {.name = "the same, 2 lanes", step_world, &ours[2]},
                              {.name = "the same, plain code", step_world, &ours[3]},
                              {.name = "widest, with an IMU each", step_world, &ours[4]},
                              {.name = "MuJoCo, contacts on", peer_step, &peers[0]},
                              {.name = "MuJoCo, contacts off", peer_step, &peers[1]}};
    race("A 30 ms step of 1,000 BlueROV2s, on one core", contenders,
         peer_is_built() ? COUNT_OF(contenders) : COUNT_OF(ours), TURNS);
    size_t collisions = 0;
    for (size_t i = 0; i < ours[0].world->fleet->count; i++)
        collisions += ours[0].world->fleet->vehicles[i].collisions;
    require(collisions > 0, "some collided");
    printf("  ours had %zu collisions\n", collisions);
    judge_peer(&peers[0], contenders, 5, 3);
    for (size_t i = 0; i < COUNT_OF(ours); i++)
        flock_close(ours[i].world);
    stop_children();
}

// The hulls and the seabed as one scene of triangles, and the rays, as a world has them. Making
// them is not timed, though a simulator would have to do it at each step.
typedef struct {
    const World *world;
    Shape *all;
    struct RTCRayHit *rays;
    size_t count, agreeing, at_hulls;
} Frozen;

static void add_mesh(Mesh *all, const Mesh *mesh, Pose pose) {
    uint32_t first = (uint32_t)all->vertex_count;
    for (size_t i = 0; i < mesh->vertex_count; i++)
        mesh_add_vertex(all, pose_apply(pose, mesh_vertex(mesh, i)));
    for (size_t i = 0; i < mesh->triangle_count; i++)
        mesh_add_triangle(all, first + mesh->triangles[i][0], first + mesh->triangles[i][1],
                          first + mesh->triangles[i][2]);
}

static struct RTCRayHit ray_of(const Fleet *fleet, size_t vehicle, size_t sensor) {
    const Squad *squad = fleet->vehicles[vehicle].squad;
    Pose mount = squad->group->spec->sensors[sensor].mount, body = fleet->states[vehicle].pose;
    Vec3 own = quat_rotate(mount.attitude, (Vec3){1, 0, 0}), from = body.position;
    Vec3 way = quat_rotate(body.attitude, own);
    double out = 1 - bounds_entry(squad->hull.shape->bounds, (Ray){own, vec_scale(own, -1)});
    return (struct RTCRayHit){.ray = {(float)from.x, (float)from.y, (float)from.z,
                                      (float)(out + 1e-3), (float)way.x, (float)way.y, (float)way.z,
                                      .tfar = LONGEST_RANGE, .mask = ~0U},
                              .hit = {.geomID = RTC_INVALID_GEOMETRY_ID}};
}

static void freeze(Frozen *frozen) {
    const Fleet *fleet = frozen->world->fleet;
    Mesh all = {0}, bed = mesh_box((Vec3){400, 400, 2});
    for (const Body *body = fleet->crowd->bodies; body < fleet->crowd->bodies + fleet->count;
         body++)
        add_mesh(&all, &body->shape->mesh, body->pose);
    size_t hull_triangles = all.triangle_count;
    add_mesh(&all, &bed, (Pose){{60, 45, FLOCK_SEABED + 1}, POSE_IDENTITY.attitude});
    mesh_free(&bed);
    shape_release(frozen->all);
    frozen->all = shape_new_mesh(all);
    frozen->agreeing = frozen->at_hulls = 0;
    for (size_t i = 0; i < frozen->count; i++) {
        struct RTCRayHit cast = frozen->rays[i] = ray_of(fleet, i / RAYS, i % RAYS);
        embree_intersect(frozen->all->rays, &cast);
        double ours = lesser(fleet_reading(fleet, i / RAYS, i % RAYS)[1], LONGEST_RANGE);
        frozen->agreeing += fabs(ours - cast.ray.tfar) < 1e-3;
        frozen->at_hulls += cast.ray.tfar < LONGEST_RANGE && cast.hit.primID < hull_triangles;
    }
    require(frozen->agreeing > frozen->count * 99 / 100, "Embree found the same ranges");
}

static void cast_singly(void *context, size_t turn) {
    Frozen *frozen = context;
    if (turn % RACE_BURST == 0) {
        freeze(frozen);
        race_count_as(NAN);
    }
    for (size_t i = 0; i < frozen->count; i++) {
        struct RTCRayHit cast = frozen->rays[i];
        embree_intersect(frozen->all->rays, &cast);
    }
}

static void cast_in_packets(void *context, size_t turn) {
    (void)turn;
    const Frozen *frozen = context;
    for (size_t first = 0; first < frozen->count; first += PACKET) {
        struct RTCRayHit16 cast = {0};
        alignas(64) int valid[PACKET];
        for (size_t lane = 0; lane < PACKET; lane++) {
            const struct RTCRay *ray = &frozen->rays[first + lane].ray;
            cast.ray.org_x[lane] = ray->org_x;
            cast.ray.org_y[lane] = ray->org_y;
            cast.ray.org_z[lane] = ray->org_z;
            cast.ray.dir_x[lane] = ray->dir_x;
            cast.ray.dir_y[lane] = ray->dir_y;
            cast.ray.dir_z[lane] = ray->dir_z;
            cast.ray.tnear[lane] = ray->tnear;
            cast.ray.tfar[lane] = ray->tfar;
            cast.ray.mask[lane] = cast.hit.geomID[lane] = ~0U;
            valid[lane] = -1;
        }
        embree_intersect_packet(frozen->all->rays, valid, &cast);
    }
}

// MuJoCo takes long to compile so many sensors, so it joins only where we do worse.
static void race_ranges(int pitch, bool with_peer) {
    char sensors[512] = "", title[128];
    for (int i = 0, used = 0; i < RAYS; i++)
        used += snprintf(sensors + used, sizeof sensors - (size_t)used,
                         "{rpy: [0, %d, %d], max: %g, rate: 100}, ", pitch, 45 * i, LONGEST_RANGE);
    Stepped ours[] = {{flock_open(sensors), WIDEST}, {flock_open(sensors), PLAIN_WIDTH}};
    Frozen frozen = {ours[0].world, .count = RAYS * ours[0].world->fleet->count};
    frozen.rays = memory_new(frozen.count, sizeof *frozen.rays);
    Peer peer = {true, pitch, .every = 25};
    bool peer_runs = with_peer && peer_is_built();
    if (peer_runs)
        peer_start(&peer, ours[0].world->fleet, FLOCK_STEP, FLOCK_SEABED);
    Contender contenders[] = {{.name = "the whole step, widest vectors", step_world, &ours[0]},
                              {.name = "the same, plain code", step_world, &ours[1]},
                              {.name = "bare Embree, the rays alone, singly", cast_singly, &frozen},
                              {.name = "the same, in packets", cast_in_packets, &frozen},
                              {.name = "MuJoCo, contacts on", peer_step, &peer}};
    snprintf(title, sizeof title, "The same with eight ranges each, at a pitch of %d", pitch);
    race(title, contenders, COUNT_OF(contenders) - !peer_runs, TURNS / 2);
    printf("  %zu of %zu rays ended on a vehicle\n", frozen.at_hulls, frozen.count);
    judge("against the quicker of bare Embree's two",
          contenders[0].median / lesser(contenders[2].median, contenders[3].median), 1.5, "x");
    if (with_peer)
        judge_peer(&peer, contenders, 4, 20);
    shape_release(frozen.all);
    free(frozen.rays);
    for (size_t i = 0; i < COUNT_OF(ours); i++)
        flock_close(ours[i].world);
    stop_children();
}

BENCH_CASE(steps, "steps") {
    pin_to_one_core(true);
    race_bare_steps();
    race_ranges(-10, false); // most end on the seabed
    race_ranges(0, true);    // among the other vehicles all the way
    width_limit(WIDEST);
}
