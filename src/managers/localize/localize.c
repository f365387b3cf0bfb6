// Corrects a ghost's poses from what its robot really heard of the pool's walls.
#include "base/memory.h"
#include "localize/localizer.h"
#include "managers/manager.h"

struct Locating {
    uint32_t placing;
    Localizer localizer;
};

static Localizer *localizer_for(Ghost *ghost, const Prior *prior) {
    bool fresh = !ghost->locating || ghost->locating->placing != prior->placing;
    if (!ghost->locating)
        ghost->locating = memory_new(1, sizeof *ghost->locating);
    if (fresh)
        localizer_start(&ghost->locating->localizer, ghost->pool,
                        (LocalizerStart){prior->correction, prior->uncertainty, prior->compass});
    ghost->locating->placing = prior->placing;
    return &ghost->locating->localizer;
}

// A wild prior must not send a ray from beyond the world's reach.
static void take_if_sane(Pose *pose, Pose corrected, Whereabouts *where) {
    if (pose_is_sane(corrected))
        *pose = corrected;
    else
        where->lost = true;
}

static void correct(Ghost *ghost, SenseRequest *request, SenseReply *reply) {
    reply->localized = ghost->spec.localize == LOCALIZE_WALLS;
    Whereabouts *where = &reply->where;
    *where = (Whereabouts){.pose = request->pose};
    if (!reply->localized)
        return;
    Localizer *localizer = localizer_for(ghost, &request->prior);
    Observation observations[MOST_READINGS];
    for (size_t i = 0; i < request->beam_count; i++)
        observations[i] = observation_of_beam(
            request->time, &ghost->spec.sensors[request->beams[i].sensor], &request->beams[i]);
    Fix fix = localizer_update(localizer,
                               (Report){request->time, request->pose, !request->prior.no_position},
                               observations, request->beam_count);
    *where = (Whereabouts){request->pose,
                           fix.correction,
                           fix.uncertainty,
                           localizer_doubt_of_walls(localizer),
                           fix.lost != LOST_NOT,
                           fix.rotation_unobservable,
                           fix.jumped};
    for (SenseBeam *beam = request->beams; beam < request->beams + request->beam_count; beam++)
        take_if_sane(&beam->pose, localizer_place(localizer, beam->pose, request->time - beam->age),
                     where);
    Pose soon = {vec_add(request->pose.position, request->velocity), request->pose.attitude};
    request->velocity =
        vec_sub(localizer_place(localizer, soon, request->time + 1).position, fix.pose.position);
    take_if_sane(&where->pose, fix.pose, where);
    request->pose = where->pose;
    for (size_t i = 0; i < request->beam_count; i++)
        reply->cast[i] = request->beams[i].pose;
    request->jumped |= fix.jumped;
}

const Manager LOCALIZE_MANAGER = {.correct = correct};
