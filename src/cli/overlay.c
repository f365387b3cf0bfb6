#include "base/memory.h"
#include "base/text.h"
#include "cli/robot_options.h"
#include "cli/trial_options.h"
#include "host/rider.h"
#include "managers/vision/vision.h"
#include "protocols/jpeg.h"
#include "record/labels.h"

#include <string.h>

typedef struct {
    Scene *scene;
    Rig *rig;
    RobotSpec robot;
    World *world;
    Ghost *own, *rider; // the second is the first, if the robot is a virtual vehicle
    Picture picture, depth;
    VideoFrame frame;
    Viewing viewing;
    GhostPicture ghost;
    Box boxes[MOST_SEEN_THINGS];
} Overlay;

static const char *real_picture(const Arguments *arguments) {
    return arguments->count > 1 ? arguments->operands[1] : NULL;
}

static bool check_files(const Arguments *arguments, Error *error) {
    const char *inputs[] = {real_picture(arguments), option_text(arguments, "depth")};
    const char *outputs[] = {option_text(arguments, "out"), option_text(arguments, "out-depth")};
    if (!outputs[0])
        return FAIL(error, ERROR_INPUT, "say where the fused picture goes, as in --out fused.png");
    if (inputs[1] && !inputs[0])
        return FAIL(error, ERROR_INPUT, "--depth belongs to a real picture; give that too");
    for (size_t i = 0; i < 4; i++)
        if (inputs[i / 2] && outputs[i % 2] &&
            !check_files_differ(inputs[i / 2], outputs[i % 2], error))
            return false;
    return true;
}

static bool find_camera(const Arguments *arguments, Overlay *self, Error *error) {
    if (self->rig->vehicle[0]) {
        self->own = self->rider = rider_new(self->world, self->rig->vehicle);
        if (!self->rider)
            return FAIL(error, ERROR_INPUT, "'%s' is a group; name one of it", self->rig->vehicle);
        self->robot = self->rider->spec;
    } else if (!(self->own = world_add_ghost(self->world, &self->robot, error))) {
        return false;
    }
    if (self->rider || !real_picture(arguments))
        self->robot.fusion = FUSION_VIRTUAL;
    self->viewing.camera =
        camera_pick(self->own->devices, self->robot.name, option_text(arguments, "sensor"), error);
    return self->viewing.camera;
}

static bool read_pictures(const Arguments *arguments, Overlay *self, Error *error) {
    const char *real = real_picture(arguments), *depth = option_text(arguments, "depth");
    const Lens *lens = &((const Camera *)self->viewing.camera->settings)->lens;
    Picture *picture = &self->picture;
    if (!real)
        *picture = (Picture){lens->width, lens->height, PIXEL_RGB,
                             memory_new(lens->width * lens->height, 3)};
    if ((real && !picture_load(real, PIXEL_RGB, picture, error)) ||
        (depth && !picture_load(depth, PIXEL_GREY16, &self->depth, error)))
        return false;
    size_t width = picture->width, height = picture->height;
    if (depth && (self->depth.width != width || self->depth.height != height))
        return FAIL(error, ERROR_INPUT,
                    "%s: the depth image is %zux%zu, but the picture is %zux%zu; give one that is "
                    "aligned to the picture",
                    depth, self->depth.width, self->depth.height, width, height);
    if (!depth)
        self->depth = (Picture){width, height, PIXEL_GREY16, memory_new(width * height, 2)};
    self->frame = (VideoFrame){width,
                               height,
                               3 * width,
                               LAYOUT_RGB,
                               picture->pixels,
                               .millimetres = (void *)self->depth.pixels,
                               .has_depth = depth};
    if (option_text(arguments, "labels"))
        self->frame.ids = memory_new(width * height, sizeof(uint32_t));
    return true;
}

static bool read_pose(const char *text, Frame frame, Pose *pose, Error *error) {
    char *copy = string_copy(text), *rest = copy;
    double numbers[6] = {0};
    size_t count = 0;
    while (rest && count < COUNT_OF(numbers) && text_to_number(strsep(&rest, ","), &numbers[count]))
        count++;
    free(copy);
    *pose = frame_read_pose(frame, (WrittenPose){{numbers[0], numbers[1], numbers[2]},
                                                 {numbers[3], numbers[4], numbers[5]}});
    return (count == COUNT_OF(numbers) && !rest && pose_is_sane(*pose)) ||
           FAIL(error, ERROR_INPUT, "--pose is '%s'; give x,y,z,roll,pitch,yaw, as in 0,0,1,0,0,90",
                text);
}

