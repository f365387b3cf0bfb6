#include "host/offline.h"

#include "base/memory.h"
#include "host/managers.h"

static bool answer_at_once(void *context, uint64_t id, const SenseRequest *request) {
    Offline *offline = context;
    SenseReply reply;
    managers_answer(offline->world, offline->ghost, request, &reply);
    synthesizer_take_reply(offline->synthesizer, id, &reply, request->time);
    return true;
}

static void keep_result(void *context, const Result *result) {
    ((Offline *)context)->result = *result;
}

bool offline_open(Offline *offline, const Scene *scene, const RobotSpec *robot, double pose_timeout,
                  double guard, Notifier notifier, Error *error) {
    *offline = (Offline){.world = world_new(scene, &notifier, error)};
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

const Result *offline_fuse(Offline *offline, const Sample *sample) {
    double elapsed = lesser(stopwatch_read(&offline->watch, sample->time), 1e12);
    world_set_tick(offline->world, (uint64_t)(elapsed / WORLD_STEP + 1e-6));
    synthesizer_submit(offline->synthesizer, sample, sample->time, (Recipient){0});
    return &offline->result;
}
