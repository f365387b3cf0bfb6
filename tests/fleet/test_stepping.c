#include "base/memory.h"
#include "fleet/sea_trial.h"
#include "geometry/beam.h"
#include "host/host.h"
#include "net/messages.h"
#include "world/outlook.h"

#include <malloc.h>

static const char SWARM[] = "seabed: {depth: 6}\nrobots:\n"
                            "- {name: v, model: bluerov2, count: 400, spacing: 1, position: [3, 0, "
                            "5], avoid: 0.1, patrol: [[9, 0, 7]],\n"
                            "   sensors: [{name: s, beam: 10, rate: 1}, {type: imu}]}\n"
                            "- {name: tb, sensors: [{name: fore}]}";

TEST(rays_find_the_same_vehicles_as_when_they_are_tried_one_by_one) {
    World *world = trial_world(0.02, "%s", SWARM);
    trial_run(world, 2);
    const Crowd *crowd = world->fleet->crowd;
    size_t hits = 0;
    for (size_t i = 0; i < crowd->count; i++) {
        Surroundings around = fleet_surroundings(world, i);
        Surroundings plain = {NULL,          crowd->bodies, crowd->count,
                              around.own_id, around.seabed, NULL};
        Beam beam = {{crowd->bodies[i].pose.position,
                      quat_from_rpy((Vec3){0, 0.1 * sin((double)i), (double)i})},
                     .max = 30};
        beam.width = beam.height = i % 4 ? 0 : 0.2;
        Echo echo = beam_find(&beam, &around, NULL), expected = beam_find(&beam, &plain, NULL);
        ck_assert(echo.id == expected.id && echo.range == expected.range);
        hits += echo.id >= FIRST_BODY_ID;
    }
    ck_assert_uint_gt(hits, crowd->count / 2);
    trial_end(world);
}

TEST(an_outlook_keeps_the_vehicles_where_they_were) {
    World *world = trial_world(0.02, "robots: [{model: kinematic, radius: 1, position: [5, 0, 1], "
                                     "speed: 1}, {model: kinematic}]");
    Outlook outlook = outlook_take(world, fleet_surroundings(world, 1), world->pool);
    trial_run(world, 3);
    Beam beam = {{{0, 0, 1}, {.w = 1}}, .max = 30};
    Surroundings now = fleet_surroundings(world, 1);
    ASSERT_NEAR(beam_find(&beam, &outlook.surroundings, NULL).range, 4, 1e-9);
    ASSERT_NEAR(beam_find(&beam, &now, NULL).range, 7, 1e-9);
    outlook_release(&outlook);
    trial_end(world);
}

#ifndef SANITIZED // which has an allocator of its own
TEST(a_vehicle_takes_under_four_kilobytes) {
    struct mallinfo2 empty = mallinfo2();
    World *world =
        trial_world(0.03, "robots: [{model: bluerov2, count: 20000, sensors: [{type: imu}]}]");
    struct mallinfo2 full = mallinfo2();
    ck_assert_uint_lt((full.uordblks + full.hblkhd - empty.uordblks - empty.hblkhd) / 20000, 4096);
    trial_end(world);
}
#endif

// An agent that speaks whenever the host listens in the middle of a step.
typedef struct {
    Host *host;
    const World *world;
    size_t to_say, heard;
    Gpool__Request requests[2];
    struct {
        uint64_t id, showings;
        double range;
    } replies[8];
} Caller;

static bool hear(void *context, const Route *route, const uint8_t *bytes, size_t size) {
    (void)route;
    Caller *caller = context;
    Gpool__Reply *reply = gpool__reply__unpack(NULL, size, bytes);
    caller->replies[caller->heard].id = reply->id;
    caller->replies[caller->heard].showings = caller->world->fleet->showings;
    caller->replies[caller->heard++].range =
        reply->body_case == GPOOL__REPLY__BODY_SENSED ? reply->sensed->ghost[0] : NAN;
    gpool__reply__free_unpacked(reply, NULL);
    return true;
}

static Gpool__Request request_of(uint64_t id, Gpool__Request__BodyCase kind, void *body) {
    Gpool__Request request = GPOOL__REQUEST__INIT;
    request.version = GPOOL__PROTOCOL__PROTOCOL_VERSION;
    request.id = id;
    request.body_case = kind;
    request.heartbeat = body;
    return request;
}

static void say(const Caller *caller, Gpool__Request request) {
    uint8_t bytes[1024];
    host_receive(caller->host, &(Route){.size = 1}, bytes, gpool__request__pack(&request, bytes),
                 0);
}

static bool speak(void *context) {
    Caller *caller = context;
    if (caller->to_say == 0)
        return false;
    say(caller, caller->requests[--caller->to_say]);
    return true;
}

TEST(a_range_request_is_answered_inside_a_step_and_all_else_after_it) {
    World *world = trial_world(0.02, "%s", SWARM);
    Caller caller = {.world = world};
    Error error;
    Gpool__WorldStart start = GPOOL__WORLD_START__INIT;
    caller.host = host_new(world, &start, (RoutedOutlet){hear, &caller}, 0, &error);
    host_listen_in_steps(caller.host, (Listening){speak, &caller});
    say(&caller, request_of(1, GPOOL__REQUEST__BODY_JOIN, &(Gpool__Join)GPOOL__JOIN__INIT));
    Pose pose = {{0, 0, 5}, {.w = 1}};
    SenseDraft draft;
    caller.requests[1] =
        request_of(2, GPOOL__REQUEST__BODY_HEARTBEAT, &(Gpool__Empty)GPOOL__EMPTY__INIT);
    caller.requests[0] = request_of(
        3, GPOOL__REQUEST__BODY_SENSE,
        draft_sense(&draft,
                    &(SenseRequest){.pose = pose, .beam_count = 1, .beams = {{.pose = pose}}}));
    caller.to_say = 2;
    uint64_t showings = world->fleet->showings;
    host_advance(caller.host, 0.021);
    ck_assert(world->tick == 1 && caller.heard == 3);
    ck_assert(caller.replies[1].id == 3 && caller.replies[1].showings == showings);
    ASSERT_NEAR(caller.replies[1].range, 3 - 0.23, 1e-6);
    ck_assert(caller.replies[2].id == 2 && caller.replies[2].showings == showings + 1);

    // After a stall it takes one step, not all that it missed.
    host_advance(caller.host, 4);
    ASSERT_NEAR(host_advance(caller.host, 4), 4.02, 1e-9);
    ck_assert_uint_eq(world->tick, 2);
    host_free(caller.host);
    trial_end(world);
}