static bool aim(const Arguments *arguments, Overlay *self, Error *error) {
    Viewing *viewing = &self->viewing;
    Shot *shot = &viewing->shot;
    const char *pose = option_text(arguments, "pose");
    *shot = frame_shot(&self->frame, self->robot.fusion, false);
    shot->pose = self->robot.start;
    if (!option_number(arguments, "pan", -360, 360, &shot->pan, error) ||
        !option_number(arguments, "tilt", -180, 180, &shot->tilt, error) ||
        (pose && !read_pose(pose, self->scene->frame, &shot->pose, error)))
        return false;
    shot->pan *= DEGREE;
    shot->tilt *= DEGREE;
    viewing->optics = self->scene->optics;
    if (camera_lens_for(viewing->camera, shot->width, shot->height,
                        option_text(arguments, "rescale"), &viewing->lens, error))
        return true;
    error_prefix(error, "%s: ", arguments->operands[arguments->count - 1]);
    return false;
}

static bool fuse(const Arguments *arguments, Overlay *self, Error *error) {
    double time = 0;
    if (!option_number(arguments, "time", 0, 1e9, &time, error))
        return false;
    world_set_tick(self->world, (uint64_t)round(time / self->world->step));
    Outlook outlook =
        outlook_take(self->world, world_surroundings(self->world, self->own), self->own->pool);
    Crew *crew = crew_new(0);
    self->viewing.outlook = &outlook;
    self->ghost = vision_render(&self->viewing, crew);
    self->viewing.outlook = NULL;
    crew_free(crew);
    outlook_release(&outlook);
    vision_name_things(self->world, &self->ghost);
    FrameRules rules = {.mode = self->robot.fusion,
                        .has_pool = self->robot.pool.shape != POOL_NONE,
                        .guard = self->rig->guard};
    size_t count = frame_fuse(&self->frame, &self->ghost, &rules, self->boxes);
    notify(&NOTIFY_STDERR, "%.1f%% of the picture is virtual",
           100.0 * (double)count / (double)(self->frame.width * self->frame.height));
    return true;
}

static bool write_results(const Arguments *arguments, const Overlay *self, Error *error) {
    const char *depth = option_text(arguments, "out-depth"),
               *folder = option_text(arguments, "labels");
    Labelled labelled = {self->picture,          self->frame.ids, self->ghost.thing_count,
                         self->ghost.things,     self->boxes,     self->viewing.camera->name,
                         self->viewing.shot.pose};
    unsigned long number = 0;
    return picture_save(&self->picture, option_text(arguments, "out"), error) &&
           (!depth || picture_save(&self->depth, depth, error)) &&
           (!folder || (labels_open(folder, &number, error) &&
                        labels_write(folder, number, "png", &labelled, error)));
}

static bool run(const Arguments *arguments, Error *error) {
    if (!check_files(arguments, error))
        return false;
    Overlay *self = memory_new(1, sizeof *self);
    bool done =
        (self->scene = scene_load(arguments->operands[0], error)) &&
        (self->rig = read_robot_or_vehicle_options(arguments, self->scene, &self->robot, error)) &&
        (self->world = world_new(self->scene, &NOTIFY_STDERR, error)) &&
        find_camera(arguments, self, error) && read_pictures(arguments, self, error) &&
        aim(arguments, self, error) && fuse(arguments, self, error) &&
        write_results(arguments, self, error);
    vision_free(&self->ghost);
    free(self->frame.ids);
    free(self->depth.pixels);
    free(self->picture.pixels);
    if (self->rider)
        world_remove_ghost(self->world, self->rider);
    world_free(self->world);
    free(self->rig);
    scene_free(self->scene);
    free(self);
    return done;
}

const Command OVERLAY_COMMAND = {
    "overlay",
    "SCENE [IMAGE]",
    1,
    2,
    "Fuses a PNG or a JPEG from a robot's camera; with none, draws the ghost's",
    {{"out", "PNG", "where the fused picture goes"},
     {"depth", "PNG", "the real depth along the optical axis: 16-bit millimetres, 0 for none"},
     {"out-depth", "PNG", "where the fused depth goes, in the same form"},
     {"labels", "DIR", "adds the picture, its mask and its boxes to a training set"},
     {"sensor", "NAME", "which camera (the robot's first)"},
     {"pose", "X,Y,Z,ROLL,PITCH,YAW", "the robot's, in place of the scene's"},
     {"pan", "DEGREES", "to the right, in place of the scene's"},
     {"tilt", "DEGREES", "upwards, in place of the scene's"},
     {"time", "SECONDS", "on the world's clock, for things that move (0)"},
     {"rescale", NULL, "takes a picture of another size as the same view"},
     RIG_OPTIONS,
     FUSION_OPTIONS},
    run};
