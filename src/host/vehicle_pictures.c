#include "host/vehicle_pictures.h"

#include "base/memory.h"
#include "host/errands.h"
#include "host/rider.h"
#include "managers/sonar/display.h"
#include "managers/vision/vision.h"
#include "synth/frame_fusion.h"

enum { LONGER_SIDE = 320 };

typedef struct {
    HeavyErrand heavy;
    PictureShower *show;
    VehiclePicture made;
    Pinging pinging; // a camera has only its outlook
    Viewing viewing;
} PictureErrand;

static void film(HeavyErrand *heavy, Crew *crew) {
    PictureErrand *self = (PictureErrand *)heavy;
    size_t width = self->viewing.lens.width, height = self->viewing.lens.height;
    GhostPicture ghost = vision_render(&self->viewing, crew);
    uint8_t *pixels = memory_new(width * height, 3);
    frame_fuse(&(VideoFrame){width, height, 3 * width, LAYOUT_RGB, .pixels = pixels}, &ghost,
               &(FrameRules){.mode = FUSION_VIRTUAL}, NULL);
    vision_free(&ghost);
    self->made.picture = (Picture){width, height, PIXEL_RGB, pixels};
}

static void ping(HeavyErrand *heavy, Crew *crew) {
    PictureErrand *self = (PictureErrand *)heavy;
    SonarEcho echo = pinging_listen(&self->pinging, crew);
    Scan scan;
    scan_make(&scan, &self->pinging, &echo, NULL, STAGE_GHOST);
    self->made.is_row = self->pinging.sonar->kind == SONAR_SIDESCAN;
    self->made.picture =
        self->made.is_row ? scan_draw_row(&scan, LONGER_SIDE)
                          : scan_draw_fan(&scan, LONGER_SIDE, looks_down(self->made.device->mount));
    free(scan.levels);
    sonar_echo_clear(&echo);
}

static void finish(HeavyErrand *heavy, const Call *call) {
    PictureErrand *self = (PictureErrand *)heavy;
    if (call)
        self->show(call, &self->made);
    else
        free(self->made.picture.pixels);
    pinging_end(&self->pinging);
    free(self);
}

static void aim_camera(PictureErrand *self, const World *world, const WorldRobot *vehicle) {
    const Lens *lens = &((const Camera *)self->made.device->settings)->lens;
    double width = (double)lens->width, height = (double)lens->height;
    double scale = lesser(1, LONGER_SIDE / greater(width, height));
    self->heavy.work = film;
    self->pinging.outlook =
        outlook_take(world, world_robot_surroundings(world, vehicle), vehicle->pool);
    self->viewing = (Viewing){&self->pinging.outlook,
                              self->made.device,
                              lens_resized(lens, (size_t)greater(1, round(width * scale)),
                                           (size_t)greater(1, round(height * scale))),
                              {vehicle->pose, NAN, NAN, .fusion = FUSION_VIRTUAL},
                              world->scene->optics};
}

static void aim_sonar(PictureErrand *self, World *world, const WorldRobot *vehicle) {
    const Device *device = self->made.device;
    Ghost *rider = rider_new(world, vehicle->name);
    self->heavy.work = ping;
    pinging_begin(&self->pinging, world, rider, device,
                  &(SonarPing){self->made.time, (uint64_t)(self->made.time * device->rate),
                               vehicle->pose, FUSION_VIRTUAL,
                               .layout = ((const SonarSpec *)device->settings)->layout});
    world_remove_ghost(world, rider);
}

void vehicle_picture_begin(const Call *call, const WorldRobot *vehicle, const Device *device,
                           PictureShower *show) {
    World *world = call->host->world;
    PictureErrand *self = memory_new(1, sizeof *self);
    self->heavy.finish = finish;
    self->show = show;
    self->made = (VehiclePicture){.device = device, .time = world_time(world)};
    name_copy(self->made.robot, vehicle->name);
    if (device->kind == &CAMERA_KIND)
        aim_camera(self, world, vehicle);
    else
        aim_sonar(self, world, vehicle);
    errand_begin(call, &self->heavy);
}
