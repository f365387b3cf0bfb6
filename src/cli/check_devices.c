#include "cli/check_devices.h"

#include "scene/address.h"
#include "scene/camera.h"
#include "scene/read_sonar.h"

#include <string.h>

static const char *type_of(const Device *device) {
    return device->kind->types[device->type];
}

// A vehicle's DVL is both a beam sensor and a device.
static bool has_beams(const RobotSpec *robot, const Device *device) {
    for (size_t i = 0; i < robot->sensor_count; i++)
        if (strcmp(robot->sensors[i].name, device->name) == 0)
            return true;
    return false;
}

// A real robot's beams keep their own pace.
json_t *json_sensors(const Scene *scene, size_t entry) {
    const RobotSpec *robot = &scene->robots[entry];
    const Devices *devices = &scene->devices[entry];
    json_t *list = json_array();
    for (const SensorSpec *each = robot->sensors; each < robot->sensors + robot->sensor_count;
         each++)
        json_array_append_new(list,
                              json_pack("{ss ss so*}", "name", each->name, "type",
                                        SENSOR_TYPE_NAMES[each->type], "rate",
                                        entry < scene->robot_count ? NULL : json_real(each->rate)));
    for (const Device *each = devices->items; each < devices->items + devices->count; each++)
        if (!has_beams(robot, each))
            json_array_append_new(list, json_pack("{ss ss sf}", "name", each->name, "type",
                                                  type_of(each), "rate", each->rate));
    return list;
}

void print_names(const char *title, const json_t *list) {
    printf("%s:%s", title, json_array_size(list) ? "" : " none");
    for (size_t i = 0; i < json_array_size(list); i++) {
        const json_t *item = json_array_get(list, i), *name = json_object_get(item, "name");
        printf("%s %s", i ? "," : "", json_string_value(name ? name : item));
    }
    putchar('\n');
}

typedef struct {
    const Device *device;
    AddressRun addresses; // of the robots that carry it
} Fitting;

// In degrees, in the water. NaN if the lens has no ray at the picture's sides.
static double view_across(const Lens *lens) {
    Vec3 left, right;
    if (!lens_ray(lens, -0.5, lens->cy, &left) ||
        !lens_ray(lens, (double)lens->width - 0.5, lens->cy, &right))
        return NAN;
    return round((atan2(right.y, right.x) - atan2(left.y, left.x)) / DEGREE * 10) / 10;
}

static json_t *json_camera(Fitting fitting) {
    const Camera *camera = fitting.device->settings;
    const Lens *lens = &camera->lens;
    return json_pack("{si si so? s[ffff] si}", "width", (int)lens->width, "height",
                     (int)lens->height, "fov", json_real(view_across(lens)), "intrinsics", lens->fx,
                     lens->fy, lens->cx, lens->cy, "lamps", (int)camera->lamp_count);
}

static void print_camera(Fitting fitting) {
    const Lens *lens = &((const Camera *)fitting.device->settings)->lens;
    printf("%dx%d, ", (int)lens->width, (int)lens->height);
    if (isnan(view_across(lens)))
        puts("its distortion folds back before the picture's sides, which will stay real");
    else
        printf("%g degrees across in water\n", view_across(lens));
}

// A figure that has no limit is null.
static json_t *json_modem(Fitting fitting) {
    const ModemSpec *modem = fitting.device->settings;
    return json_pack("{si ss so? so? si}", "address", (int)fitting.addresses.first + 1, "medium",
                     MEDIUM_NAMES[modem->medium], "bitrate", json_real(modem->bitrate), "range",
                     json_real(modem->range), "payload", modem->payload);
}

static void print_modem(Fitting fitting) {
    const ModemSpec *modem = fitting.device->settings;
    printf("address %u", fitting.addresses.first + 1);
    if (fitting.addresses.count > 1)
        printf(" to %u", fitting.addresses.first + fitting.addresses.count);
    printf(", %s", MEDIUM_NAMES[modem->medium]);
    if (isfinite(modem->bitrate))
        printf(", %g bit/s", modem->bitrate);
    if (isfinite(modem->range))
        printf(", to %.0f m", modem->range);
    printf(", %d bytes a packet%s%s\n", modem->payload,
           modem->budget.applies ? ", with bit errors" : "",
           modem->implied ? " (it lists none, so it has one like its addressee's)" : "");
}

static json_t *json_sonar(Fitting fitting) {
    const SonarSpec *sonar = fitting.device->settings;
    return json_pack("{si si sf sf}", "beams", (int)sonar->layout.beams, "bins",
                     (int)sonar->layout.bins, "max", sonar->layout.end, "frequency",
                     sonar->kilohertz);
}

static void print_sonar(Fitting fitting) {
    const SonarSpec *sonar = fitting.device->settings;
    printf("%zu beam%s", sonar->layout.beams, sonar->layout.beams == 1 ? "" : "s");
    if (sonar->layout.bins > 0)
        printf(" of %zu bins", sonar->layout.bins);
    printf(", to %g m, %g kHz\n", sonar->layout.end, sonar->kilohertz);
}

static json_t *json_instrument(Fitting fitting) {
    return json_pack("{sf sf}", "rate", fitting.device->rate, "latency", fitting.device->latency);
}

static void print_instrument(Fitting fitting) {
    printf("%g Hz", fitting.device->rate);
    if (fitting.device->latency > 0)
        printf(", %g s late", fitting.device->latency);
    putchar('\n');
}

typedef struct {
    const DeviceKind *kind; // NULL for all the rest
    const char *list;
    json_t *(*json)(Fitting fitting);
    void (*print)(Fitting fitting);
} Family;

static const Family FAMILIES[] = {{&CAMERA_KIND, "cameras", json_camera, print_camera},
                                  {&MODEM_DEVICE, "modems", json_modem, print_modem},
                                  {&SONAR_DEVICE, "sonars", json_sonar, print_sonar},
                                  {NULL, "instruments", json_instrument, print_instrument}};

// Adds each to its list in `whole` or, for NULL, prints it.
static void list_devices(const Scene *scene, json_t *whole) {
    for (size_t entry = 0; entry < scene->robot_count + scene->group_count; entry++) {
        const char *robot = scene->robots[entry].name;
        const Devices *devices = &scene->devices[entry];
        for (const Device *each = devices->items; each < devices->items + devices->count; each++) {
            const Family *family = FAMILIES;
            while (family->kind && family->kind != each->kind)
                family++;
            Fitting fitting = {each, address_run(scene, entry)};
            if (whole) {
                json_t *item = json_pack("{ss ss ss}", "robot", robot, "name", each->name, "type",
                                         type_of(each));
                json_object_update_new(item, family->json(fitting));
                json_array_append_new(json_object_get(whole, family->list), item);
            } else {
                printf("%s %s on %s: ", type_of(each), each->name, robot);
                family->print(fitting);
            }
        }
    }
}

void check_devices_json(const Scene *scene, json_t *whole) {
    for (size_t i = 0; i < sizeof FAMILIES / sizeof *FAMILIES; i++)
        json_object_set_new(whole, FAMILIES[i].list, json_array());
    list_devices(scene, whole);
}

void check_devices_print(const Scene *scene) {
    list_devices(scene, NULL);
}
