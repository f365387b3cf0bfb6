#include "cli/check_devices.h"
#include "cli/check_fleet.h"
#include "cli/check_sea.h"
#include "cli/command.h"
#include "world/world.h"

#include <jansson.h>

// In the scene's frame.
static Bounds written_bounds(Frame frame, Bounds bounds) {
    return bounds_of_segment(
        (Segment){frame_convert(frame, bounds.low), frame_convert(frame, bounds.high)});
}

static Bounds body_extent(const World *world, const Body *body) {
    return written_bounds(world->scene->frame, shape_bounds(body->shape, body->pose));
}

// Meshes are floats, so digits beyond the micrometre are noise.
static double tidy(double metres) {
    return round(metres * 1e6) / 1e6 + 0.0;
}

static json_t *json_bounds(json_t *object, Bounds bounds) {
    Vec3 low = bounds.low, high = bounds.high;
    json_object_set_new(object, "min", json_pack("[fff]", tidy(low.x), tidy(low.y), tidy(low.z)));
    json_object_set_new(object, "max",
                        json_pack("[fff]", tidy(high.x), tidy(high.y), tidy(high.z)));
    return object;
}

static const char *const POOL_NAMES[] = {"none", "box", "round", "mesh"};

static void print_json(const World *world) {
    const Scene *scene = world->scene;
    json_t *obstacles = json_array(), *robots = json_array();
    for (size_t i = 0; i < scene->obstacle_count; i++) {
        const Body *body = &world->view->bodies[i];
        json_t *obstacle = json_pack("{ss ss sI sf}", "name", scene->obstacles[i].name, "shape",
                                     SHAPE_NAMES[scene->obstacles[i].shape], "triangles",
                                     (json_int_t)body->shape->mesh.triangle_count, "area",
                                     tidy(shape_area(body->shape)));
        json_array_append_new(obstacles, json_bounds(obstacle, body_extent(world, body)));
    }
    for (size_t i = 0; i < scene->robot_count; i++) {
        const RobotSpec *robot = &scene->robots[i];
        json_array_append_new(robots, json_pack("{ss ss so}", "name", robot->name, "fusion",
                                                FUSION_MODE_NAMES[robot->fusion], "sensors",
                                                json_sensors(scene, i)));
    }
    json_t *pool = scene->pool.shape == POOL_NONE
                       ? json_null()
                       : json_bounds(json_pack("{ss}", "shape", POOL_NAMES[scene->pool.shape]),
                                     written_bounds(scene->frame, world->pool->bounds));
    json_t *whole =
        json_pack("{ss? ss sf so so? so so}", "name", scene->name, "frame",
                  FRAME_NAMES[scene->frame], "sound_speed", tidy(scene->sound_speed), "pool", pool,
                  "seabed", json_real(scene->seabed), "obstacles", obstacles, "robots", robots);
    json_object_set_new(whole, "vehicles", json_vehicles(world));
    check_devices_json(scene, whole);
    check_sea_json(world, whole);
    json_dumpf(whole, stdout, JSON_INDENT(2) | JSON_REAL_PRECISION(13));
    putchar('\n');
    json_decref(whole);
}

static void print_bounds(Bounds bounds) {
    printf("(%.3f, %.3f, %.3f) to (%.3f, %.3f, %.3f)\n", tidy(bounds.low.x), tidy(bounds.low.y),
           tidy(bounds.low.z), tidy(bounds.high.x), tidy(bounds.high.y), tidy(bounds.high.z));
}

static void print_summary(const World *world) {
    const Scene *scene = world->scene;
    printf("scene %s: %s frame, sound speed %.1f m/s\n", scene->name, FRAME_NAMES[scene->frame],
           scene->sound_speed);
    if (scene->pool.shape != POOL_NONE) {
        printf("real pool: %s, ", POOL_NAMES[scene->pool.shape]);
        print_bounds(written_bounds(scene->frame, world->pool->bounds));
    }
    if (scene->seabed < INFINITY)
        printf("virtual seabed: %g m deep\n", scene->seabed);
    check_sea_print(world);
    for (size_t i = 0; i < scene->obstacle_count; i++) {
        const Body *body = &world->view->bodies[i];
        printf("obstacle %s: %s, ", scene->obstacles[i].name,
               SHAPE_NAMES[scene->obstacles[i].shape]);
        if (body->shape->mesh.triangle_count > 0)
            printf("%zu triangles, ", body->shape->mesh.triangle_count);
        print_bounds(body_extent(world, body));
    }
    for (size_t i = 0; i < scene->robot_count; i++) {
        const RobotSpec *robot = &scene->robots[i];
        printf("robot %s: radius %g m, fusion %s, ", robot->name, robot->radius,
               FUSION_MODE_NAMES[robot->fusion]);
        json_t *sensors = json_sensors(scene, i);
        print_names("sensors", sensors);
        json_decref(sensors);
    }
    print_vehicles(world);
    check_devices_print(scene);
}

static bool run(const Arguments *arguments, Error *error) {
    Scene *scene = scene_load(arguments->operands[0], error);
    World *world = scene ? world_new(scene, &NOTIFY_STDERR, error) : NULL;
    bool valid = world;
    if (valid) {
        warn_of_overlaps(world);
        (option_text(arguments, "json") ? print_json : print_summary)(world);
    }
    world_free(world);
    scene_free(scene);
    return valid;
}

const Command CHECK_COMMAND = {
    "check", "SCENE", 1, 1, "Validates a scene and sums it up", {{"json", NULL, "prints JSON"}},
    run};
