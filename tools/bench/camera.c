// A 1280 by 720 frame that is a quarter virtual, against bare Embree on the same rays, and then the
// same from a robot's program through a server, and as H.264 through a video tap.
#include "base/clock.h"
#include "base/memory.h"
#include "base/text.h"
#include "bench/bench.h"
#include "bench/children.h"
#include "bench/race.h"
#include "geometry/raycaster.h"
#include "ghostpool.h"
#include "managers/vision/vision.h"
#include "synth/frame_fusion.h"

#include <spawn.h>
#include <stdalign.h>
#include <stdio.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum { WIDTH = 1280, HEIGHT = 720, TURNS = 100, PATCH = 4 };
static const double DEPTH = 2, AHEAD = 3;

#define SCENE_HEAD                                                                                 \
    "format: 1\npool: {size: [20, 10, 4]}\n"                                                       \
    "robots: [{position: [0, 0, 2], sensors: [{name: cam, type: camera, width: 1280, height: "     \
    "720, fov: 80}]}]\n"

// A lumpy boulder of 4 * rings * rings triangles.
static Mesh make_boulder(uint32_t rings) {
    Mesh mesh = {0};
    uint32_t around = 2 * rings + 1;
    for (uint32_t ring = 0; ring <= rings; ring++)
        for (uint32_t step = 0; step < around; step++) {
            double down = PI * ring / rings, turn = PI * step / rings;
            Vec3 way = {sin(down) * cos(turn), sin(down) * sin(turn), cos(down)};
            double radius = 1.01 + 0.06 * sin(9 * way.y) * sin(8 * way.z) + 0.004 * sin(60 * way.z);
            uint32_t own = mesh_add_vertex(&mesh, vec_scale(way, radius));
            if (ring == 0 || step == 0)
                continue;
            mesh_add_triangle(&mesh, own, own - 1, own - around - 1);
            mesh_add_triangle(&mesh, own, own - around - 1, own - around);
        }
    return mesh;
}

typedef struct {
    Viewing viewing;
    Crew *crew;
    RTCScene bare;
    VideoFrame frame;
    size_t virtual_pixels;
    size_t tile_count; // the bare rays are of these tiles
    float (*rays)[TILE_PIXELS][3];
    gpool_client *client;
    gpool_camera *camera;
} Bench;

static void gather_rays(Bench *bench, const uint32_t *tiles, size_t count) {
    bench->tile_count = count;
    bench->rays = memory_new(count, sizeof *bench->rays);
    for (size_t i = 0; i < count * TILE_PIXELS; i++) {
        size_t tile = tiles ? tiles[i / TILE_PIXELS] : i / TILE_PIXELS;
        size_t patch = i % TILE_PIXELS / RAYS_IN_PACKET, lane = i % RAYS_IN_PACKET;
        size_t x = tile % tiles_along(WIDTH) * TILE_SIDE + patch % PATCH * PATCH + lane % PATCH;
        size_t y = tile / tiles_along(WIDTH) * TILE_SIDE + patch / PATCH * PATCH + lane / PATCH;
        Vec3 ray;
        lens_ray(&bench->viewing.lens, (double)x, (double)y, &ray);
        float *kept = bench->rays[i / TILE_PIXELS][i % TILE_PIXELS];
        kept[0] = (float)ray.x;
        kept[1] = (float)ray.y;
        kept[2] = (float)ray.z;
    }
}

static void cast_tile(void *context, size_t tile, size_t hand) {
    (void)hand;
    const Bench *bench = context;
    for (size_t first = 0; first < TILE_PIXELS; first += RAYS_IN_PACKET) {
        struct RTCRayHit16 cast = {0};
        alignas(64) int valid[RAYS_IN_PACKET];
        for (size_t lane = 0; lane < RAYS_IN_PACKET; lane++) {
            const float *ray = bench->rays[tile][first + lane];
            cast.ray.org_x[lane] = (float)-AHEAD;
            cast.ray.dir_x[lane] = ray[0];
            cast.ray.dir_y[lane] = ray[1];
            cast.ray.dir_z[lane] = ray[2];
            cast.ray.tfar[lane] = INFINITY;
            cast.ray.mask[lane] = UINT32_MAX;
            cast.hit.geomID[lane] = RTC_INVALID_GEOMETRY_ID;
            valid[lane] = -1;
        }
        embree_intersect_packet(bench->bare, valid, &cast);
    }
}

