// Makes a fleet from a scene's groups.
#include "base/memory.h"
#include "base/sense.h"
#include "geometry/mesh_import.h"
#include "scene/navigation_device.h"
#include "scene/send.h"
#include "scene/vehicle_file.h"
#include "world/orders.h"

#include <string.h>

// For the whole fleet: a gigabyte of readings, and a few hundred megabytes of routes or of sends.
enum { MOST_READING_NUMBERS = 1 << 27, MOST_WAYPOINTS = 1 << 22, MOST_SENDS = 1 << 22 };

static VehicleModel *kinematic_model(const Group *group) {
    VehicleModel *model = memory_new(1, sizeof *model);
    double across = 2 * group->spec->radius;
    name_copy(model->name, "kinematic");
    hull_make(&model->hull, group->size.x > 0 ? HULL_BOX : HULL_SPHERE, (Vec3){0, 0, 0},
              group->size.x > 0 ? group->size : (Vec3){across, across, across});
    model->handling = (Handling){.cruise = 1, .arrival = 0.25, .turn_rate = 90 * DEGREE};
    return model;
}

static bool load_hull(const Scene *scene, const Hull *hull, Convex *convex, Error *error) {
    if (hull->shape != HULL_MESH) {
        *convex = hull->shape == HULL_BOX ? convex_box(hull->size)
                                          : convex_capsule(hull->rounding, hull->size.x);
        return true;
    }
    Mesh mesh = {0};
    if (!mesh_import(scene->files, hull->file, hull->scale, &mesh, error))
        return false;
    Vec3 middle = bounds_centre(mesh_bounds(&mesh, POSE_IDENTITY)), corners[MOST_HULL_POINTS];
    for (size_t i = 0; i < mesh.vertex_count; i++) {
        Vec3 moved = vec_sub(mesh_vertex(&mesh, i), middle);
        memcpy(mesh.vertices[i], (float[]){(float)moved.x, (float)moved.y, (float)moved.z},
               sizeof mesh.vertices[i]);
    }
    for (size_t i = 0; i < hull->point_count; i++)
        corners[i] = vec_sub(hull->points[i], hull->centre);
    *convex = convex_new(corners, hull->point_count, hull->rounding, shape_new_mesh(mesh));
    return true;
}

static bool load_model(const Scene *scene, Squad *squad, const Squad *earlier, Error *error) {
    const Group *group = squad->group;
    for (; group->model && earlier < squad; earlier++) {
        if (earlier->group->model && strcmp(earlier->group->model, group->model) == 0) {
            const Convex *hull = &earlier->hull;
            squad->model = memory_copy(earlier->model, sizeof *earlier->model);
            squad->hull =
                convex_new(hull->corners, hull->count, hull->radius, shape_retain(hull->shape));
            return true;
        }
    }
    squad->model =
        group->model ? vehicle_load(scene->files, group->model, error) : kinematic_model(group);
    if (squad->model && load_hull(scene, &squad->model->hull, &squad->hull, error))
        return true;
    error_prefix(error, "%s:%d:%d: ", scene->path, group->model_place.line,
                 group->model_place.column);
    return false;
}

static size_t parts_of(const SensorSpec *sensor) {
    if (sensor->type == SENSOR_RANGE || sensor->type == SENSOR_DVL)
        return sensor->type == SENSOR_DVL ? 4 : 1;
    return (size_t)lesser(MOST_PARTS, round(2 * PI / sensor->width));
}

static void lay_out_readings(Squad *squad) {
    const RobotSpec *spec = squad->group->spec;
    for (size_t i = 0; i < spec->sensor_count; i++) {
        const SensorSpec *sensor = &spec->sensors[i];
        size_t delayed = sensor->latency > 0 ? 2 + (size_t)(sensor->latency * sensor->rate) : 0;
        squad->slots[i] = (ReadingSlot){squad->reading_size, parts_of(sensor), delayed};
        squad->reading_size += (1 + squad->slots[i].parts) * (1 + delayed);
    }
}

static bool load_squad(const World *world, Squad *squad, const Notifier *warnings, Error *error) {
    const Scene *scene = world->scene;
    const Group *group = squad->group;
    if (!load_model(scene, squad, world->fleet->squads, error))
        return false;
    Vec3 size = squad->model->hull.size;
    squad->spacing = group->spacing > 0 ? group->spacing : ceil(4 * squad->hull.reach);
    if (group->count > 1 && squad->spacing < greater(size.x, size.y))
        notify(warnings,
               "%s:%d:%d: warning: '%s' is %g m long, so at a spacing of %g m they may "
               "start inside each other",
               scene->path, group->model_place.line, group->model_place.column, group->spec->name,
               greater(size.x, size.y), squad->spacing);
    lay_out_readings(squad);
    return true;
}

// For one vehicle, with those that latency holds back at the usual step.
static size_t reading_numbers(const Squad *squad) {
    const Devices *devices = squad->group->devices;
    double held = 0;
    for (size_t i = 0; i < devices->count; i++)
        if (devices->items[i].kind == &NAVIGATION_DEVICE)
            held += 1 + devices->items[i].latency * lesser(devices->items[i].rate, 1 / WORLD_STEP);
    return squad->reading_size + (size_t)held * (sizeof(NavigationReading) / sizeof(double));
}

