#include "scene/joint.h"

#include "base/memory.h"
#include "scene/address.h"
#include "scene/vehicle_file.h"

#include <string.h>

static bool has_robot(const Scene *scene, const char *name) {
    size_t vehicle = 0;
    for (size_t i = 0; i < scene->robot_count + scene->group_count; i++)
        if (strcmp(scene->robots[i].name, name) == 0)
            return true;
    return scene_find_vehicle(scene, name, &vehicle);
}

// Two groups' members can share a name only if the groups do.
static bool check_pair(const NamedScene *a, const NamedScene *b, Error *error) {
    if (a->scene->frame != b->scene->frame)
        return FAIL(error, ERROR_INPUT,
                    "'%s' and '%s' differ in their 'frame', and linked worlds share their "
                    "coordinates; write both scenes in one",
                    a->world, b->world);
    for (size_t i = 0; i < a->scene->robot_count + a->scene->group_count; i++)
        if (has_robot(b->scene, a->scene->robots[i].name))
            return FAIL(error, ERROR_INPUT,
                        "'%s' and '%s' both have a robot '%s'; list each robot only in the scene "
                        "where it starts",
                        a->world, b->world, a->scene->robots[i].name);
    return true;
}

bool scenes_may_join(const NamedScene *scenes, size_t count, Error *error) {
    size_t robots = 0;
    for (size_t i = 0; i < count; i++) {
        robots += address_count(scenes[i].scene);
        for (size_t j = 0; j < count; j++)
            if (i != j && !check_pair(&scenes[i], &scenes[j], error))
                return false;
    }
    return robots <= MOST_VEHICLES ||
           FAIL(error, ERROR_INPUT, "those worlds have %zu robots between them; the most is %d",
                robots, MOST_VEHICLES);
}

static void add_group(Scene *joint, const Scene *home, size_t entry, Group group) {
    size_t index = joint->robot_count + joint->group_count;
    joint->robots[index] = home->robots[entry];
    joint->devices[index] = home->devices[entry];
    joint->scripts[index] = group.script ? *group.script : (Script){0};
    group.spec = &joint->robots[index];
    group.devices = &joint->devices[index];
    group.script = &joint->scripts[index];
    group.first = joint->vehicle_count;
    joint->vehicle_count += group.count;
    joint->groups[joint->group_count++] = group;
}

static void add_guests(Scene *joint, const NamedScene *from) {
    const Scene *home = from->scene;
    for (size_t i = 0; i < home->files->count; i++) {
        char *name = string_format("%s/%s", from->world, home->files->files[i].name);
        manifest_add(joint->files, name, home->files->files[i].path);
        free(name);
    }
    for (size_t i = 0; i < home->group_count; i++) {
        Group group = home->groups[i];
        if (group.model)
            group.model = vehicle_built_in(group.model)
                              ? string_copy(group.model)
                              : string_format("%s/%s", from->world, group.model);
        group.penned = PENNED_NO;
        add_group(joint, home, home->robot_count + i, group);
    }
    for (size_t i = 0; i < home->robot_count; i++)
        add_group(joint, home, i, (Group){.motion = MOTION_REPORTED, .count = 1, .real = true});
    joint->guest_count += home->robot_count + home->group_count;
}

Scene *joint_new(const NamedScene *scenes, size_t count, size_t own) {
    const Scene *base = scenes[own].scene;
    size_t entries = 0;
    for (size_t i = 0; i < count; i++)
        entries += scenes[i].scene->robot_count + scenes[i].scene->group_count;
    Scene *joint = memory_copy(base, sizeof *base);
    joint->robots = memory_new(entries, sizeof(RobotSpec));
    joint->devices = memory_new(entries, sizeof(Devices));
    joint->scripts = memory_new(entries, sizeof(Script));
    joint->groups = memory_new(entries, sizeof(Group));
    joint->group_count = joint->vehicle_count = 0;
    for (size_t i = 0; i < base->robot_count; i++) {
        joint->robots[i] = base->robots[i];
        joint->devices[i] = base->devices[i];
        joint->scripts[i] = base->scripts[i];
    }
    for (size_t i = 0; i < base->group_count; i++)
        add_group(joint, base, base->robot_count + i, base->groups[i]);
    for (size_t i = 0; i < count; i++)
        if (i != own)
            add_guests(joint, &scenes[i]);
    return joint;
}

void joint_free(Scene *joint) {
    if (!joint)
        return;
    for (size_t i = joint->group_count - joint->guest_count; i < joint->group_count; i++)
        free(joint->groups[i].model);
    free(joint->robots);
    free(joint->devices);
    free(joint->scripts);
    free(joint->groups);
    free(joint);
}