static void cast_bare(void *context, size_t turn) {
    (void)turn;
    Bench *bench = context;
    crew_run(bench->crew, bench->tile_count, cast_tile, bench);
}

static GhostPicture render(Bench *bench) {
    bench->viewing.shot = frame_shot(&bench->frame, FUSION_MIN, false);
    bench->viewing.shot.pose = (Pose){{0, 0, DEPTH}, POSE_IDENTITY.attitude};
    return vision_render(&bench->viewing, bench->crew);
}

static void render_and_fuse(void *context, size_t turn) {
    (void)turn;
    Bench *bench = context;
    GhostPicture ghost = render(bench);
    bench->virtual_pixels =
        frame_fuse(&bench->frame, &ghost, &(FrameRules){.mode = FUSION_MIN}, NULL);
    vision_free(&ghost);
}

static void fuse_by_server(void *context, size_t turn) {
    Bench *bench = context;
    gpool_frame frame = GPOOL_FRAME_DEFAULTS;
    frame.time = (double)turn / 30;
    frame.width = WIDTH;
    frame.height = HEIGHT;
    frame.pixels = bench->frame.pixels;
    gpool_fuse(bench->client, frame.time, &(gpool_pose){.z = DEPTH}, NULL, 0);
    const gpool_frame_result *result = gpool_camera_fuse(bench->camera, &frame);
    bench->virtual_pixels = result ? result->virtual_pixels : 0;
    require(bench->virtual_pixels > 0, "the server fuses a frame");
}

static void join_server(Bench *bench) {
    Mesh boulder = make_boulder(160);
    FILE *file = memory_checked(fopen("boulder.obj", "we"));
    for (size_t i = 0; i < boulder.vertex_count; i++)
        fprintf(file, "v %f %f %f\n", boulder.vertices[i][0], -boulder.vertices[i][1],
                -boulder.vertices[i][2]);
    for (size_t i = 0; i < boulder.triangle_count; i++)
        fprintf(file, "f %u %u %u\n", boulder.triangles[i][0] + 1, boulder.triangles[i][1] + 1,
                boulder.triangles[i][2] + 1);
    fclose(file);
    mesh_free(&boulder);
    write_text("camera.yaml",
               SCENE_HEAD "obstacles: [{shape: mesh, file: boulder.obj, position: [%g, 0, %g]}]",
               AHEAD, DEPTH);
    start_ghostpool(WORDS("serve", "--state", "camera", "--listen", "tcp://127.0.0.1:17668"));
    run_ghostpool(WORDS("world", "create", "w", "camera.yaml", "--as", "camera/admin.key"));
    require(gpool_open(&bench->client, "camera/admin.key", NULL, "w") == GPOOL_OK &&
                gpool_join(bench->client, NULL, 30) == GPOOL_OK &&
                gpool_camera_open(bench->client, NULL, 10, 30, &bench->camera) == GPOOL_OK,
            "joining the server");
}

static void require_a_quarter(const Bench *bench) {
    require(bench->virtual_pixels >= WIDTH * HEIGHT / 4, "a quarter of the picture is virtual");
}

static void time_in_one_process(Bench *bench) {
    Bench every = *bench, shown = *bench;
    GhostPicture ghost = render(bench);
    gather_rays(&every, NULL, tiles_along(WIDTH) * tiles_along(HEIGHT));
    gather_rays(&shown, ghost.tiles, ghost.tile_count);
    vision_free(&ghost);
    Contender contenders[] = {
        {"bare Embree in packets, a ray for each pixel", cast_bare, &every, 0, 0},
        {"the same, for only the tiles that show anything", cast_bare, &shown, 0, 0},
        {"rendered, smoothed and fused", render_and_fuse, bench, 0, 0}};
    race("Camera: 1280 x 720, 10^6 triangles, 2 threads", contenders, COUNT_OF(contenders), TURNS);
    require_a_quarter(bench);
    judge("a fused frame, for 30 Hz", contenders[2].median * 1e3, 1e3 / 30, "ms");
    judge("against bare Embree", contenders[2].median / contenders[0].median, 2, "x");
    free(every.rays);
    free(shown.rays);
}

static void time_through_server(Bench *bench) {
    join_server(bench);
    Contender served = {"libghostpool, server and world, encrypted", fuse_by_server, bench, 0, 0};
    race("The same frame, 10^5 triangles, through a server", &served, 1, TURNS);
    require_a_quarter(bench);
    judge("a fused frame, for 30 Hz", served.median * 1e3, 1e3 / 30, "ms");
    gpool_close(bench->client);
    stop_children();
}

