#include "scene/scene.h"

#include "base/memory.h"
#include "base/text.h"
#include "base/text_file.h"
#include "scene/built_in.h"
#include "scene/group.h"
#include "scene/parts.h"
#include "scene/read_checks.h"
#include "scene/read_sea.h"
#include "scene/send.h"

#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

static int compare_names(const void *left, const void *right) {
    const char *a = *(const char *const *)left, *b = *(const char *const *)right;
    int order = strcmp(a, b);
    return order ? order : (a > b) - (a < b);
}

void refuse_twin_names(Yaml *yaml, const YamlNode *list, const char *names, size_t stride) {
    const char **sorted = memory_new(list->count, sizeof *sorted);
    for (size_t i = 0; i < list->count; i++)
        sorted[i] = names + i * stride;
    qsort(sorted, list->count, sizeof *sorted, compare_names);
    for (size_t i = 1; i < list->count; i++) {
        if (strcmp(sorted[i - 1], sorted[i]) == 0) {
            const YamlNode *first = list->children[(size_t)(sorted[i - 1] - names) / stride];
            const YamlNode *second = list->children[(size_t)(sorted[i] - names) / stride];
            yaml_complain(yaml, field_place(second, "name"),
                          "duplicate name '%s', already used on line %d; choose another", sorted[i],
                          field_place(first, "name").line);
        }
    }
    free(sorted);
}

static void read_scene(Yaml *yaml, Scene *scene) {
    const YamlNode *root = yaml->root;
    const char *const *keys =
        WORDS("format", "name", "frame", "seed", SEA_KEYS, "pool", "obstacles", "robots", "checks");
    if (!fields_allow_file(yaml, "scene", SCENE_FORMAT, keys))
        return;
    const char *file = basename(scene->path);
    if (!field_name(yaml, root, "name", scene->name))
        snprintf(scene->name, NAME_SIZE, "%.*s", (int)strcspn(file, "."), file);
    scene->frame = (Frame)field_choice(yaml, root, "frame", FRAME_NAMES, FRAME_NED);
    int seed = 0;
    field_whole(yaml, root, "seed", (Span){0, INT32_MAX}, &seed);
    scene->seed = (uint64_t)seed;
    read_sea(yaml, scene);
    scene->pool.place = POSE_IDENTITY;
    read_pool(yaml, yaml_find(root, "pool"), scene->frame, &scene->pool, &scene->pool_mesh);

    const YamlNode *list = field_list(yaml, root, "obstacles", MOST_OBSTACLES);
    scene->obstacles = memory_new(scene->obstacle_count = list->count, sizeof(Obstacle));
    for (size_t i = 0; i < list->count; i++)
        read_obstacle(yaml, list->children[i], scene->frame, i + 1, &scene->obstacles[i]);
    refuse_twin_names(yaml, list, scene->obstacles[0].name, sizeof(Obstacle));

    read_robots(yaml, field_list(yaml, root, "robots", MOST_ROBOTS), scene);
    if (!yaml->failed)
        sends_check(yaml, scene);
    read_checks(yaml, yaml_find(root, "checks"), scene);
}

Scene *scene_parse(const char *path, const char *text, Error *error) {
    Scene *scene = memory_new(1, sizeof *scene);
    scene->path = string_copy(path);
    scene->files = manifest_new(path);
    scene->text = string_copy(text);
    Yaml yaml;
    if (yaml_parse(&yaml, path, text, error))
        read_scene(&yaml, scene);
    yaml_free(&yaml);
    if (!yaml.failed)
        return scene;
    scene_free(scene);
    return NULL;
}

const char *scene_built_in(const char *name) {
    return built_in_text(BUILT_IN_SCENES, name);
}

char *scene_read_text(const char *path, Error *error) {
    struct stat status;
    if (scene_built_in(path) && (stat(path, &status) != 0 || S_ISDIR(status.st_mode)))
        return string_copy(scene_built_in(path));
    return text_file_read_all(path, YAML_LARGEST_FILE, error);
}

Scene *scene_load(const char *path, Error *error) {
    char *text = scene_read_text(path, error);
    Scene *scene = text ? scene_parse(path, text, error) : NULL;
    free(text);
    return scene;
}

void scene_free(Scene *scene) {
    if (!scene)
        return;
    for (size_t i = 0; i < scene->obstacle_count; i++)
        obstacle_clear(&scene->obstacles[i]);
    for (size_t i = 0; i < scene->robot_count; i++)
        devices_clear(&scene->devices[i]);
    groups_clear(scene);
    free(scene->devices);
    free(scene->pool_mesh.name);
    free(scene->site);
    free(scene->obstacles);
    free(scene->robots);
    manifest_free(scene->files);
    free(scene->text);
    free(scene->path);
    free(scene);
}

const RobotSpec *scene_pick_robot(const Scene *scene, const char *name, Error *error) {
    size_t vehicle = 0;
    if (name ? scene_find_vehicle(scene, name, &vehicle) != NULL
             : scene->robot_count == 0 && scene->group_count > 0) {
        error_set(error, ERROR_INPUT,
                  "'%s' has a 'model', so it is a virtual vehicle; a real robot has none",
                  name ? name : scene->groups[0].spec->name);
        return NULL;
    }
    if (scene->robot_count == 0) {
        error_set(error, ERROR_INPUT, "%s has no robot; add one under 'robots'", scene->path);
        return NULL;
    }
    const char **names = memory_new(scene->robot_count + 1, sizeof *names);
    for (size_t i = 0; i < scene->robot_count; i++)
        names[i] = scene->robots[i].name;
    int index = name ? text_find(name, names) : scene->robot_count == 1 ? 0 : -1;
    char advice[320];
    text_suggest(name ? name : "", names, advice, sizeof advice);
    free(names);
    if (index < 0 && name)
        error_set(error, ERROR_INPUT, "there is no robot '%s'; %s", name, advice);
    else if (index < 0)
        error_set(error, ERROR_INPUT, "there are several robots, so name one (--robot); %s",
                  advice);
    return index < 0 ? NULL : &scene->robots[index];
}

const Devices *scene_devices(const Scene *scene, const char *robot) {
    static const Devices none;
    for (size_t i = 0; i < scene->robot_count; i++)
        if (strcmp(scene->robots[i].name, robot) == 0)
            return &scene->devices[i];
    return &none;
}
