#include "scene/sea_sensor.h"

static void read_sensor(const DeviceText *text, Device *device) {
    double *noise = ((SeaSensorSettings *)device->settings)->noise;
    Yaml *yaml = text->yaml;
    bool is_ctd = device->type == SEA_CTD;
    fields_allow(yaml, text->map, is_ctd ? "a CTD" : "a magnetometer", WORDS(DEVICE_KEYS, "noise"));
    const YamlNode *map = yaml_find(text->map, "noise");
    if (!is_ctd && field_number(yaml, text->map, "noise", (Span){0, 1e5}, noise)) {
        noise[MAGNETIC_X] = noise[MAGNETIC_Y] = noise[MAGNETIC_Z] = noise[0] * 1e-9;
    } else if (is_ctd && fields_allow(yaml, map, "a CTD's noise",
                                      WORDS("temperature", "salinity", "depth"))) {
        field_number(yaml, map, "temperature", (Span){0, 10}, &noise[CTD_TEMPERATURE]);
        field_number(yaml, map, "salinity", (Span){0, 10}, &noise[CTD_SALINITY]);
        field_number(yaml, map, "depth", (Span){0, 100}, &noise[CTD_DEPTH]);
    }
}

static const char *const TYPES[] = {"ctd", "magnetometer", NULL};
const DeviceKind SEA_SENSOR = {
    .types = TYPES, .settings_size = sizeof(SeaSensorSettings), .read = read_sensor};