static bool has_room(const Scene *scene, const Group *group, size_t count, size_t most,
                     const char *what, Error *error) {
    return count <= most ||
           FAIL(error, ERROR_INPUT,
                "%s:%d:%d: the vehicles have too many %s between them (the most is %zu); lower "
                "'count', or give them fewer",
                scene->path, group->model_place.line, group->model_place.column, what, most);
}

static bool check_room(const World *world, Error *error) {
    const Scene *scene = world->scene;
    size_t readings = 0, points = 0, sends = 0;
    for (size_t i = 0; i < world->fleet->squad_count; i++) {
        const Squad *squad = &world->fleet->squads[i];
        const Group *group = squad->group;
        readings += reading_numbers(squad) * group->count;
        for (size_t cue = 0; cue < group->script->count; cue++) {
            points += group->script->cues[cue].order.point_count * group->count;
            sends += group->script->cues[cue].kind == &SEND_CUE ? group->count : 0;
        }
        if (!has_room(scene, group, readings, MOST_READING_NUMBERS, "readings", error) ||
            !has_room(scene, group, points, MOST_WAYPOINTS, "waypoints", error) ||
            !has_room(scene, group, sends, MOST_SENDS, "sends", error))
            return false;
    }
    return true;
}

static void name_vehicles(Fleet *fleet) {
    size_t size = 0;
    char name[NAME_SIZE];
    for (const Squad *squad = fleet->squads; squad < fleet->squads + fleet->squad_count; squad++) {
        group_member_name(squad->group, squad->group->count - 1, name);
        size += (strlen(name) + 1) * squad->group->count;
    }
    char *next = fleet->names = memory_new(size, 1);
    for (const Squad *squad = fleet->squads; squad < fleet->squads + fleet->squad_count; squad++) {
        for (size_t i = 0; i < squad->group->count; i++) {
            group_member_name(squad->group, i, name);
            fleet->vehicles[squad->group->first + i] = (Vehicle){squad, .name = next};
            next = stpcpy(next, name) + 1;
        }
    }
}

static bool plan_cues(const World *world, Squad *squad, Error *error) {
    const Group *group = squad->group;
    squad->plans = memory_new(group->script->count, sizeof(Directive));
    for (size_t i = 0; i < group->script->count; i++) {
        const Order *order = &group->script->cues[i].order;
        Directive *plan = &squad->plans[i];
        if (!plan_order(world, squad, group->motion, order, plan, error))
            return false;
        plan->routes = memory_new(order->point_count * group->count, sizeof(Vec3));
        for (size_t j = 0; j < order->point_count * group->count; j++) {
            Vec3 start = fleet_start_of(world, group->first + j / order->point_count).position;
            plan->routes[j] = vec_add(order->points[j % order->point_count],
                                      vec_sub(start, group->spec->start.position));
        }
    }
    return true;
}

static bool load_fleet(World *world, const Notifier *warnings, Error *error) {
    Fleet *fleet = world->fleet;
    for (size_t i = 0; i < fleet->squad_count; i++) {
        fleet->squads[i].group = &world->scene->groups[i];
        if (!load_squad(world, &fleet->squads[i], warnings, error))
            return false;
    }
    if (!check_room(world, error))
        return false;
    name_vehicles(fleet);
    for (Squad *squad = fleet->squads; squad < fleet->squads + fleet->squad_count; squad++) {
        squad->readings = memory_new(squad->reading_size * squad->group->count, sizeof(double));
        if (!plan_cues(world, squad, error))
            return false;
    }
    fleet_restart(world);
    return true;
}

bool fleet_load(World *world, const Notifier *warnings, Error *error) {
    const Scene *scene = world->scene;
    size_t count = scene->vehicle_count;
    world->fleet = memory_new(1, sizeof(Fleet));
    *world->fleet =
        (Fleet){count,
                scene->group_count,
                world->next_id,
                memory_new(scene->group_count, sizeof(Squad)),
                memory_new(count, sizeof(Vehicle)),
                memory_new(count, sizeof(VehicleState)),
                count > 0 ? crowd_new(count) : NULL,
                .seed = scene->seed,
                .open_water = pool_new(&(PoolSpec){.place = POSE_IDENTITY}, NULL, error)};
    world->next_id += (uint32_t)count;
    return load_fleet(world, warnings, error);
}

void fleet_free(Fleet *fleet) {
    if (!fleet)
        return;
    for (size_t i = 0; i < fleet->count; i++)
        free(fleet->vehicles[i].route);
    for (Squad *squad = fleet->squads; squad < fleet->squads + fleet->squad_count; squad++) {
        for (size_t i = 0; squad->plans && i < squad->group->script->count; i++)
            free(squad->plans[i].routes);
        free(squad->plans);
        free(squad->readings);
        convex_free(&squad->hull);
        free(squad->model);
    }
    crew_free(fleet->crew);
    crowd_release(fleet->crowd);
    pool_release(fleet->open_water);
    free(fleet->squads);
    free(fleet->vehicles);
    free(fleet->states);
    free(fleet->names);
    free(fleet);
}
