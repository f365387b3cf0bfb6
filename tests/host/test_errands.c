// Pictures are made on other threads, from a world that goes on changing.
#include "host/office.h"
#include "net/messages.h"
#include "net/sonar_messages.h"

static const char SCENE[] =
    "obstacles: [{name: wall, shape: box, size: [1, 40, 40], position: [4.5, 0, 5]}]\n"
    "robots:\n"
    "- {name: tb, sensors: [{name: fore}, {name: cam, type: camera, fov: 20},\n"
    "   {name: swath, type: multibeam, beam: 0}]}\n"
    "- {name: v, model: bluerov2, count: 9, position: [-20, 0, 5], speed: 1,\n"
    "   sensors: [{name: fore}]}";
static const Pose EYE = {{0, 0, 5}, {.w = 1}};
enum { ROBOT = 1, EDITOR };

static uint64_t look(Office *office) {
    Gpool__Pose pose = draft_pose(EYE);
    Gpool__Look asked = GPOOL__LOOK__INIT;
    asked.pose = &pose;
    asked.width = asked.height = 96;
    asked.wants_depth = true;
    return SEND(office, ROBOT, LOOK, &asked);
}

static uint64_t ping(Office *office) {
    SonarPing asked = {.pose = EYE, .layout = {.beams = 64, .end = 50}};
    sonar_layout_spread(&asked.layout, 1);
    static SonarPingDraft draft;
    return SEND(office, ROBOT, SONAR_PING, draft_sonar_ping(&draft, "swath", &asked, NULL));
}

TEST(an_errand_shows_the_world_as_it_was_when_it_was_asked_for) {
    Office *office = office_new(SCENE, false);
    office_join(office, ROBOT, "tb");
    for (int metres = 4; metres < 10; metres++) {
        uint64_t tick = office->world->tick, looked = look(office), pinged = ping(office);
        Gpool__Edit move = edit_of(ACTION(MOVE), "wall", "");
        Gpool__Pose farther = draft_pose((Pose){{metres + 1.5, 0, 5}, {.w = 1}});
        move.pose = &farther;
        SEND(office, EDITOR, EDIT, &move);
        ASSERT_NEAR(office_sense(office, ROBOT, EYE.position)->ghost[0], metres + 1, 1e-5);
        office_run(office, 0.06);
        office_finish(office);
        const Gpool__Reply *picture = office_reply(office, looked);
        ck_assert(picture->tick == tick && picture->seen->depths.len == sizeof(float[96][96]));
        float depth = 0;
        memcpy(&depth, picture->seen->depths.data, sizeof depth);
        ASSERT_NEAR(depth, metres, 1e-3);
        ASSERT_NEAR(office_reply(office, pinged)->sonar_echo->ranges[0],
                    metres / cos(0.5 - 0.5 / 64), 1e-3);
    }
    office_free(office);
}

TEST(an_agent_has_four_errands_at_a_time_and_may_leave_before_they_end) {
    Office *office = office_new(SCENE, false);
    office_join(office, ROBOT, "tb");
    uint64_t first = look(office);
    for (int i = 1; i < 4; i++)
        look(office);
    ASSERT_REFUSED(office_reply(office, look(office)), BUSY, "4 for an agent");
    SEND(office, ROBOT, LEAVE, &(Gpool__Empty)GPOOL__EMPTY__INIT);
    office_finish(office);
    ck_assert_ptr_null(office->replies[first]);
    office_join(office, ROBOT, "tb");
    look(office); // and the host may end before this does
    office_free(office);
}
