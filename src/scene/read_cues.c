#include "base/memory.h"
#include "scene/order.h"
#include "scene/send.h"

#include <string.h>

const char *const FAULT_NAMES[] = {"dead", "stuck", "silent", "mend", NULL};

// clang-format off
static const CueKind *const KINDS[] = {
    &SEND_CUE,
    NULL,
};
// clang-format on

static void read_setting(Yaml *yaml, const YamlNode *map, const char *key, Order *order) {
    Setting *setting = &order->settings[order->setting_count++];
    *setting = (Setting){string_copy(key), 0, field_place(map, key)};
    field_number(yaml, map, key, (Span){-1e9, 1e9}, &setting->value);
}

static void read_settings(Yaml *yaml, const YamlNode *map, Order *order) {
    const YamlNode *set = yaml_find(map, "set");
    if (set && (set->kind != YAML_MAP || set->count >= 2 * MOST_SETTINGS)) {
        yaml_complain(yaml, set->place, "'set' takes up to %d names and numbers; write {speed: 1}",
                      MOST_SETTINGS - 1);
        return;
    }
    fields_refuse_twins(yaml, set);
    order->settings = memory_new(1 + (set ? set->count / 2 : 0), sizeof(Setting));
    for (size_t i = 0; set && i < set->count; i += 2)
        read_setting(yaml, set, set->children[i]->text, order);
    if (yaml_find(map, "speed"))
        read_setting(yaml, map, "speed", order);
}

static void read_points(const DeviceText *text, const char *key, Order *order) {
    Yaml *yaml = text->yaml;
    const YamlNode *list = order->course == COURSE_STATION
                               ? NULL
                               : field_list(yaml, text->map, key, MOST_ROUTE_POINTS);
    order->point_count = list ? list->count : 1;
    if (order->point_count == 0)
        yaml_complain(yaml, field_place(text->map, key),
                      "'%s' needs some points; write [[10, 0, 2], [10, 10, 2]]", key);
    order->points = memory_new(order->point_count, sizeof(Vec3));
    for (size_t i = 0; i < order->point_count; i++) {
        fields_vector(yaml, list ? list->children[i] : yaml_find(text->map, key), key, A_POSITION,
                      &order->points[i]);
        order->points[i] = frame_convert(text->frame, order->points[i]);
    }
}

static void read_course(const DeviceText *text, Order *order) {
    static const char *const keys[COURSES] = {"",        "waypoints", "patrol",
                                              "station", "follow",    "stop"};
    Yaml *yaml = text->yaml;
    for (Course course = COURSE_WAYPOINTS; course < COURSES; course++) {
        if (!yaml_find(text->map, keys[course]))
            continue;
        if (order->course)
            yaml_complain(yaml, field_place(text->map, keys[course]),
                          "'%s' and '%s' cannot be done at once; give each a command of its own",
                          keys[order->course], keys[course]);
        order->course = course;
    }
    char leader[NAME_SIZE] = "";
    if (order->course == COURSE_STOP)
        order->course = field_switch(yaml, text->map, "stop", true) ? COURSE_STOP : COURSE_SAME;
    else if (order->course == COURSE_FOLLOW && field_name(yaml, text->map, "follow", leader))
        order->leader = string_copy(leader);
    else if (order->course && order->course != COURSE_FOLLOW)
        read_points(text, keys[order->course], order);
    if (field_number(yaml, text->map, "distance", A_SIZE, &order->distance) && !order->leader)
        yaml_complain(yaml, field_place(text->map, "distance"),
                      "'distance' is from a leader; add 'follow: NAME', or use 'avoid'");
}

static void read_fault(Yaml *yaml, const YamlNode *map, Order *order) {
    if (!fields_allow(yaml, map, "a fault", FAULT_NAMES))
        return;
    char part[NAME_SIZE] = "";
    if (map->count != 2) {
        yaml_complain(yaml, map->place, "a fault is of one part; write {dead: THRUSTER}");
        return;
    }
    order->fault =
        (Fault)(FAULT_DEAD + fields_choose(yaml, map->children[0], "fault", FAULT_NAMES));
    field_name(yaml, map, map->children[0]->text, part);
    order->part = string_copy(part);
}

static void read_order(const DeviceText *text, Order *order) {
    *order = (Order){text->map->place, .written = true, .avoid = NAN};
    read_settings(text->yaml, text->map, order);
    read_course(text, order);
    field_number(text->yaml, text->map, "avoid", (Span){0, 1000}, &order->avoid);
    read_fault(text->yaml, yaml_find(text->map, "fault"), order);
    const YamlNode *pose = yaml_find(text->map, "pose");
    order->has_pose = fields_allow(text->yaml, pose, "a pose", WORDS("position", "rpy"));
    if (order->has_pose)
        order->pose = frame_read_pose(text->frame, field_pose(text->yaml, pose));
}

static void read_cue(const DeviceText *text, const Devices *devices, bool real, Cue *cue) {
    const char *keys[16 + COUNT_OF(KINDS)] = {"at",   "every", "set",  DRONE_KEYS,
                                              "stop", "pose",  "fault"};
    const char **more = keys + 2;
    while (*more && !real)
        more++;
    for (const CueKind *const *kind = KINDS; *kind; kind++)
        *more++ = (*kind)->key;
    *more = NULL;
    if (!fields_allow(text->yaml, text->map, real ? "a real robot's command" : "a command", keys))
        return;
    field_number(text->yaml, text->map, "at", A_TIME, &cue->at);
    field_number(text->yaml, text->map, "every", (Span){1e-3, A_TIME.high}, &cue->every);
    read_order(text, &cue->order);
    for (const CueKind *const *kind = KINDS; *kind && !cue->kind; kind++) {
        DeviceText value = *text;
        if ((value.map = yaml_find(text->map, (*kind)->key))) {
            cue->kind = *kind;
            cue->settings = memory_new(1, cue->kind->settings_size);
            cue->kind->read(&value, devices, cue->settings);
        }
    }
}

Script script_read(const DeviceText *robot, const Devices *devices) {
    const YamlNode *list = field_list(robot->yaml, robot->map, "commands", MOST_CUES);
    Cue *cues = memory_new(1 + list->count, sizeof *cues);
    read_order(robot, &cues[0].order);
    for (size_t i = 0; i < list->count; i++) {
        DeviceText text = *robot;
        text.map = list->children[i];
        read_cue(&text, devices, !yaml_find(robot->map, "model"), &cues[1 + i]);
    }
    return (Script){1 + list->count, cues};
}

void script_clear(Script *script) {
    for (Cue *cue = script->cues; cue < script->cues + script->count; cue++) {
        for (size_t i = 0; i < cue->order.setting_count; i++)
            free((char *)cue->order.settings[i].name);
        free(cue->order.settings);
        free(cue->order.points);
        free((char *)cue->order.leader);
        free((char *)cue->order.part);
        if (cue->kind && cue->kind->clear)
            cue->kind->clear(cue->settings);
        free(cue->settings);
    }
    free(script->cues);
}
