#include "cli/check_fleet.h"

#include "cli/check_devices.h"
#include "world/orders.h"

enum { MOST_WARNINGS = 5 };

static json_t *json_group(const Scene *scene, const Squad *squad) {
    const Group *group = squad->group;
    const Hull *hull = &squad->model->hull;
    json_t *inputs = json_array();
    for (int input = 0; input < VEHICLE_INPUTS; input++)
        if (order_input_name(squad, group->motion, input))
            json_array_append_new(inputs,
                                  json_string(order_input_name(squad, group->motion, input)));
    return json_pack("{ss sI ss ss sf ss s[fff] sf so so sI}", "name", group->spec->name, "count",
                     (json_int_t)group->count, "model", squad->model->name, "motion",
                     MOTION_NAMES[group->motion], "mass", squad->model->mass, "hull",
                     HULL_SHAPE_NAMES[hull->shape], "size", hull->size.x, hull->size.y,
                     hull->size.z, "spacing", squad->spacing, "inputs", inputs, "sensors",
                     json_sensors(scene, (size_t)(group->spec - scene->robots)), "commands",
                     (json_int_t)group->script->count - 1);
}

json_t *json_vehicles(const World *world) {
    json_t *groups = json_array();
    for (size_t i = 0; i < world->fleet->squad_count; i++)
        json_array_append_new(groups, json_group(world->scene, &world->fleet->squads[i]));
    return groups;
}

void print_vehicles(const World *world) {
    for (size_t i = 0; i < world->fleet->squad_count; i++) {
        const Squad *squad = &world->fleet->squads[i];
        const Group *group = squad->group;
        const Hull *hull = &squad->model->hull;
        printf("virtual vehicle %s: %s, motion %s, %s %.3g by %.3g by %.3g m", group->spec->name,
               squad->model->name, MOTION_NAMES[group->motion], HULL_SHAPE_NAMES[hull->shape],
               hull->size.x, hull->size.y, hull->size.z);
        if (group->count > 1)
            printf(", %zu of them %g m apart", group->count, squad->spacing);
        putchar('\n');
        json_t *described = json_group(world->scene, squad);
        print_names("  inputs", json_object_get(described, "inputs"));
        print_names("  sensors", json_object_get(described, "sensors"));
        json_decref(described);
    }
}

void warn_of_overlaps(const World *world) {
    const Fleet *fleet = world->fleet;
    for (size_t i = 0, warned = 0; i < fleet->count && warned < MOST_WARNINGS; i++) {
        Surroundings around = fleet_surroundings(world, i);
        const Squad *squad = fleet->vehicles[i].squad;
        Collider hull = {&squad->hull, fleet->crowd->bodies[i].pose};
        if (hull_distance(hull, &around, 1e-3) > 0 && hull.pose.position.z < around.seabed)
            continue;
        warned++;
        notify(&NOTIFY_STDERR,
               "%s:%d:%d: warning: '%s' starts in contact with something; move it clear",
               world->scene->path, squad->group->model_place.line, squad->group->model_place.column,
               fleet->vehicles[i].name);
    }
}
