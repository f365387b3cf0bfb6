#include "scene/navigation_device.h"

#include "base/memory.h"

#define FLAW_KEYS "bias", "drift", "noise", "resolution", "dead_zone"

const char *const INSTRUMENT_NAMES[] = {"imu", "pressure", "compass", "gps", "dvl", NULL};

// How a quantity is written.
typedef struct {
    size_t axes;
    double unit;
    double signs[3]; // of its axes in an `enu` scene
} Quantity;

static const Quantity VECTOR = {3, 1, {1, -1, -1}}, ROTATION = {3, DEGREE, {1, -1, -1}},
                      DEPTH = {1, 1, {1}}, HEADING = {1, DEGREE, {1}}, PLACE = {2, 1, {1, 1}};

static void read_size(Yaml *yaml, const YamlNode *map, const char *key, double unit, double *size) {
    if (field_number(yaml, map, key, (Span){0, 1e6}, size))
        *size *= unit;
}

static void read_flaws(const DeviceText *text, const YamlNode *map, const Quantity *quantity,
                       Flaws *flaws) {
    const Span any = {-1e6, 1e6};
    Yaml *yaml = text->yaml;
    const YamlNode *written = yaml_find(map, "bias");
    double bias[3] = {0};
    if (written && written->kind == YAML_LIST && quantity->axes > 1)
        field_numbers(yaml, map, "bias", any, quantity->axes, quantity->axes, bias);
    else if (field_number(yaml, map, "bias", any, &bias[0]))
        bias[2] = bias[1] = bias[0];
    bool enu = text->frame == FRAME_ENU;
    for (size_t i = 0; written && i < quantity->axes; i++)
        flaws->bias[i] = bias[enu && quantity == &PLACE ? 1 - i : i] * quantity->unit *
                         (enu ? quantity->signs[i] : 1);
    read_size(yaml, map, "drift", quantity->unit, &flaws->drift);
    read_size(yaml, map, "noise", quantity->unit, &flaws->noise);
    read_size(yaml, map, "resolution", quantity->unit, &flaws->resolution);
    read_size(yaml, map, "dead_zone", quantity->unit, &flaws->dead_zone);
}

static void read_part(const DeviceText *text, const char *key, const Quantity *quantity,
                      Flaws *flaws) {
    const YamlNode *map = yaml_find(text->map, key);
    if (fields_allow(text->yaml, map, key, WORDS(FLAW_KEYS)))
        read_flaws(text, map, quantity, flaws);
}

static void read_imu(const DeviceText *text, Flaws *flaws) {
    fields_allow(text->yaml, text->map, "an IMU",
                 WORDS(DEVICE_KEYS, FLAW_KEYS, "accelerometer", "gyro", "attitude"));
    read_flaws(text, text->map, &VECTOR, &flaws[0]);
    read_flaws(text, text->map, &ROTATION, &flaws[1]);
    read_part(text, "accelerometer", &VECTOR, &flaws[0]);
    read_part(text, "gyro", &ROTATION, &flaws[1]);
    read_part(text, "attitude", &ROTATION, &flaws[2]);
}

static void read_device(const DeviceText *text, Device *device) {
    NavigationSettings *settings = device->settings;
    if (device->type == INSTRUMENT_IMU) {
        read_imu(text, settings->flaws);
    } else if (device->type == INSTRUMENT_GPS) {
        fields_allow(text->yaml, text->map, "a GPS", WORDS(DEVICE_KEYS, FLAW_KEYS, "deepest"));
        settings->deepest = 0.3;
        field_number(text->yaml, text->map, "deepest", (Span){0, 10}, &settings->deepest);
        read_flaws(text, text->map, &PLACE, settings->flaws);
    } else {
        bool compass = device->type == INSTRUMENT_COMPASS;
        fields_allow(text->yaml, text->map, compass ? "a compass" : "a pressure sensor",
                     WORDS(DEVICE_KEYS, FLAW_KEYS));
        read_flaws(text, text->map, compass ? &HEADING : &DEPTH, settings->flaws);
    }
}

static const char *const TYPES[] = {"imu", "pressure", "compass", "gps", NULL};
const DeviceKind NAVIGATION_DEVICE = {
    .types = TYPES, .settings_size = sizeof(NavigationSettings), .read = read_device};

void devices_add_dvl(const DeviceText *text, const RobotSpec *robot, size_t sensor,
                     Devices *devices) {
    const SensorSpec *beams = &robot->sensors[sensor];
    NavigationSettings *settings = memory_new(1, sizeof *settings);
    Device *device = &devices->items[devices->count++];
    *device = (Device){.place = text->map->place,
                       .kind = &NAVIGATION_DEVICE,
                       .type = INSTRUMENT_DVL,
                       .mount = beams->mount,
                       .rate = beams->rate,
                       .latency = beams->latency,
                       .settings = settings};
    name_copy(device->name, beams->name);
    settings->beams = sensor;
    read_part(text, "velocity", &VECTOR, settings->flaws);
}
