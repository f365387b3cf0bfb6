#include "scene/camera.h"

#include "base/sight.h"
#include "base/text.h"
#include "scene/calibration.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

enum { USUAL_WIDTH = 640, USUAL_HEIGHT = 480 };
static const double USUAL_FOV = 80, USUAL_MAX = 60;
// Shapes that differ by less are one: 854 by 480 is 16 to 9.
static const double SAME_SHAPE = 0.005;

static void read_lamp(const DeviceText *text, const YamlNode *map, Lamp *lamp) {
    double degrees = 135;
    fields_allow(text->yaml, map, "a lamp",
                 WORDS("position", "rpy", "lumens", "beam", "colour", "color"));
    lamp->mount = frame_read_mount(text->frame, field_pose(text->yaml, map));
    lamp->lumens = 1500;
    memset(lamp->colour, 255, sizeof lamp->colour);
    field_number(text->yaml, map, "lumens", (Span){0, 1e6}, &lamp->lumens);
    field_number(text->yaml, map, "beam", (Span){1, 360}, &degrees);
    lamp->beam = degrees * DEGREE;
    field_colour(text->yaml, map, lamp->colour);
}

static void read_size(Yaml *yaml, const YamlNode *map, Camera *camera, double fov) {
    int width = USUAL_WIDTH, height = USUAL_HEIGHT;
    camera->sized = yaml_find(map, "width") || yaml_find(map, "height");
    if (camera->sized || yaml_find(map, "intrinsics")) {
        fields_require(yaml, map, "width", "640");
        fields_require(yaml, map, "height", "480");
    }
    field_whole(yaml, map, "width", (Span){1, LONGEST_FRAME_SIDE}, &width);
    field_whole(yaml, map, "height", (Span){1, LONGEST_FRAME_SIDE}, &height);
    if (!frame_size_is_sane((size_t)width, (size_t)height))
        yaml_complain(yaml, field_place(map, "width"),
                      "%dx%d is too many pixels; use %d million at most", width, height,
                      MOST_FRAME_PIXELS / 1000000);
    camera->lens = lens_from_fov((size_t)width, (size_t)height, fov);
}

static void read_lens(Yaml *yaml, const YamlNode *map, Camera *camera) {
    Lens *lens = &camera->lens;
    double fov = USUAL_FOV, numbers[4];
    fields_refuse_both(yaml, map, "fov", "calibration");
    fields_refuse_both(yaml, map, "fov", "intrinsics");
    fields_refuse_both(yaml, map, "intrinsics", "calibration");
    fields_refuse_both(yaml, map, "distortion", "calibration");
    field_number(yaml, map, "fov", (Span){0.1, 175}, &fov);
    read_size(yaml, map, camera, fov * DEGREE);
    if (field_numbers(yaml, map, "intrinsics", (Span){1e-3, 1e6}, 4, 4, numbers)) {
        *lens = (Lens){lens->width, lens->height,     numbers[0],
                       numbers[1],  .cx = numbers[2], .cy = numbers[3]};
        camera->calibrated = true;
    }
    field_numbers(yaml, map, "distortion", (Span){-1e4, 1e4}, 1, MOST_DISTORTIONS,
                  lens->distortion);
    lens->fisheye = field_choice(yaml, map, "lens", WORDS("standard", "fisheye"), false);
    lens->flat_port = field_choice(yaml, map, "port", WORDS("dome", "flat"), false);
    camera->calibration = field_path(yaml, map, "calibration");
}

static void read_camera(const DeviceText *text, Device *device) {
    Yaml *yaml = text->yaml;
    const YamlNode *map = text->map;
    Camera *camera = device->settings;
    fields_allow(yaml, map, "a camera",
                 WORDS(DEVICE_KEYS, "width", "height", "fov", "calibration", "intrinsics",
                       "distortion", "lens", "port", "pan", "tilt", "min", "max", "lamps"));
    read_lens(yaml, map, camera);
    field_number(yaml, map, "pan", (Span){-360, 360}, &camera->pan);
    field_number(yaml, map, "tilt", (Span){-180, 180}, &camera->tilt);
    camera->pan *= DEGREE;
    camera->tilt *= DEGREE;
    camera->min = 0.05;
    camera->max = USUAL_MAX;
    field_number(yaml, map, "min", (Span){1e-3, 10}, &camera->min);
    field_number(yaml, map, "max", (Span){camera->min, 1e4}, &camera->max);
    const YamlNode *lamps = field_list(yaml, map, "lamps", MOST_LAMPS);
    for (size_t i = 0; i < lamps->count; i++)
        read_lamp(text, lamps->children[i], &camera->lamps[camera->lamp_count++]);
}

