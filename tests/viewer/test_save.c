#include "base/memory.h"
#include "host/save.h"
#include "net/messages.h"
#include "net/route.h"
#include "support/suite.h"

#include <sys/stat.h>
#include <unistd.h>

static const char SCENE[] =
    "# Kept.\r\n"
    "format: 1\r\n"
    "frame: enu\r\n"
    "name: 'quay: \"east\", #2'\r\n"
    "pool: {size: [10, 5, 2]}\r\n"
    "obstacles:\r\n"
    "  - &ball {shape: sphere, radius: 0.5, position: [1, 2, -1], reflectivity: 0.2}\r\n"
    "  - {<<: *ball, name: 'null'}\r\n"
    "  - {name: 'a, b', shape: box, size: [1, 2, 3], waypoints: [[0, 0, -1], [4, 0, -1]]}\r\n"
    "  - {name: plate, shape: mesh, file: .\\plate.obj, position: [0, 0, -2]}\r\n"
    "robots: [{name: r, sensors: [{name: fore}]}]\r\n";

static Mirror mirror_of(const char *path) {
    Error error = {0};
    Mirror mirror = {0};
    Scene *scene = scene_load(path, &error);
    ck_assert_msg(scene && mirror_load(&mirror, scene, &(Notifier){0}, &error), "%s", error.text);
    return mirror;
}

static Gpool__Edit edit_of(Gpool__Edit__Action action, const char *name) {
    Gpool__Edit edit = GPOOL__EDIT__INIT;
    edit.action = action;
    edit.name = (char *)name;
    return edit;
}

static Mirror edited_mirror(void) {
    scratch_text("plate.obj", "v 0 0 0\nv 2 0 0\nv 0 2 0\nf 1 2 3\n");
    Mirror mirror = mirror_of(scratch_text("scene.yaml", SCENE));
    Gpool__Pose north = draft_pose((Pose){{7, 0, 1}, {.w = 1}});
    Gpool__Pose turned = draft_pose((Pose){{1, 2, 3}, quat_from_rpy((Vec3){0.1, 0.2, 0.3})});
    Gpool__Edit edits[] = {edit_of(ACTION(REMOVE), "sphere-1"), edit_of(ACTION(MOVE), "a, b"),
                           edit_of(ACTION(ADD), "pile"), edit_of(ACTION(MOVE), "pile")};
    edits[1].pose = &north;
    edits[2].definition = "shape: cylinder\nradius: 0.25\nheight: 3\ncolour: [1, 2, 3]";
    edits[3].pose = &turned;
    Gpool__Witness witness = GPOOL__WITNESS__INIT;
    witness.revision = 5;
    witness.n_edits = COUNT_OF(edits);
    witness.edits = (Gpool__Edit *[]){&edits[0], &edits[1], &edits[2], &edits[3]};
    Error error = {0};
    ck_assert_msg(mirror_take_edits(&mirror, &witness, "", &error), "%s", error.text);
    return mirror;
}

TEST(a_saved_scene_is_the_edited_world_wherever_it_is_put) {
    Mirror mirror = edited_mirror();
    Error error = {0};
    mkdir(scratch_path("away"), 0700);
    ck_assert_msg(save_scene(&mirror, scratch_path("away/new.yaml"), &error), "%s", error.text);
    unlink(scratch_path("plate.obj"));
    Mirror saved = mirror_of(scratch_path("away/new.yaml"));
    const Scene *scene = saved.scene;
    ck_assert(strncmp(scene->text, "# Kept.\n", 8) == 0);
    ck_assert_str_eq(scene->name, "quay: \"east\", #2");
    ck_assert_uint_eq(scene->robots[0].sensor_count, 1);
    ck_assert_uint_eq(scene->obstacle_count, 4);
    const Obstacle *obstacles = scene->obstacles;
    ck_assert_str_eq(obstacles[0].name, "null");
    ASSERT_NEAR(obstacles[0].reflectivity, 0.2, 1e-12);
    // It went 4 m east at 0.3 m/s, and still does from its new start.
    ASSERT_NEAR(vec_distance(obstacle_pose_at(&obstacles[1], 10).position, (Vec3){7, 3, 1}), 0,
                1e-6);
    ck_assert_uint_eq(saved.world->view->bodies[2].shape->mesh.triangle_count, 1);
    ck_assert_int_eq(obstacles[3].colour[2], 3);
    ASSERT_NEAR(vec_distance(obstacles[3].pose.position, (Vec3){1, 2, 3}), 0, 1e-6);
    ASSERT_NEAR(vec_distance(quat_to_rpy(obstacles[3].pose.attitude), (Vec3){0.1, 0.2, 0.3}), 0,
                1e-6);
    mirror_clear(&saved);
    mirror_clear(&mirror);
}

TEST(saving_takes_no_name_that_is_in_use) {
    Mirror mirror = edited_mirror();
    scratch_text("scene-edited.yaml", "somebody's");
    char *path = save_free_path(&mirror);
    ck_assert_str_eq(path, scratch_path("scene-edited-2.yaml"));
    Error error;
    ck_assert(save_scene(&mirror, path, &error));
    ck_assert_int_ne(access(scratch_path("scene-edited-2.yaml.files"), F_OK), 0);
    ck_assert(!save_scene(&mirror, scratch_path("scene.yaml/under-a-file"), &error));
    free(path);
    mirror_clear(&mirror);
}

TEST(picking_finds_the_nearest_where_it_is_now) {
    Mirror mirror = edited_mirror();
    double distance = 0;
    Ray down = {{7, 3, -10}, {0, 0, 1}};
    ck_assert_int_eq(mirror_pick(&mirror, down, 0, &distance), -1);
    ck_assert_int_eq(mirror_pick(&mirror, down, 10, &distance), 1);
    ASSERT_NEAR(distance, 9.5, 1e-5);
    mirror_clear(&mirror);
}
