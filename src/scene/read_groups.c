#include "base/memory.h"
#include "base/text.h"
#include "scene/group.h"
#include "scene/parts.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>

const char *const MOTION_NAMES[] = {"forces", "kinematic", "reported", NULL};

enum { LONGEST_SUFFIX = 8 };

static void read_model(Yaml *yaml, const YamlNode *map, Group *group) {
    const char *model = field_text(yaml, map, "model");
    group->model_place = field_place(map, "model");
    if (model && strcmp(model, "kinematic") != 0)
        group->model = field_path(yaml, map, "model");
    group->motion = (Motion)field_choice(yaml, map, "motion", MOTION_NAMES,
                                         group->model ? MOTION_FORCES : MOTION_KINEMATIC);
    if (!group->model && group->motion == MOTION_FORCES)
        yaml_complain(yaml, field_place(map, "motion"),
                      "the model 'kinematic' has no mass for forces to move; name a vehicle");
    if (field_vector(yaml, map, "size", (Span){1e-2, 1000}, &group->size) && group->model)
        yaml_complain(yaml, field_place(map, "size"),
                      "'%s' has a hull of its own; 'size' is for the model 'kinematic'", model);
}

static void read_group(Yaml *yaml, const YamlNode *map, Scene *scene, Group *group) {
    read_model(yaml, map, group);
    int count = 1;
    field_whole(yaml, map, "count", (Span){1, MOST_VEHICLES}, &count);
    group->first = scene->vehicle_count;
    scene->vehicle_count += group->count = (size_t)count;
    if (scene->vehicle_count > MOST_VEHICLES)
        yaml_complain(yaml, field_place(map, "count"), "that makes %zu vehicles; the most is %d",
                      scene->vehicle_count, MOST_VEHICLES);
    if (count > 1 && strlen(group->spec->name) >= NAME_SIZE - LONGEST_SUFFIX)
        yaml_complain(yaml, field_place(map, "name"),
                      "the name leaves no room for a number; choose a shorter one");
    field_number(yaml, map, "spacing", (Span){1e-3, WORLD_REACH / 2 / ceil(sqrt(count))},
                 &group->spacing);
    group->penned = yaml_find(map, "in_pool") ? (Penned)field_switch(yaml, map, "in_pool", true)
                                              : PENNED_IF_INSIDE;
}

static bool is_member(const Group *group, const char *name, size_t *member) {
    size_t length = strlen(group->spec->name);
    *member = 0;
    if (strncmp(name, group->spec->name, length) != 0)
        return false;
    const char *rest = name + length;
    if (group->count == 1 || rest[0] != '-' || rest[1] == '0' || !isdigit((unsigned char)rest[1]))
        return group->count == 1 && !rest[0];
    char *end = NULL;
    *member = strtoul(rest + 1, &end, 10) - 1;
    return !*end && *member < group->count;
}

static void refuse_members_names(Yaml *yaml, const YamlNode *map, const Scene *scene,
                                 const char *name) {
    size_t member = 0;
    for (const Group *group = scene->groups; group < scene->groups + scene->group_count; group++)
        if (group->count > 1 && is_member(group, name, &member))
            yaml_complain(yaml, field_place(map, "name"),
                          "'%s' is also one of the %zu called '%s'; choose another name", name,
                          group->count, group->spec->name);
}

void read_robots(Yaml *yaml, const YamlNode *list, Scene *scene) {
    for (size_t i = 0; i < list->count; i++)
        *(yaml_find(list->children[i], "model") ? &scene->group_count : &scene->robot_count) += 1;
    scene->robots = memory_new(list->count, sizeof(RobotSpec));
    scene->devices = memory_new(list->count, sizeof(Devices));
    scene->scripts = memory_new(list->count, sizeof(Script));
    scene->groups = memory_new(scene->group_count, sizeof(Group));
    char(*names)[NAME_SIZE] = memory_new(list->count, NAME_SIZE);
    for (size_t i = 0, real = 0, groups = 0; i < list->count; i++) {
        const YamlNode *map = list->children[i];
        size_t index = yaml_find(map, "model") ? scene->robot_count + groups : real++;
        RobotSpec *robot = &scene->robots[index];
        read_robot(yaml, map, scene, index);
        robot->pool = scene->pool;
        scene->scripts[index] = script_read(&(DeviceText){yaml, map, scene->frame, scene->files},
                                            &scene->devices[index]);
        if (!yaml_find(map, "name"))
            snprintf(robot->name, NAME_SIZE, "robot-%zu", i + 1);
        memcpy(names[i], robot->name, NAME_SIZE);
        if (index < scene->robot_count)
            continue;
        robot->fusion = FUSION_VIRTUAL;
        robot->localize = LOCALIZE_NONE;
        scene->groups[groups] =
            (Group){robot, .devices = &scene->devices[index], .script = &scene->scripts[index]};
        read_group(yaml, map, scene, &scene->groups[groups++]);
    }
    refuse_twin_names(yaml, list, names[0], NAME_SIZE);
    for (size_t i = 0; i < list->count; i++)
        refuse_members_names(yaml, list->children[i], scene, names[i]);
    free(names);
}

void groups_clear(Scene *scene) {
    for (size_t i = 0; i < scene->group_count; i++) {
        free(scene->groups[i].model);
        devices_clear(&scene->devices[scene->robot_count + i]);
    }
    for (size_t i = 0; i < scene->robot_count + scene->group_count; i++)
        script_clear(&scene->scripts[i]);
    free(scene->scripts);
    free(scene->groups);
}

void group_member_name(const Group *group, size_t member, char name[NAME_SIZE]) {
    if (group->count == 1)
        memcpy(name, group->spec->name, NAME_SIZE);
    else
        snprintf(name, NAME_SIZE, "%s-%zu", group->spec->name, member + 1);
}

const Group *scene_find_vehicle(const Scene *scene, const char *name, size_t *vehicle) {
    for (const Group *group = scene->groups; group < scene->groups + scene->group_count; group++) {
        if (is_member(group, name, vehicle)) {
            *vehicle += group->first;
            return group;
        }
    }
    return NULL;
}

bool scene_pick_vehicles(const Scene *scene, const char *name, size_t *first, size_t *count,
                         Error *error) {
    *count = 1;
    if (scene_find_vehicle(scene, name, first))
        return true;
    const char **names = memory_new(scene->group_count + 1, sizeof *names);
    for (size_t i = 0; i < scene->group_count; i++)
        names[i] = scene->groups[i].spec->name;
    int index = text_find(name, names);
    char advice[320] = "the scene has none";
    if (scene->group_count > 0)
        text_suggest(name, names, advice, sizeof advice);
    free(names);
    if (index < 0)
        return FAIL(error, ERROR_INPUT, "there is no virtual vehicle '%s'; %s", name, advice);
    *first = scene->groups[index].first;
    *count = scene->groups[index].count;
    return true;
}
