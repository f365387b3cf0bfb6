#include "scene/rig_columns.h"

#include <string.h>

static void read_sensor(Yaml *yaml, const YamlNode *map, const Devices *devices,
                        const ColumnsSpecs *specs, ColumnsSpec *spec) {
    const char *name = field_text(yaml, map, "sensor");
    const Device *device = name ? devices_find(devices, &SEA_SENSOR, name) : NULL;
    if (!device) {
        yaml_complain(yaml, field_place(map, "sensor"),
                      "the robot has no CTD or magnetometer '%s'; add {name: %s, type: ctd} to its "
                      "sensors in the scene",
                      name ? name : "", name ? name : "ctd");
        return;
    }
    for (const ColumnsSpec *other = specs->items; other < spec; other++)
        if (strcmp(other->sensor, name) == 0)
            yaml_complain(yaml, field_place(map, "sensor"), "'%s' has a tap already; keep one",
                          name);
    name_copy(spec->sensor, name);
    spec->type = (SeaSensorType)device->type;
    spec->rate = device->rate;
}

static void read_columns(Yaml *yaml, const YamlNode *map, ColumnsSpec *spec) {
    const char *const *names =
        spec->type == SEA_CTD
            ? WORDS("temperature", "salinity", "conductivity", "sound_speed", "depth", "skip")
            : WORDS("x", "y", "z", "total", "skip");
    const YamlNode *list = field_list(yaml, map, "columns", 32);
    bool any = false;
    spec->column_count = list->count;
    for (size_t i = 0; i < list->count; i++) {
        int value = fields_choose(yaml, list->children[i], "columns", names);
        if (value < 0 || (size_t)value == sea_value_count(spec->type))
            continue;
        if (spec->columns[value] != NO_COLUMN)
            yaml_complain(yaml, list->children[i]->place,
                          "'%s' has a column already; write 'skip' for one", names[value]);
        spec->columns[value] = (int)i;
        any = true;
    }
    if (!any)
        yaml_complain(yaml, field_place(map, "columns"),
                      "'columns' names no value; write it as [skip, %s]", names[0]);
}

static void read_unit(Yaml *yaml, const YamlNode *map, Frame frame, ColumnsSpec *spec) {
    static const double CONDUCTIVITIES[] = {1, 0.1, 1e-4}, FIELDS[] = {1e-9, 1e-6, 1e-7, 1e-4};
    if (spec->type == SEA_CTD) {
        if (spec->columns[CTD_CONDUCTIVITY] !=
            NO_COLUMN) // devices differ, and a guess would not show
            fields_require(yaml, map, "unit", "mS/cm");
        spec->units[CTD_CONDUCTIVITY] =
            CONDUCTIVITIES[field_choice(yaml, map, "unit", WORDS("S/m", "mS/cm", "uS/cm"), 0)];
        return;
    }
    double unit = FIELDS[field_choice(yaml, map, "unit", WORDS("nT", "uT", "mG", "gauss"), 0)];
    for (size_t i = 0; i < MAGNETIC_VALUES; i++)
        spec->units[i] = unit;
    if (frame == FRAME_ENU) // where a body's axes are forward, left and up
        spec->units[MAGNETIC_Y] = spec->units[MAGNETIC_Z] = -unit;
}

ColumnsSpec *read_columns_tap(Yaml *yaml, const YamlNode *map, Frame frame, const Devices *devices,
                              ColumnsSpecs *specs) {
    const YamlNode *protocol = yaml_find(map, "protocol"), *sensor = yaml_find(map, "sensor");
    if (!(protocol && strcmp(protocol->text, "columns") == 0) &&
        !(sensor && sensor->text[0] && devices_find(devices, &SEA_SENSOR, sensor->text)))
        return NULL;
    if (specs->count == MOST_SEA_SENSORS) {
        yaml_complain(yaml, map->place, "a rig has room for %d taps of columns", MOST_SEA_SENSORS);
        return NULL;
    }
    ColumnsSpec *spec = &specs->items[specs->count++];
    for (size_t i = 0; i < SEA_VALUES; i++) {
        spec->columns[i] = NO_COLUMN;
        spec->units[i] = 1;
    }
    if (fields_allow(
            yaml, map, "a tap of columns",
            WORDS("sensor", "protocol", "device", "client", "columns", "unit", "starts")) &&
        fields_require(yaml, map, "sensor", "ctd") &&
        fields_require(yaml, map, "protocol", "columns") &&
        fields_require(yaml, map, "columns", "[temperature, conductivity, skip]") &&
        fields_require(yaml, map, "client", "\"pty:./ctd\"")) {
        field_choice(yaml, map, "protocol", WORDS("columns"), 0);
        field_name(yaml, map, "starts", spec->starts);
        read_sensor(yaml, map, devices, specs, spec);
        read_columns(yaml, map, spec);
        read_unit(yaml, map, frame, spec);
    }
    return spec;
}
