// Meshes that are added to a running world.
#include "host/office.h"
#include "net/messages.h"
#include "support/slow_mesh.h"

enum { ROBOT = 1, EDITOR };
static const char SCENE[] = "robots: [{name: tb, position: [0, 0, 5], sensors: [{name: fore}]}]";
static const Vec3 START = {0, 0, 5};

static Office *office_with_robot(bool follows) {
    Office *office = office_new(SCENE, follows);
    manifest_seal(office->scene->files);
    office_join(office, ROBOT, "tb");
    return office;
}

static double range_ahead(Office *office) {
    return office_sense(office, ROBOT, START)->ghost[0];
}

TEST(readings_go_on_while_a_mesh_loads_and_later_edits_wait_their_turn) {
    Office *office = office_with_robot(false);
    SlowMesh mesh;
    slow_mesh_make(&mesh, 4);
    Gpool__Edit move = edit_of(ACTION(MOVE), "wall", "");
    Gpool__Pose there = draft_pose((Pose){{7, 0, 5}, {.w = 1}});
    move.pose = &there;
    uint64_t added = SEND(office, EDITOR, EDIT, &mesh.edit),
             moved = SEND(office, EDITOR, EDIT, &move);
    office_run(office, 1);
    ck_assert(range_ahead(office) == INFINITY && !office->replies[added] &&
              !office->replies[moved]);
    slow_mesh_let_load(&mesh);
    office_finish(office);
    ASSERT_BODY(office_reply(office, added), EDITED);
    ck_assert_uint_eq(office_reply(office, added)->edited->n_files, 2);
    ck_assert_uint_eq(office_reply(office, moved)->revision, 3);
    ASSERT_NEAR(range_ahead(office), 7, 1e-6);
    office_free(office);
}

TEST(the_guard_goes_by_where_the_robot_is_once_the_mesh_has_loaded) {
    Office *office = office_with_robot(false);
    SlowMesh mesh;
    slow_mesh_make(&mesh, 4);
    range_ahead(office);
    uint64_t added = SEND(office, EDITOR, EDIT, &mesh.edit);
    office_sense(office, ROBOT, (Vec3){3.5, 0, 5});
    slow_mesh_let_load(&mesh);
    office_finish(office);
    ASSERT_REFUSED(office_reply(office, added), UNSAFE, "0.20 m from the live robot 'tb'");
    ck_assert_uint_eq(office->scene->files->count, 0); // or a recording would carry them
    office_free(office);
}

TEST(a_load_that_never_ends_holds_up_only_so_many_edits_for_so_long) {
    Office *office = office_with_robot(false);
    SlowMesh mesh;
    slow_mesh_make(&mesh, 4);
    Gpool__Edit pause = edit_of(ACTION(PAUSE), "", "");
    uint64_t added = SEND(office, EDITOR, EDIT, &mesh.edit), last = 0;
    for (size_t waiting = 1; waiting < 256; waiting++)
        last = SEND(office, EDITOR, EDIT, &pause);
    ASSERT_REFUSED(CALL(office, EDITOR, EDIT, &pause), BUSY, "256 edits already wait");
    office->now += 100;
    office_finish(office);
    ASSERT_REFUSED(office_reply(office, added), BAD_INPUT, "'wall' did not load in 100 s");
    ASSERT_BODY(office_reply(office, last), EDITED);
    slow_mesh_let_load(&mesh);
    office_free(office);
}

TEST(a_mesh_behind_a_load_that_never_ends_is_refused_at_once) {
    Office *office = office_with_robot(false);
    SlowMesh mesh;
    slow_mesh_make(&mesh, 4);
    SEND(office, EDITOR, EDIT, &mesh.edit);
    office->now += 100;
    office_finish(office);
    Gpool__Edit pause = edit_of(ACTION(PAUSE), "", "");
    uint64_t second = SEND(office, EDITOR, EDIT, &mesh.edit),
             paused = SEND(office, EDITOR, EDIT, &pause);
    office_run(office, 1);
    ASSERT_REFUSED(office_reply(office, second), BAD_INPUT, "until an earlier one");
    ASSERT_BODY(office_reply(office, paused), EDITED);
    slow_mesh_let_load(&mesh);
    office_free(office);
}

static const Gpool__Reply *add_slowly(Office *office, const char *name, double seconds) {
    SlowMesh mesh;
    slow_mesh_make(&mesh, 4);
    mesh.edit.name = (char *)name;
    uint64_t added = SEND(office, EDITOR, EDIT, &mesh.edit);
    office->now += seconds;
    slow_mesh_let_load(&mesh);
    office_finish(office);
    return office_reply(office, added);
}

