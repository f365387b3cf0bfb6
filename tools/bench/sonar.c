// An imaging sonar over a million triangles, against bare Embree on the same rays.
#include "base/memory.h"
#include "bench/bench.h"
#include "bench/children.h"
#include "bench/race.h"
#include "managers/sonar/aperture.h"
#include "synth/sonar_fusion.h"

#include <stdalign.h>
#include <stdio.h>

enum { SIDE = 708, POSES = 50, TURNS = 300 };

static const char SCENE[] =
    "format: 1\n"
    "robots: [{sensors: [{type: imaging, beams: 512, rays: 64, bins: 512,\n"
    "                     max: 30, rpy: [0, -20, 0], noise: {speckle: 1}}]}]";

// 60 m square and 12 m deep, with dunes and ripples.
static Shape *make_seabed(void) {
    Mesh mesh = {0};
    for (uint32_t row = 0; row <= SIDE; row++) {
        for (uint32_t column = 0; column <= SIDE; column++) {
            double x = 60.0 * row / SIDE - 30, y = 60.0 * column / SIDE - 30;
            double z = 12 + 0.6 * sin(0.5 * x) * cos(0.4 * y) + 0.04 * sin(7 * x + 3 * sin(y));
            uint32_t own = mesh_add_vertex(&mesh, (Vec3){x, y, z});
            if (row == 0 || column == 0)
                continue;
            mesh_add_triangle(&mesh, own, own - 1, own - SIDE - 2);
            mesh_add_triangle(&mesh, own, own - SIDE - 2, own - SIDE - 1);
        }
    }
    return shape_new_mesh(mesh);
}

typedef struct {
    World *world;
    Ghost *ghost;
    const Device *device;
    Crew *crew;
    RTCScene bare;
    size_t rays;
    float *directions; // for each pose, in the world
    size_t pose, hits[2];
    SonarReal real;
    uint8_t *fused;
    bool fuses;
} Bench;

static void begin_ping(const Bench *bench, size_t turn, Pinging *pinging) {
    double angle = 2 * PI * (double)(turn % POSES) / POSES;
    SonarPing ping = {.number = turn,
                      .pose = {{0, 0, 8}, quat_from_rpy((Vec3){0, 0, angle})},
                      .fusion = FUSION_MIN,
                      .layout = ((const SonarSpec *)bench->device->settings)->layout};
    pinging_begin(pinging, bench->world, bench->ghost, bench->device, &ping);
}

static void gather_rays(Bench *bench) {
    float *next = bench->directions = memory_new(POSES * bench->rays, 3 * sizeof(float));
    for (size_t pose = 0; pose < POSES; pose++) {
        Pinging pinging;
        Aperture aperture;
        begin_ping(bench, pose, &pinging);
        aperture_open(&aperture, &pinging);
        require(aperture.tiles * TILE_COLUMNS * aperture.rays == bench->rays, "512 by 64 rays");
        Tile tile = tile_new(&aperture);
        for (size_t index = 0; index < aperture.tiles; index++) {
            tile_aim(&aperture, index, &tile);
            for (size_t ray = 0; ray < TILE_COLUMNS * aperture.rays; ray++) {
                Vec3 way = tile_direction(&aperture, &tile, ray);
                *next++ = (float)way.x;
                *next++ = (float)way.y;
                *next++ = (float)way.z;
            }
        }
        tile_free(&tile);
        aperture_close(&aperture);
        pinging_end(&pinging);
    }
}

static void cast_bundle(void *context, size_t bundle, size_t hand) {
    Bench *bench = context;
    const float *way =
        bench->directions + 3 * (bench->pose * bench->rays + bundle * RAYS_IN_BUNDLE);
    size_t hits = 0;
    for (size_t packet = 0; packet < RAYS_IN_BUNDLE / RAYS_IN_PACKET; packet++) {
        struct RTCRayHit16 cast = {0};
        alignas(64) int valid[RAYS_IN_PACKET];
        for (size_t lane = 0; lane < RAYS_IN_PACKET; lane++, way += 3) {
            cast.ray.org_z[lane] = 8;
            cast.ray.dir_x[lane] = way[0];
            cast.ray.dir_y[lane] = way[1];
            cast.ray.dir_z[lane] = way[2];
            cast.ray.tfar[lane] = 45;
            cast.ray.mask[lane] = UINT32_MAX;
            cast.hit.geomID[lane] = RTC_INVALID_GEOMETRY_ID;
            valid[lane] = -1;
        }
        embree_intersect_packet(bench->bare, valid, &cast);
        for (size_t lane = 0; lane < RAYS_IN_PACKET; lane++)
            hits += cast.hit.geomID[lane] != RTC_INVALID_GEOMETRY_ID;
    }
    bench->hits[hand] += hits;
}

static void cast_bare(void *context, size_t turn) {
    Bench *bench = context;
    bench->pose = turn % POSES;
    crew_run(bench->crew, bench->rays / RAYS_IN_BUNDLE, cast_bundle, bench);
}

static void ping_once(Bench *bench, size_t turn, bool fuses) {
    Pinging pinging;
    begin_ping(bench, turn, &pinging);
    SonarEcho echo = pinging_listen(&pinging, bench->crew);
    if (fuses)
        sonar_fuse_picture(&pinging.ping, &bench->real, &echo, bench->fused);
    sonar_echo_clear(&echo);
    pinging_end(&pinging);
}

static void listen_only(void *context, size_t turn) {
    ping_once(context, turn, false);
}

static void listen_and_fuse(void *context, size_t turn) {
    ping_once(context, turn, true);
}

BENCH_CASE(sonar, "sonar") {
    enum { SAMPLES = 512 * 512 };
    Error error;
    pin_to_one_core(false);
    Scene *scene = scene_parse("sonar.yaml", SCENE, &error);
    World *world = memory_checked(scene ? world_new(scene, &NOTIFY_STDERR, &error) : NULL);
    Body seabed = {make_seabed(), POSE_IDENTITY, world->next_id++};
    world_set_view(
        world, view_new(2, INFINITY, &(Terrain){0}, &(Obstacle){.reflectivity = 0.5}, &seabed, 1));
    uint8_t *real = memory_new(SAMPLES, 1);
    for (size_t i = 0; i < SAMPLES; i++)
        real[i] = (uint8_t)(i * 2654435761U >> 13 & 63);
    Bench bench = {world,
                   world_add_ghost(world, &scene->robots[0], &error),
                   &scene->devices[0].items[0],
                   crew_new(2),
                   seabed.shape->rays,
                   (size_t)512 * 64,
                   .real = {real},
                   .fused = memory_new(SAMPLES, 1)};
    gather_rays(&bench);
    Contender contenders[] = {
        {"bare Embree, in packets", cast_bare, &bench, 0, 0},
        {"the ghost's picture and shadows", listen_only, &bench, 0, 0},
        {"the same, fused with a real picture", listen_and_fuse, &bench, 0, 0}};
    race("Imaging sonar: 512 x 64 rays, 10^6 triangles, 2 threads", contenders,
         COUNT_OF(contenders), TURNS);
    require(bench.hits[0] + bench.hits[1] > TURNS * bench.rays * 3 / 4,
            "most rays meet the seabed");
    judge("a fused ping, for 40 Hz", contenders[2].median * 1e3, 25, "ms");
    judge("the ghost's picture against bare Embree", contenders[1].median / contenders[0].median, 2,
          "x");
    free(bench.directions);
    free(bench.fused);
    free(real);
    crew_free(bench.crew);
    shape_release(seabed.shape);
    world_free(world);
    scene_free(scene);
}
