// Scenes, and what else is written like them. An input's first line may say that it is one
// obstacle, a vehicle's file or a sweep's parameters.
#include "base/memory.h"
#include "base/text_file.h"
#include "fuzz/support/reason.h"
#include "scene/group.h"
#include "scene/setting.h"
#include "scene/site.h"
#include "scene/vehicle_file.h"
#include "scene/yaml_write.h"
#include "sweep/design.h"
#include "vehicle/helm.h"
#include "world/world.h"

#include <ctype.h>
#include <string.h>

static void require_same(const YamlNode *a, const YamlNode *b, int depth) {
    REQUIRE(depth <= YAML_DEEPEST && a->kind == b->kind && a->count == b->count);
    REQUIRE(yaml_is_null(a) ? yaml_is_null(b) : strcmp(a->text, b->text) == 0);
    for (size_t i = 0; i < a->count; i++)
        require_same(a->children[i], b->children[i], depth + 1);
}

static void try_tree(const char *text) {
    Yaml yaml, again;
    Error error;
    if (yaml_parse(&yaml, "tree", text, &error)) {
        char *written = yaml_to_text(yaml.root);
        REQUIRE(!strchr(written, '\n') && yaml_parse(&again, "again", written, &error));
        require_same(yaml.root, again.root, 0);
        yaml_free(&again);
        free(written);
    }
    yaml_free(&yaml);
}

static void require_placed(const Obstacle *obstacle) {
    REQUIRE(obstacle->name[0] && pose_is_sane(obstacle->pose));
    REQUIRE(pose_is_sane(obstacle_pose_at(obstacle, 12345.6)));
}

static bool is_small(const Cover *cover) {
    return cover->kind != COVER_GENERATED ||
           landform_rows(&cover->form) * landform_columns(&cover->form) <= 1000;
}

static bool loads_quickly(const Scene *scene) {
    double widest = scene->pool.size.x;
    for (size_t i = 0; i < scene->obstacle_count; i++)
        if (scene->obstacles[i].shape == SHAPE_CYLINDER)
            widest = greater(widest, vec_length(scene->obstacles[i].size));
    return widest < 50 && scene->obstacle_count <= 8 && scene->vehicle_count <= 16 &&
           is_small(&scene->site->bed) && is_small(&scene->site->ice);
}

static void try_world(const Scene *scene) {
    Error error = {0};
    World *world = world_new(scene, &(Notifier){0}, &error);
    if (!world) {
        require_reason(&error);
        return;
    }
    world_set_tick(world, 1000);
    Vec3 at = {3, -2, 5};
    Water water = sea_water(world->sea, at, 20);
    REQUIRE(water.sound_speed > 0 && water.density > 0 && isfinite(water.temperature));
    REQUIRE(isfinite(vec_length(sea_current(world->sea, at, 20))));
    REQUIRE(isfinite(vec_length(sea_magnetic_field(world->sea, at))));
    REQUIRE(isfinite(sea_surface(world->sea, at, 20) + vec_length(sea_wind(world->sea, 20))));
    world_free(world);
}

static void try_scene(const char *text) {
    Error error = {0};
    Scene *scene = scene_parse("scene.yaml", text, &error);
    if (!scene) {
        require_reason(&error);
        return;
    }
    manifest_seal(scene->files);
    for (size_t i = 0; i < scene->obstacle_count; i++)
        require_placed(&scene->obstacles[i]);
    for (size_t i = 0; i < scene->robot_count + scene->group_count; i++) {
        const RobotSpec *robot = &scene->robots[i];
        REQUIRE(robot->name[0] && pose_is_sane(robot->start));
        for (size_t k = 0; k < robot->sensor_count; k++)
            REQUIRE(robot->sensors[k].min < robot->sensors[k].max);
    }
    if (loads_quickly(scene))
        try_world(scene);
    scene_free(scene);
}

static void try_obstacle(const char *text) {
    Obstacle obstacle;
    Error error = {0};
    if (obstacle_parse(&obstacle, "obstacle", text, FRAME_ENU, 1, &error))
        require_placed(&obstacle);
    else
        require_reason(&error);
    obstacle_clear(&obstacle);
}

static void try_vehicle(const char *text) {
    Error error = {0};
    VehicleModel *model = vehicle_parse(NULL, "vehicle.yaml", text, &error);
    if (!model) {
        require_reason(&error);
        return;
    }
    VehicleState state;
    vehicle_start(model, &state, (Pose){{0, 0, 0.1}, {.w = 1}});
    for (int input = 0; input < VEHICLE_INPUTS; input++) {
        helm_set(model, &state, input, 1);
        vehicle_step(model, &state, &STILL_WATER, 0.002);
    }
    helm_follow(&state, (Itinerary){1, &(Vec3){5, 5, 2}, false});
    vehicle_step(model, &state, &STILL_WATER, WORLD_STEP);
    REQUIRE(pose_is_sane(state.pose) && isfinite(vec_length(state.velocity) + state.charge));
    free(model);
}

static void try_setting(const char *setting) {
    static const char SCENE[] = "format: 1\n"
                                "water:\n"
                                "robots:\n"
                                "  - &a {name: a, model: kinematic, position: [0, 0, 1]}\n"
                                "  - {<<: *a, name: a.b}\n";
    Error error = {0};
    char *changed = setting_apply("scene.yaml", SCENE, setting, &error);
    if (changed)
        try_scene(changed);
    else
        require_reason(&error);
    free(changed);
}

static bool may_have_long_range(const char *text) {
    for (const char *at = text; *at && strstr(text, ".."); at++)
        if (isdigit((unsigned char)*at) && (strspn(at, "0123456789") > 2 || (at[1] | 32) == 'e'))
            return true;
    return false;
}

// A line for each parameter, and then the seeds.
static void try_sweep(char *text) {
    if (may_have_long_range(text))
        return;
    Design design = {0};
    Error error = {0};
    bool read = true;
    char *line = strsep(&text, "\n");
    for (; read && text && *text; line = strsep(&text, "\n"))
        read = design_add_parameter(&design, line, &error);
    if (read && design_set_seeds(&design, line, &error)) {
        size_t runs = design_run_count(&design);
        REQUIRE(runs >= 1 && runs <= MOST_RUNS);
        for (size_t axis = 0; axis < design.count; axis++)
            try_setting(design_value(&design, axis, runs - 1)->setting);
    } else {
        require_reason(&error);
    }
    design_clear(&design);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    char *raw = memory_checked(strndup(size ? (const char *)data : "", size)), *text = NULL;
    if (strncmp(raw, "# obstacle\n", 11) == 0) { // these come as bytes, not from a file
        try_obstacle(raw);
    } else if (strncmp(raw, "# sweep\n", 8) == 0) {
        try_sweep(raw + 8);
    } else if ((text = text_file_read_all(fuzz_file("scene.yaml", data, size), YAML_LARGEST_FILE,
                                          &(Error){0}))) {
        if (strncmp(text, "# vehicle\n", 10) == 0)
            try_vehicle(text);
        else if (strncmp(text, "# tree\n", 7) == 0)
            try_tree(text);
        else
            try_scene(text);
    }
    free(text);
    free(raw);
    return 0;
}