// False if GStreamer's tools are not installed.
static bool run_pipeline(const char *pipeline) {
    char *copy = string_copy(pipeline), *rest = copy, *words[64] = {"gst-launch-1.0", "-q"};
    for (size_t i = 2; rest && i + 1 < COUNT_OF(words); i++)
        words[i] = strsep(&rest, " ");
    pid_t child = 0;
    int status = 1;
    bool started = posix_spawnp(&child, words[0], NULL, NULL, words, environ) == 0;
    require(!started || (waitpid(child, &status, 0) == child && status == 0), pipeline);
    free(copy);
    return started;
}

static double frames_fused_by(pid_t bridge) {
    const char *said = said_by(bridge),
               *heading = "cam's frames: ", *totals = strstr(said, heading);
    require(totals, said);
    printf("  %.*s\n", (int)strcspn(totals, "\n"), totals);
    char *rest = NULL;
    double first = strtod(totals + strlen(heading), &rest);
    return strncmp(rest, " fused", 6) == 0 ? first : 0;
}

// The clip is encoded beforehand, as a camera has its own chip for that.
static void time_video_tap(void) {
    enum { FRAMES = 300 };
    puts("\nThe same scene through a video tap: 10 s of RTP/H.264 in and out at 30 Hz");
    if (!run_pipeline("videotestsrc num-buffers=300 horizontal-speed=4 ! "
                      "video/x-raw,format=I420,width=1280,height=720,framerate=30/1 ! "
                      "x264enc tune=zerolatency speed-preset=ultrafast bitrate=8000 ! "
                      "mp4mux ! filesink location=clip.mp4")) {
        puts("  skipped: gst-launch-1.0 is not installed");
        return;
    }
    write_text("video.yaml", "format: 1\npose: {protocol: fixed}\n"
                             "taps: [{sensor: cam, protocol: video, device: "
                             "'udpin:127.0.0.1:17669', client: 'udpout:127.0.0.1:17670'}]\n");
    pid_t bridge = start_ghostpool(WORDS("bridge", "camera.yaml", "--rig", "video.yaml"));
    run_pipeline("filesrc location=clip.mp4 ! qtdemux ! rtph264pay config-interval=-1 ! "
                 "udpsink host=127.0.0.1 port=17669");
    clock_sleep_until(clock_now() + 0.3);
    stop_children();
    judge("frames dropped or left real", 100 * (1 - frames_fused_by(bridge) / FRAMES), 3, "%");
}

BENCH_CASE(camera, "camera") {
    Error error;
    pin_to_one_core(false);
    Scene *scene = memory_checked(scene_parse("camera.yaml", SCENE_HEAD, &error));
    World *world = memory_checked(world_new(scene, &NOTIFY_STDERR, &error));
    Body boulder = {shape_new_mesh(make_boulder(500)),
                    {{AHEAD, 0, DEPTH}, POSE_IDENTITY.attitude},
                    world->next_id++};
    world_set_view(world, view_new(2, INFINITY, &(Terrain){0},
                                   &(Obstacle){.colour = {180, 160, 120}}, &boulder, 1));
    Ghost *ghost = world_add_ghost(world, &scene->robots[0], &error);
    Outlook outlook = outlook_take(world, world_surroundings(world, ghost), ghost->pool);
    const Device *camera = &scene->devices[0].items[0];
    uint8_t *pixels = memory_new((size_t)WIDTH * HEIGHT, 3);
    for (size_t i = 0; i < (size_t)WIDTH * HEIGHT * 3; i++)
        pixels[i] = (uint8_t)(60 + 50 * (i % 3));
    Bench bench = {.viewing = {&outlook, camera, ((const Camera *)camera->settings)->lens,
                               .optics = scene->optics},
                   .crew = crew_new(2),
                   .bare = boulder.shape->rays,
                   .frame = {WIDTH, HEIGHT, (size_t)3 * WIDTH, LAYOUT_RGB, .pixels = pixels}};
    time_in_one_process(&bench);
    crew_free(bench.crew);
    outlook_release(&outlook);
    shape_release(boulder.shape);
    world_free(world);
    scene_free(scene);
    time_through_server(&bench);
    time_video_tap();
    free(pixels);
}
