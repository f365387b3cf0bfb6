#include "host/offline.h"

#include "base/memory.h"
#include "host/managers.h"
#include "net/sea_messages.h"
#include "world/conditions.h"
#include "world/fleet.h"

static bool answer_at_once(void *context, uint64_t id, const SenseRequest *request) {
    Offline *offline = context;
    SenseReply reply;
    managers_answer(offline->world, offline->ghost, request, &reply);
    const World *world = offline->world;
    const char *trouble =
        place_trouble(world->view, world->sea, offline->ghost->pose.position, world_time(world));
    tell_place_trouble(&offline->notifier, trouble ? trouble : "", offline->trouble);
    synthesizer_take_reply(offline->synthesizer, id, &reply, request->time);
    return true;
}

static void keep_result(void *context, const Result *result) {
    ((Offline *)context)->result = *result;
}

bool offline_open(Offline *offline, const Scene *scene, const RobotSpec *robot, double pose_timeout,
                  double guard, Notifier notifier, Error *error) {
    *offline = (Offline){.world = world_new(scene, &notifier, error), .notifier = notifier};
    if (!offline->world || !(offline->ghost = world_add_ghost(offline->world, robot, error)))
        return false;
    offline->synthesizer = memory_checked(
        synthesizer_new(robot, &(SynthesizerSetup){robot->fusion, INFINITY, pose_timeout, notifier,
                                                   answer_at_once, keep_result, offline, guard}));
    return true;
}

void offline_close(Offline *offline) {
    synthesizer_free(offline->synthesizer);
    world_free(offline->world);
}

void offline_advance(World *world, uint64_t tick) {
    const double longest_leap = 7200, longest_stumble = 1; // seconds
    double leap = ((double)tick - (double)world->tick) * world->step;
    if (world->fleet->count == 0 || leap > longest_leap || leap < -longest_stumble) {
        world_stop_managers(world);
        world_set_tick(world, tick);
    }
    if (world->fleet->count > 0 && tick >= world->tick)
        managers_advance(world, tick);
}

const Result *offline_fuse(Offline *offline, const Sample *sample) {
    double elapsed = lesser(stopwatch_read(&offline->watch, sample->time), 1e12);
    offline_advance(offline->world, (uint64_t)(elapsed / WORLD_STEP + 1e-6));
    synthesizer_submit(offline->synthesizer, sample, sample->time, (Recipient){0});
    return &offline->result;
}
