#include "scene/read_checks.h"

#include "scene/address.h"
#include "scene/fields.h"

#include <stdio.h>
#include <string.h>
#include <strings.h>

static const Checks NO_CHECKS = {.clearance = NAN, .within = NAN, .stale = NAN};

static void read_zone(Yaml *yaml, const YamlNode *map, Frame frame, size_t number, Zone *zone) {
    if (!fields_allow(yaml, map, "a zone", WORDS("name", "position", "radius", "size")))
        return;
    if (!field_name(yaml, map, "name", zone->name))
        snprintf(zone->name, NAME_SIZE, "zone-%zu", number);
    fields_require(yaml, map, "position", "[4, 0, 1]");
    field_vector(yaml, map, "position", A_POSITION, &zone->centre);
    bool ball = field_number(yaml, map, "radius", A_SIZE, &zone->radius);
    if (ball == field_vector(yaml, map, "size", A_SIZE, &zone->size))
        yaml_complain(yaml, field_place(map, "size"),
                      "a zone is a ball or a box; give either 'radius' or 'size'");
    zone->centre = frame_convert(frame, zone->centre);
    zone->size = vec_abs(frame_convert(frame, zone->size));
}

static void read_robot_name(Yaml *yaml, const YamlNode *map, Scene *scene) {
    char *name = scene->checks.robot;
    if (!field_name(yaml, map, "robot", name) || yaml->failed)
        return;
    for (size_t entry = 0; entry < scene->robot_count + scene->group_count; entry++)
        if (strcmp(scene->robots[entry].name, name) == 0)
            return;
    uint32_t robot = EVERYONE;
    if (!address_find(scene, name, &robot, &(Error){0}) || robot == EVERYONE)
        yaml_complain(yaml, field_place(map, "robot"),
                      "there is no robot '%s'; name one of 'robots', or leave this out for all",
                      name);
}

void read_checks(Yaml *yaml, const YamlNode *map, Scene *scene) {
    Checks *checks = &scene->checks;
    *checks = NO_CHECKS;
    if (!fields_allow(yaml, map, "the checks",
                      WORDS("robot", "no_collision", "clearance", "reach", "within", "stale")))
        return;
    read_robot_name(yaml, map, scene);
    checks->any = checks->no_collision = field_switch(yaml, map, "no_collision", false);
    checks->any |= field_number(yaml, map, "clearance", A_DISTANCE, &checks->clearance);
    checks->any |= field_number(yaml, map, "within", (Span){1e-3, 1e7}, &checks->within);
    checks->any |= field_number(yaml, map, "stale", A_SHARE, &checks->stale);
    const YamlNode *list = field_list(yaml, map, "reach", MOST_ZONES);
    checks->zone_count = list->count;
    checks->any |= list->count > 0;
    for (size_t i = 0; i < list->count; i++)
        read_zone(yaml, list->children[i], scene->frame, i + 1, &checks->zones[i]);
}

const Checks *checks_for(const Checks *checks, const char *robot) {
    size_t length = strlen(checks->robot);
    if (length == 0 || strcmp(robot, checks->robot) == 0)
        return checks;
    const char *rest = robot + length;
    bool in_group = strncmp(robot, checks->robot, length) == 0 && rest[0] == '-' &&
                    strspn(rest + 1, "0123456789") == strlen(rest + 1);
    return in_group ? checks : &NO_CHECKS;
}
