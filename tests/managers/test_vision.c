#include "base/memory.h"
#include "geometry/beam.h"
#include "managers/vision/vision.h"
#include "net/vision_messages.h"
#include "support/suite.h"
#include "synth/frame_fusion.h"

// Neither side is a whole number of tiles.
enum { WIDTH = 203, HEIGHT = 117, STRIDE = 4 * WIDTH + 12 };

static const char SCENE[] =
    "format: 1\n"
    "pool: {radius: 5, depth: 3}\n"
    "seabed: {depth: 2.8}\n"
    "obstacles:\n"
    "  - {shape: sphere, radius: 0.4, position: [2, 1, 1]}\n"
    "  - {shape: sphere, radius: 1.5, position: [5, -2, 1]}\n"
    "  - {shape: cylinder, radius: 0.03, height: 9, position: [3, 0, 1], rpy: [60, 20, 0]}\n"
    "  - {shape: box, size: [9, 0.1, 1], position: [0, -1, 2], rpy: [0, 5, 10]}\n"
    "  - {shape: box, size: [1, 1, 1], position: [9, 1, 0.2]}\n"
    "robots: [{position: [0, 0, 1.2], rpy: [7, -4, 3], sensors: [{type: camera, fov: 95,\n"
    "          distortion: [-0.1, 0.02], lamps: [{position: [0, 0.2, 0]}]}]}]";

typedef struct {
    Scene *scene;
    World *world;
    Outlook outlook;
    Viewing viewing;
    uint8_t pixels[HEIGHT][STRIDE];
    float metres[HEIGHT][WIDTH];
    uint32_t ids[HEIGHT][WIDTH];
    VideoFrame frame;
    GhostPicture ghost;
} Shoot;

static Shoot *shoot(FusionMode mode) {
    Error error;
    Shoot *self = memory_new(1, sizeof *self);
    self->scene = memory_checked(scene_parse("s.yaml", SCENE, &error));
    self->world = memory_checked(world_new(self->scene, &NOTIFY_STDERR, &error));
    Ghost *ghost = world_add_ghost(self->world, &self->scene->robots[0], &error);
    self->outlook = outlook_take(self->world, world_surroundings(self->world, ghost), ghost->pool);
    memset(self->pixels, 77, sizeof self->pixels);
    self->frame = (VideoFrame){WIDTH,
                               HEIGHT,
                               STRIDE,
                               LAYOUT_BGRA,
                               self->pixels[0],
                               .metres = self->metres[0],
                               .ids = self->ids[0]};
    Viewing *viewing = &self->viewing;
    *viewing =
        (Viewing){&self->outlook, &self->scene->devices[0].items[0],
                  .shot = frame_shot(&self->frame, mode, true), .optics = self->scene->optics};
    viewing->shot.pose = ghost->spec.start;
    ck_assert(camera_lens_for(viewing->camera, WIDTH, HEIGHT, false, &viewing->lens, &error));
    Crew *crew = crew_new(3);
    self->ghost = vision_render(viewing, crew);
    crew_free(crew);
    return self;
}

static void wrap_up(Shoot *self) {
    vision_free(&self->ghost);
    outlook_release(&self->outlook);
    world_free(self->world);
    scene_free(self->scene);
    free(self);
}

// By the range finder's own search, with no tiles, packets or interpolation.
static Echo single_ray(const Shoot *self, size_t x, size_t y, double *depth) {
    Vec3 ray;
    ck_assert(lens_ray(&self->viewing.lens, (double)x, (double)y, &ray));
    ray = vec_unit(ray);
    Pose aim = {.attitude = quat_from_rpy((Vec3){0, -asin(ray.z), atan2(ray.y, ray.x)})};
    Beam beam = {.pose = pose_compose(self->viewing.shot.pose, aim), .max = 60};
    FusionMode mode = self->viewing.shot.fusion;
    Echo echo = beam_find(&beam, &self->outlook.surroundings,
                          mode == FUSION_OPEN ? NULL : self->outlook.pool);
    if (mode == FUSION_VIRTUAL && echo.id == ID_NOTHING)
        echo = beam_find_pool(&beam, self->outlook.pool);
    *depth = echo.range * ray.x;
    return echo;
}

TEST(each_pixel_has_the_depth_and_id_of_a_single_ray_in_every_mode) {
    for (FusionMode mode = 0; mode < FUSION_MODES; mode++) {
        Shoot *self = shoot(mode);
        frame_fuse(&self->frame, &self->ghost, &(FrameRules){.mode = mode}, NULL);
        size_t hits = 0, wrong = 0, touched = 0;
        for (size_t y = 0; y < HEIGHT; y++) {
            for (size_t x = 0; x < WIDTH; x++) {
                double depth = 0;
                Echo echo = single_ray(self, x, y, &depth);
                hits += echo.id != ID_NOTHING;
                wrong += echo.id != ID_NOTHING && (self->ids[y][x] != echo.id ||
                                                   fabs(self->metres[y][x] / depth - 1) > 0.01);
                touched += self->pixels[y][4 * x + 3] != 77;
            }
            touched += self->pixels[y][(size_t)4 * WIDTH] != 77;
        }
        ck_assert_uint_gt(hits, WIDTH * HEIGHT / 4);
        ck_assert_uint_le(wrong, hits / 500); // edges, which interpolating moves a little
        ck_assert_uint_eq(touched, 0);
        wrap_up(self);
    }
}

TEST(a_picture_that_lacks_what_was_asked_is_not_fused) {
    Shoot *self = shoot(FUSION_OPEN);
    static SeenDraft draft;
    static SeenThing things[MOST_SEEN_THINGS];
    GhostPicture read;
    Gpool__Seen *seen = draft_seen(&draft, &self->ghost);
    ck_assert(read_seen_message(seen, things, &read) &&
              ghost_picture_answers(&read, &self->viewing.shot));
    size_t *sizes[] = {&seen->colours.len, &seen->depths.len, &seen->marks.len,
                       &seen->pool.len,    &seen->water.len,  &seen->n_tiles};
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        --*sizes[i];
        ck_assert(!read_seen_message(seen, things, &read) ||
                  !ghost_picture_answers(&read, &self->viewing.shot));
        ++*sizes[i];
    }
    wrap_up(self);
}
