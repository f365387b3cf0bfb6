#include "sweep/inputs.h"

#include "base/file.h"
#include "base/memory.h"
#include "scene/group.h"
#include "scene/setting.h"
#include "scene/yaml_write.h"
#include "world/world.h"

#include <inttypes.h>
#include <string.h>
#include <sys/stat.h>

static const char THE_SCENE[] = "the scene", THE_PROGRAM[] = "the build of ghostpool";
static const char OWN_FILE[] = "/proc/self/exe";

static json_t *stamp_of(const Sweep *sweep, const char *name) {
    char *path = strcmp(name, THE_SCENE) == 0     ? string_copy(sweep->scene)
                 : strcmp(name, THE_PROGRAM) == 0 ? string_copy(OWN_FILE)
                                                  : path_beside(sweep->scene, name);
    struct stat status;
    bool there = stat(path, &status) == 0 && S_ISREG(status.st_mode); // not a built-in scene
    free(path);
    if (!there)
        return json_string("");
    return json_sprintf("%jd %jd.%09ld", (intmax_t)status.st_size, (intmax_t)status.st_mtim.tv_sec,
                        status.st_mtim.tv_nsec);
}

void inputs_stamp_program(Sweep *sweep) {
    json_object_set_new(sweep->stamps, THE_PROGRAM, stamp_of(sweep, THE_PROGRAM));
}

bool inputs_check_untouched(const Sweep *sweep, Error *error) {
    const char *name = NULL;
    json_t *stamp = NULL;
    json_object_foreach(sweep->stamps, name, stamp) {
        json_t *now = stamp_of(sweep, name);
        bool same = json_equal(now, stamp);
        json_decref(now);
        if (!same)
            return FAIL(error, ERROR_INPUT,
                        "%s was changed during the sweep; put it back and repeat the command, or "
                        "start afresh with --overwrite",
                        name);
    }
    return true;
}

typedef struct {
    Sweep *sweep;
    char *text;
    json_t *inputs;
    uint64_t seed;
} Stocktake;

static void add_file(Stocktake *survey, const char *name, const char *path) {
    char hash[HASH_TEXT_SIZE];
    uint64_t size = 0;
    if (!json_object_get(survey->inputs, name))
        json_object_set_new(survey->inputs, name,
                            json_string(hash_file(path, hash, &size) ? hash : ""));
}

static bool check_judged(const Sweep *sweep, const Scene *scene, Error *error) {
    size_t first = 0, count = 0;
    if (scene->vehicle_count == 0)
        return FAIL(error, ERROR_INPUT,
                    "%s has no virtual vehicle to sweep; give a robot a 'model', such as bluerov2",
                    scene->path);
    if (!scene->checks.any)
        return FAIL(error, ERROR_INPUT,
                    "%s has no 'checks', so a run has no verdict; write some, or add "
                    "checks.no_collision=true to the command",
                    scene->path);
    return !sweep->robot || scene_pick_vehicles(scene, sweep->robot, &first, &count, error);
}

// `chosen` is the index of each parameter's value.
static bool try_loading(Stocktake *survey, const size_t *chosen, Error *error) {
    Sweep *sweep = survey->sweep;
    const char *settings[MOST_PARAMETERS];
    for (size_t axis = 0; axis < sweep->design.count; axis++)
        settings[axis] = sweep->design.axes[axis].values[chosen[axis]].setting;
    Scene *scene =
        scene_parse_with(sweep->scene, survey->text, settings, sweep->design.count, error);
    if (!scene)
        return false;
    World *world =
        check_judged(sweep, scene, error) ? world_new(scene, &(Notifier){0}, error) : NULL;
    for (size_t i = 0; i < scene->files->count; i++) {
        const ManifestFile *file = &scene->files->files[i];
        if (!json_object_get(sweep->stamps, file->name))
            json_object_set_new(sweep->stamps, file->name, stamp_of(sweep, file->name));
        add_file(survey, file->name, file->path);
    }
    if (!sweep->name[0])
        memcpy(sweep->name, scene->name, sizeof sweep->name);
    survey->seed = scene->seed;
    bool loaded = world;
    world_free(world);
    scene_free(scene);
    return loaded;
}

static bool choose_next(const Design *design, size_t *chosen) {
    for (size_t axis = design->count; axis-- > 0; chosen[axis] = 0)
        if (++chosen[axis] < design->axes[axis].count)
            return true;
    return false;
}

// A combination that the scene refuses is only that run's error, unless it refuses them all.
static bool load_variants(Stocktake *survey, Error *error) {
    const Design *design = &survey->sweep->design;
    size_t chosen[MOST_PARAMETERS] = {0};
    Error later;
    for (size_t tried = 0; !try_loading(survey, chosen, tried ? &later : error); tried++)
        if (!choose_next(design, chosen) || tried == MOST_RUNS)
            return false;
    // A value that is not a number may bring in other files.
    for (size_t axis = 0; axis < design->count; axis++) {
        size_t working = chosen[axis];
        for (chosen[axis] = 0; chosen[axis] < design->axes[axis].count; chosen[axis]++)
            if (chosen[axis] != working && isnan(design->axes[axis].values[chosen[axis]].number))
                try_loading(survey, chosen, &later);
        chosen[axis] = working;
    }
    return true;
}

// By its values, so that comments and layout may change.
static bool add_scene(Stocktake *survey, Error *error) {
    Yaml yaml;
    if (yaml_parse(&yaml, survey->sweep->scene, survey->text, error)) {
        char *values = yaml_to_text(yaml.root), hash[HASH_TEXT_SIZE];
        hash_text(values, hash);
        json_object_set_new(survey->inputs, THE_SCENE, json_string(hash));
        free(values);
    }
    yaml_free(&yaml);
    return !yaml.failed;
}

static bool check_rereadable(const char *path, Error *error) {
    struct stat status;
    bool stream = stat(path, &status) == 0 && !S_ISREG(status.st_mode) && !S_ISDIR(status.st_mode);
    return (!stream && strcmp(path, "-") != 0) ||
           FAIL(error, ERROR_INPUT, "every run reads the scene, so it must be a file, not a pipe");
}

json_t *inputs_survey(Sweep *sweep, Error *error) {
    sweep->stamps = json_pack("{so}", THE_SCENE, stamp_of(sweep, THE_SCENE));
    Stocktake survey = {sweep, NULL, json_object(), 0};
    bool done = check_rereadable(sweep->scene, error) &&
                (survey.text = scene_read_text(sweep->scene, error)) && add_scene(&survey, error) &&
                load_variants(&survey, error);
    char seed[64];
    snprintf(seed, sizeof seed, "%" PRIu64 ",", survey.seed);
    done = done && (sweep->design.axes[sweep->design.count].count > 0 ||
                    design_set_seeds(&sweep->design, seed, error));
    free(survey.text);
    if (!done) {
        json_decref(survey.inputs);
        return NULL;
    }
    json_object_set_new(survey.inputs, "--duration", json_string(sweep->duration));
    json_object_set_new(survey.inputs, "--step", json_string(sweep->step));
    json_object_set_new(survey.inputs, "--robot", json_string(sweep->robot ? sweep->robot : ""));
    add_file(&survey, THE_PROGRAM, OWN_FILE);
    return survey.inputs;
}
