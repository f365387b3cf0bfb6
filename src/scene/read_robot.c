#include "base/memory.h"
#include "base/text.h"
#include "scene/group.h"
#include "scene/navigation_device.h"
#include "scene/parts.h"

#include <stdio.h>
#include <string.h>

void read_sensor_noise(Yaml *yaml, const YamlNode *sensor, Noise *noise) {
    const YamlNode *map = yaml_find(sensor, "noise");
    if (map && map->kind == YAML_SCALAR)
        field_number(yaml, sensor, "noise", A_DISTANCE, &noise->sigma);
    else if (fields_allow(yaml, map, "noise", WORDS("sigma", "resolution", "dropout", "grazing"))) {
        field_number(yaml, map, "sigma", A_DISTANCE, &noise->sigma);
        field_number(yaml, map, "resolution", A_DISTANCE, &noise->resolution);
        field_number(yaml, map, "dropout", A_SHARE, &noise->dropout);
        field_number(yaml, map, "grazing", (Span){0, 89}, &noise->grazing);
        noise->grazing *= DEGREE;
    }
}

void read_sensor_beam(Yaml *yaml, const YamlNode *map, SensorSpec *sensor) {
    const Span angle = {0, round(WIDEST_BEAM / DEGREE)};
    const YamlNode *beam = yaml_find(map, "beam");
    double degrees[2] = {0};
    if (beam && beam->kind == YAML_LIST)
        field_numbers(yaml, map, "beam", angle, 2, 2, degrees);
    else if (field_number(yaml, map, "beam", angle, &degrees[0]))
        degrees[1] = degrees[0];
    if (beam) {
        sensor->width = degrees[0] * DEGREE;
        sensor->height = degrees[1] * DEGREE;
    }
    field_number(yaml, map, "min", A_DISTANCE, &sensor->min);
    field_number(yaml, map, "max", A_SIZE, &sensor->max);
    if (sensor->min >= sensor->max)
        yaml_complain(yaml, field_place(map, yaml_find(map, "max") ? "max" : "min"),
                      "'min' is %g and 'max' is %g; 'max' must be the greater", sensor->min,
                      sensor->max);
}

static void read_sensor(Yaml *yaml, const YamlNode *map, Frame frame, size_t number,
                        SensorSpec *sensor) {
    static const SensorSpec defaults[SENSOR_TYPES] = {
        [SENSOR_RANGE] = {.max = 100},
        [SENSOR_PING360] = {.width = 2 * DEGREE, .height = 25 * DEGREE, .max = 50},
        [SENSOR_DVL] = {.width = 4.4 * DEGREE, .height = 4.4 * DEGREE, .max = 50},
        [SENSOR_RING] = {.width = 5 * DEGREE, .height = 5 * DEGREE, .max = 50}};
    int type = field_choice(yaml, map, "type", SENSOR_TYPE_NAMES, SENSOR_RANGE);
    *sensor = defaults[type];
    sensor->type = (SensorType)type;
    sensor->min = 0.05;
    fields_allow(yaml, map, "a sensor",
                 WORDS("name", "type", "position", "rpy", "beam", "min", "max", "latency", "noise",
                       "rate", type == SENSOR_DVL ? "velocity" : NULL));
    if (!field_name(yaml, map, "name", sensor->name))
        snprintf(sensor->name, NAME_SIZE, "%s-%zu", SENSOR_TYPE_NAMES[sensor->type], number);
    if (text_find(sensor->name, WORDS("t", "x", "y", "z", "roll", "pitch", "yaw")) >= 0)
        yaml_complain(yaml, field_place(map, "name"),
                      "'%s' is the name of a column of the pose; choose another", sensor->name);
    sensor->mount = frame_read_mount(frame, field_pose(yaml, map));
    read_sensor_beam(yaml, map, sensor);
    field_number(yaml, map, "latency", (Span){0, 5}, &sensor->latency);
    read_sensor_noise(yaml, map, &sensor->noise);
    sensor->rate = DEFAULT_RATE;
    field_number(yaml, map, "rate", (Span){1e-3, 1e4}, &sensor->rate);
}

static void read_sensors(Yaml *yaml, const YamlNode *list, Scene *scene, size_t index) {
    RobotSpec *robot = &scene->robots[index];
    Devices *devices = &scene->devices[index];
    devices->items = memory_new(list->count, sizeof(Device));
    char names[MOST_SENSORS][NAME_SIZE];
    for (size_t i = 0; i < list->count; i++) {
        DeviceText text = {yaml, list->children[i], scene->frame, scene->files};
        if (devices_read(&text, i + 1, devices)) {
            memcpy(names[i], devices->items[devices->count - 1].name, NAME_SIZE);
            continue;
        }
        SensorSpec *sensor = &robot->sensors[robot->sensor_count++];
        read_sensor(yaml, text.map, scene->frame, i + 1, sensor);
        if (sensor->type == SENSOR_DVL && index >= scene->robot_count)
            devices_add_dvl(&text, robot, robot->sensor_count - 1, devices);
        memcpy(names[i], sensor->name, NAME_SIZE);
    }
    refuse_twin_names(yaml, list, names[0], NAME_SIZE);
}

void read_robot(Yaml *yaml, const YamlNode *map, Scene *scene, size_t index) {
    RobotSpec *robot = &scene->robots[index];
    if (yaml_find(map, "model"))
        fields_allow(yaml, map, "a virtual vehicle", WORDS(VEHICLE_KEYS));
    else
        fields_allow(yaml, map, "a robot",
                     WORDS("name", "radius", "position", "rpy", "fusion", "localize", "sensors",
                           "commands", "model"));
    if (!field_name(yaml, map, "name", robot->name))
        snprintf(robot->name, NAME_SIZE, "robot-%zu", index + 1);
    robot->radius = 0.3;
    field_number(yaml, map, "radius", (Span){1e-3, 1000}, &robot->radius);
    robot->start = frame_read_pose(scene->frame, field_pose(yaml, map));
    robot->fusion = (FusionMode)field_choice(yaml, map, "fusion", FUSION_MODE_NAMES, FUSION_MIN);
    robot->localize =
        (LocalizeMode)field_choice(yaml, map, "localize", LOCALIZE_MODE_NAMES, LOCALIZE_NONE);
    read_sensors(yaml, field_list(yaml, map, "sensors", MOST_SENSORS), scene, index);
}
