// Rigs with their links, and the edit that `align` makes to one. An input's first line may say that
// it is a camera's calibration.
#include "base/memory.h"
#include "base/text_file.h"
#include "fuzz/support/reason.h"
#include "link/spec.h"
#include "scene/calibration.h"
#include "scene/rig_edit.h"
#include "scene/yaml_write.h"

#include <string.h>

#define SENSORS                                                                                    \
    "[{name: fore}, {name: down}, {name: scan, type: ping360}, {name: dvl, type: dvl},"            \
    " {name: ring, type: ring}, {name: cam, type: camera}, {name: ctd, type: ctd},"                \
    " {name: mag, type: magnetometer}, {name: modem, type: modem}]"

static const Scene *scene_for_rigs(void) {
    static Scene *scene;
    if (!scene)
        scene = scene_parse("scene.yaml",
                            "{format: 1, frame: enu, robots: [{name: rov, sensors: " SENSORS "},"
                            " {name: auv, model: otter, count: 2, sensors: " SENSORS "}]}",
                            &(Error){0});
    REQUIRE(scene);
    return scene;
}

static bool check_link(const char *link, Error *error) {
    LinkSpec spec;
    if (!link_spec_parse(link, &spec, error))
        return false;
    bool has_path = spec.kind == LINK_SERIAL || spec.kind == LINK_PTY;
    REQUIRE(has_path ? spec.path[0] : spec.host[0] && spec.port >= 1 && spec.port <= 65535);
    return true;
}

// All that the file says but its alignment, for the caller to free.
static char *other_values(const char *path) {
    Error error;
    Yaml yaml;
    char *text = text_file_read_all(path, YAML_LARGEST_FILE, &error), *all = string_copy("");
    REQUIRE(text && yaml_parse(&yaml, path, text, &error));
    for (size_t i = 0; i < yaml.root->count; i += 2) {
        const char *key = yaml.root->children[i]->text;
        if (strcmp(key, "alignment") == 0)
            continue;
        char *value = yaml_to_text(yaml.root->children[i + 1]), *before = all;
        all = string_format("%s%s: %s\n", before, key, value);
        free(before);
        free(value);
    }
    yaml_free(&yaml);
    free(text);
    return all;
}

static void try_edit(const char *path) {
    const Scene *scene = scene_for_rigs();
    const Vec3 written = {1.25, -2.5, 30};
    Error error = {0};
    char *before = other_values(path);
    if (rig_write_alignment(path, written, &error)) {
        Rig *rig = rig_load(path, scene, NULL, check_link, &error);
        REQUIRE(rig && rig->has_alignment);
        Vec3 read = rig_written_alignment(rig, scene->frame, rig->alignment);
        REQUIRE(vec_distance(read, written) < 1e-6);
        free(rig);
    } else {
        require_reason(&error);
    }
    char *after = other_values(path);
    REQUIRE(strcmp(before, after) == 0);
    free(before);
    free(after);
}

static void try_rig(const char *path) {
    Error error = {0};
    Rig *rig = rig_load(path, scene_for_rigs(), NULL, check_link, &error);
    if (!rig) {
        require_reason(&error);
        return;
    }
    REQUIRE(rig->guard >= 0 && rig->allow & 1U << FUSION_MIN);
    REQUIRE(isfinite(vec_length(rig->start.position) + vec_length(rig->alignment.position)));
    for (const TapSpec *tap = rig->taps; tap < rig->taps + rig->tap_count; tap++) {
        REQUIRE(tap->sensor_count > 0 && (tap->client[0] || tap->output[0]));
        for (size_t i = 0; i < tap->sensor_count; i++)
            REQUIRE(tap->sensors[i].sensor < rig->robot->sensor_count);
    }
    if (!rig->vehicle[0])
        try_edit(path);
    free(rig);
}

static void try_calibration(const char *path) {
    Lens lens;
    Error error = {0};
    if (!calibration_load(path, "camera.yaml", false, &lens, &error)) {
        require_reason(&error);
        return;
    }
    REQUIRE(lens.fx > 0 && lens.fy > 0 && !lens.width == !lens.height);
    for (int step = 0; step < 4; step++) {
        Vec3 ray;
        lens.flat_port = step % 2;
        if (lens_ray(&lens, 200 * step, 150 * step, &ray))
            REQUIRE(ray.x > 0 && isfinite(vec_length(ray)));
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static const char CALIBRATION[] = "# calibration\n";
    const char *path = fuzz_file("input.yaml", data, size);
    if (size >= strlen(CALIBRATION) && memcmp(data, CALIBRATION, strlen(CALIBRATION)) == 0)
        try_calibration(path);
    else
        try_rig(path);
    return 0;
}