TEST(added_meshes_share_their_time_to_load) {
    Office *office = office_with_robot(false);
    ASSERT_BODY(add_slowly(office, "first", 70), EDITED);
    ASSERT_REFUSED(add_slowly(office, "second", 40), BAD_INPUT, "the 30 s left of the 100 s");
    office_free(office);
}

TEST(a_removed_mesh_gives_its_time_back) {
    Office *office = office_with_robot(false);
    ASSERT_BODY(add_slowly(office, "first", 70), EDITED);
    Gpool__Edit removal = edit_of(ACTION(REMOVE), "first", "");
    ASSERT_BODY(CALL(office, EDITOR, EDIT, &removal), EDITED);
    ASSERT_BODY(add_slowly(office, "second", 90), EDITED);
    office_free(office);
}

TEST(a_mesh_beside_the_scene_is_found_and_one_that_is_not_there_is_refused) {
    Office *office = office_new(SCENE, false);
    scratch_text("near.obj", "v 4 -1 -4\nv 4 1 -4\nv 4 0 -6\nf 1 2 3\n");
    Gpool__Edit near = edit_of(ACTION(ADD), "near", "{shape: mesh, file: near.obj}"),
                absent = edit_of(ACTION(ADD), "absent", "{shape: mesh, file: absent.obj}");
    SEND(office, EDITOR, EDIT, &near);
    uint64_t refused_id = SEND(office, EDITOR, EDIT, &absent);
    office_finish(office);
    ASSERT_REFUSED(office_reply(office, refused_id), BAD_INPUT, "absent.obj");
    office_join(office, ROBOT, "tb");
    ASSERT_NEAR(range_ahead(office), 4, 1e-6);
    ck_assert_uint_eq(office->scene->files->count, 1);
    ck_assert_str_eq(office->scene->files->files[0].name, "near.obj");
    office_free(office);
}

static uint64_t follow(Office *office, uint64_t revision, Gpool__Edit **edits, size_t count) {
    Gpool__Witness witness = GPOOL__WITNESS__INIT;
    witness.revision = revision;
    witness.n_edits = count;
    witness.edits = edits;
    Gpool__Follow news = GPOOL__FOLLOW__INIT;
    news.edits = &witness;
    return SEND(office, ROBOT, FOLLOW, &news);
}

TEST(a_replica_answers_while_it_loads_and_then_makes_the_newest_edits) {
    Office *office = office_with_robot(true);
    SlowMesh mesh;
    slow_mesh_make(&mesh, 4);
    Gpool__Edit move = edit_of(ACTION(MOVE), "wall", ""), *edits[] = {&mesh.edit, &move};
    Gpool__Pose there = draft_pose((Pose){{7, 0, 5}, {.w = 1}});
    move.pose = &there;
    follow(office, 2, edits, 1);
    uint64_t overtaken = follow(office, 3, edits, 2);
    there.x = 9;
    uint64_t newest = follow(office, 4, edits, 2);
    ck_assert(range_ahead(office) == INFINITY && !office->replies[newest]);
    ASSERT_BODY(office_reply(office, overtaken), DONE);
    slow_mesh_let_load(&mesh);
    office_finish(office);
    ASSERT_BODY(office_reply(office, newest), DONE);
    ASSERT_NEAR(range_ahead(office), 9, 1e-6);
    office_free(office);
}

TEST(a_far_reset_does_not_wait_for_a_mesh_that_it_has_removed) {
    Office *office = office_with_robot(true);
    SlowMesh mesh;
    slow_mesh_make(&mesh, 4);
    follow(office, 2, (Gpool__Edit *[]){&mesh.edit}, 1);
    ck_assert_uint_eq(office_reply(office, follow(office, 3, NULL, 0))->revision, 3);
    slow_mesh_let_load(&mesh);
    office_free(office);
}

TEST(a_replica_loads_a_mesh_that_it_holds_back_only_once) {
    Office *office = office_with_robot(true);
    SlowMesh mesh;
    slow_mesh_make(&mesh, 0.5);
    range_ahead(office);
    Gpool__Edit *edits[] = {&mesh.edit};
    follow(office, 2, edits, 1);
    slow_mesh_let_load(&mesh);
    office_finish(office);
    const Gpool__Reply *next = office_reply(office, follow(office, 3, edits, 1));
    ASSERT_BODY(next, DONE);
    ck_assert_str_eq(next->done->note, "'wall'");
    office_free(office);
}