static bool take_calibration(Manifest *files, Camera *camera, Error *error) {
    const char *path = manifest_find(files, camera->calibration);
    if (!path)
        return FAIL(error, ERROR_INPUT,
                    "cannot read the calibration %s: %s; paths are relative to the scene",
                    camera->calibration, strerror(errno));
    Lens read, *lens = &camera->lens;
    if (!calibration_load(path, camera->calibration, lens->fisheye, &read, error))
        return false;
    if (read.width == 0 && !camera->sized)
        return FAIL(error, ERROR_INPUT,
                    "the calibration %s does not say what size of picture it is for; give the "
                    "camera that 'width' and 'height'",
                    camera->calibration);
    if (read.width == 0) {
        read.width = lens->width;
        read.height = lens->height;
    }
    if (camera->sized && (read.width != lens->width || read.height != lens->height))
        return FAIL(error, ERROR_INPUT,
                    "the calibration %s is for %zux%zu, but the camera is %zux%zu; calibrate at "
                    "that resolution, or take out 'width' and 'height'",
                    camera->calibration, read.width, read.height, lens->width, lens->height);
    read.flat_port = lens->flat_port;
    *lens = read;
    camera->sized = camera->calibrated = true;
    return true;
}

static bool load_camera(Manifest *files, Device *device, Error *error) {
    Camera *camera = device->settings;
    return !camera->calibration || take_calibration(files, camera, error);
}

static void clear_camera(void *settings) {
    free(((Camera *)settings)->calibration);
}

static const char *const TYPES[] = {"camera", NULL};
const DeviceKind CAMERA_KIND = {.types = TYPES,
                                .settings_size = sizeof(Camera),
                                .read = read_camera,
                                .clear = clear_camera,
                                .load = load_camera};

bool scene_has_camera(const Scene *scene) {
    for (size_t i = 0; i < scene->robot_count + scene->group_count; i++)
        if (devices_find(&scene->devices[i], &CAMERA_KIND, NULL))
            return true;
    return false;
}

const Device *camera_pick(const Devices *devices, const char *robot, const char *name,
                          Error *error) {
    const Device *found = devices_find(devices, &CAMERA_KIND, name);
    if (found)
        return found;
    const char *names[MOST_SENSORS + 1] = {0};
    size_t count = 0;
    for (size_t i = 0; i < devices->count; i++)
        if (devices->items[i].kind == &CAMERA_KIND)
            names[count++] = devices->items[i].name;
    char advice[512] = "add {name: cam, type: camera, fov: 80} to its sensors";
    if (count == 0) {
        error_set(error, ERROR_INPUT, "robot '%s' has no camera; %s", robot, advice);
        return NULL;
    }
    text_suggest(name, names, advice, sizeof advice);
    error_set(error, ERROR_INPUT, "robot '%s' has no camera '%s'; %s", robot, name, advice);
    return NULL;
}

bool camera_lens_for(const Device *camera, size_t width, size_t height, bool rescale, Lens *lens,
                     Error *error) {
    const Camera *settings = camera->settings;
    const Lens *own = &settings->lens;
    if (!frame_size_is_sane(width, height))
        return FAIL(error, ERROR_INPUT,
                    "a picture of %zux%zu is empty or too large; use %d million pixels at most",
                    width, height, MOST_FRAME_PIXELS / 1000000);
    double stretch = (double)(width * own->height) / (double)(height * own->width);
    const char *whose = settings->calibrated ? "is calibrated for" : "takes";
    if (settings->calibrated && fabs(stretch - 1) > SAME_SHAPE)
        return FAIL(error, ERROR_INPUT,
                    "the picture is %zux%zu, but camera '%s' %s %zux%zu, which is another shape; "
                    "calibrate it at this resolution",
                    width, height, camera->name, whose, own->width, own->height);
    if (settings->sized && !rescale && (width != own->width || height != own->height))
        return FAIL(error, ERROR_INPUT,
                    "the picture is %zux%zu, but camera '%s' %s %zux%zu; give a picture of that "
                    "size, or rescale if this is the same view",
                    width, height, camera->name, whose, own->width, own->height);
    *lens = lens_resized(own, width, height);
    return true;
}
