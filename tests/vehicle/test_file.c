#include "scene/vehicle_file.h"
#include "vehicle/craft.h"

#include <stdlib.h>

#define NO_INERTIA "format: 1\nname: brick\nhull: {radius: 0.2}\nmass: 10\nbuoyancy: {net: 0}\n"

// How far the hull reaches along a direction of length one.
static double reach_of(const Hull *hull, Vec3 direction) {
    double reach = -INFINITY;
    for (size_t i = 0; i < hull->point_count; i++)
        reach = greater(reach, vec_dot(hull->points[i], direction));
    return reach + hull->rounding;
}

TEST(an_impossible_vehicle_is_refused_by_name_and_place) {
    const char *const cases[][2] = {
        {NO_INERTIA "inertia: [1, -1, 1]",
         "v.yaml:6:10: the mass matrix of 'brick' is not positive "
         "definite in pitch"},
        {NO_INERTIA "inertia: [[1, 2, 0], [2, 1, 0], [0, 0, 1]]", "not positive definite in pitch"},
        {NO_INERTIA "inertia: [[1, 0.1, 0], [0, 1, 0], [0, 0, 1]]", "not symmetric"},
        {NEUTRAL_BALL "added_mass: [0, -11, 0, 0, 0, 0]", "'v' is not positive definite in sway"},
        {BALL "buoyancy: {volume: 0}", "v.yaml:5:11: 'v' has no volume"},
        {BALL, "'v' has no volume"},
        {BALL "buoyancy: {volume: 1, net: 0}", "keep one of"},
        {"format: 1\nhull: {radius: 0}\nmass: 1\ninertia: [1, 1, 1]\nbuoyancy: {net: 0}",
         "no volume"},
        {"format: 1\nhull: {radius: 1}\nmass: 0\ninertia: [1, 1, 1]",
         "3:7: the mass matrix of 'v'"},
        {"format: 2", "up to format 1"},
        {NEUTRAL_BALL "drag: {linaer: 1}", "did you mean 'linear'"},
        {NEUTRAL_BALL "drag: {linear: [-1, 0, 0, 0, 0, 0]}", "must be from 0"},
        {NEUTRAL_BALL "actuators: [{name: a, curve: [[1, 0], [0, 1]]}]", "out of order"},
        {NEUTRAL_BALL "actuators: [{name: a, curve: [[1100, -1], [1900, 1]]}]", "set 'rest'"},
        {NEUTRAL_BALL "actuators: [{name: yaw, curve: [[0, 0], [1, 1]]}]", "choose another"},
        {NEUTRAL_BALL "actuators: [{name: a, type: fin, area: 1, direction: [0, 0, 0]}]",
         "nowhere"},
        {NEUTRAL_BALL "actuators: [7]", "must be a mapping"}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        Error error = {0};
        ck_assert_ptr_null(vehicle_parse(NULL, "v.yaml", cases[i][0], &error));
        ASSERT_CONTAINS(error.text, cases[i][1]);
    }
}

TEST(the_mass_matrices_are_the_published_ones) {
    Craft craft = craft_new("otter", 0);
    const double diagonal[] = {85.5, 162.5, 135, 24.890485, 45.481621, 42.651450};
    for (int i = 0; i < AXES; i++)
        ASSERT_NEAR(craft.model.total[i][i], diagonal[i], 1e-5);
    ASSERT_NEAR(craft.model.total[SWAY][YAW], 80 * 0.153125, 1e-9);
}

TEST(a_file_and_its_hull_are_read_through_the_manifest_alone) {
    scratch_text("wedge.obj", "v 0 0 0\nv 2000 0 0\nv 0 1000 0\nv 0 0 500\nv 100 100 100\n"
                              "f 1 2 3\nf 1 2 4\nf 1 3 4\nf 2 3 4\nf 1 2 5\n");
    const char *path = scratch_text(
        "wedge.yaml", "\xEF\xBB\xBF"
                      "format: 1\r\nmass: 5\r\ninertia: [1, 1, 1]\r\nbuoyancy: {net: 0}\r\n"
                      "hull: {shape: mesh, file: wedge.obj, scale: 0.001}\r\n");
    Manifest *files = manifest_new(path), *sealed = manifest_new(path);
    Error error = {0};
    VehicleModel *model = vehicle_load(files, "wedge.yaml", &error);
    ck_assert_msg(model, "%s", error.text);
    ck_assert(files->count == 2 && model->hull.point_count == 4);
    ASSERT_NEAR(reach_of(&model->hull, (Vec3){1, 0, 0}), 2, 1e-6);
    ASSERT_NEAR(reach_of(&model->hull, (Vec3){0, 0, -1}), 0.5, 1e-6);
    manifest_seal(sealed);
    ck_assert_ptr_null(vehicle_load(sealed, path, &error));
    ck_assert_ptr_null(vehicle_load(sealed, "remus10", &error));
    ASSERT_CONTAINS(error.text, "did you mean 'remus100'");
    free(model);
    manifest_free(files);
    manifest_free(sealed);
}

TEST(a_capsule_is_as_long_as_it_is_written) {
    Craft craft = craft_new("remus100", 0);
    ASSERT_NEAR(reach_of(&craft.model.hull, (Vec3){-1, 0, 0}), 0.8, 1e-12);
    ASSERT_NEAR(reach_of(&craft.model.hull, (Vec3){0, 1, 0}), 0.095, 1e-12);
    ASSERT_NEAR(craft.model.hull.reach, 0.8, 1e-12);
}
