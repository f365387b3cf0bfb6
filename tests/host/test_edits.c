// What an edit or a restart may not do, and what is kept of one.
#include "host/office.h"
#include "net/messages.h"

enum { ROBOT = 1, EDITOR };

static const Gpool__Reply *add(Office *office, const char *name, const char *definition) {
    Gpool__Edit edit = edit_of(ACTION(ADD), name, definition);
    return CALL(office, EDITOR, EDIT, &edit);
}

static const Gpool__Reply *restart(Office *office) {
    Gpool__Drive drive = GPOOL__DRIVE__INIT;
    drive.restart = true;
    return CALL(office, EDITOR, DRIVE, &drive);
}

TEST(a_robot_that_has_given_no_pose_is_guarded_at_its_start) {
    Office *office =
        office_new("robots:\n- {name: tb, position: [2, 0, 5], sensors: [{name: fore}]}\n"
                   "- {name: operator, position: [9, 0, 5], sensors: [{type: modem}]}\n"
                   "- {model: kinematic, position: [2, 0.7, 5], rpy: [0, 0, 90], speed: 1}",
                   false);
    const char *near = "{shape: sphere, radius: 1, position: [3.5, 0, 5]}";
    office_join(office, ROBOT, "tb");
    office_join(office, 3, "operator");
    office_run(office, 1);
    ASSERT_REFUSED(add(office, "a", near), UNSAFE, "0.20 m from the live robot 'tb', which is");
    ASSERT_REFUSED(restart(office), UNSAFE, "would start 0.10 m from the live robot 'tb'");
    ASSERT_BODY(add(office, "b", "{shape: sphere, radius: 1, position: [9, 0, 5]}"), EDITED);
    office_sense(office, ROBOT, (Vec3){-5, 0, 5});
    ASSERT_BODY(add(office, "a", near), EDITED);
    ASSERT_BODY(restart(office), DRIVEN);
    office_free(office);
}

TEST(a_restart_sweeps_no_mover_through_the_robot) {
    Office *office = office_new(
        "obstacles: [{shape: sphere, radius: 0.2, waypoints: [[0, -3, 5], [9, 0, 5], [0, 3, 5]],\n"
        "             speed: 20, repeat: once}]\n"
        "robots: [{name: tb, sensors: [{name: fore}]}]",
        false);
    office_run(office, 1);
    office_join(office, ROBOT, "tb");
    office_sense(office, ROBOT, (Vec3){0, 0, 5});
    ASSERT_BODY(restart(office), DRIVEN);
    const Gpool__Sensed *sensed = office_sense(office, ROBOT, (Vec3){0, 0, 5});
    ck_assert_uint_eq(sensed->n_contacts, 0);
    ASSERT_NEAR(sensed->clearance, 3 - 0.2 - 0.3, 1e-6);
    office_free(office);
}

TEST(a_move_that_could_not_be_made_again_is_refused) {
    Office *office = office_new("obstacles: [{name: fish, shape: sphere, radius: 1, speed: 10,\n"
                                "             waypoints: [[0, 0, 5], [90, 0, 5]]}]",
                                false);
    office_run(office, 1);
    Gpool__Edit move = edit_of(ACTION(MOVE), "fish", "");
    Gpool__Pose edge = draft_pose((Pose){{5 - WORLD_REACH, 0, 0}, {.w = 1}});
    move.pose = &edge;
    ASSERT_REFUSED(CALL(office, EDITOR, EDIT, &move), BAD_INPUT, "would start outside the world");
    office_free(office);
}

TEST(an_edit_is_kept_without_what_its_action_ignores) {
    Office *office = office_new("obstacles: [{name: ball, shape: sphere, radius: 1}]", false);
    Gpool__Edit removal = edit_of(ACTION(REMOVE), "ball", "anything, of any length");
    ck_assert_str_eq(CALL(office, EDITOR, EDIT, &removal)->edited->replay->definition, "");
    office_free(office);
}

TEST(a_name_that_is_too_long_is_refused_and_not_replaced) {
    Office *office = office_new("", false);
    char name[129] = "";
    memset(name, 'n', 127);
    ck_assert_str_eq(add(office, name, "{shape: sphere, radius: 1}")->edited->name, name);
    name[127] = 'n';
    ASSERT_REFUSED(add(office, name, "{shape: sphere, radius: 1}"), BAD_INPUT, "127 bytes");
    office_free(office);
}
