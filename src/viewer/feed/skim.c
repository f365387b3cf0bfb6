#include "viewer/feed/skim.h"

#include "base/memory.h"
#include "record/replica_traffic.h"

#include <string.h>

enum { MOST_KEPT_TRIALS = 20000, MOST_FOOTSTEPS = 4000000, LANDMARKS_ACROSS = 1000 };

static void add_landmark(Skim *skim, double time, MomentKind kind, double *last) {
    if (time < last[kind] + skim->stride * (double)skim->stop_count / LANDMARKS_ACROSS)
        return;
    last[kind] = time;
    skim->landmarks = memory_reserve(skim->landmarks, &skim->landmark_capacity,
                                     skim->landmark_count + 1, sizeof(Landmark));
    skim->landmarks[skim->landmark_count++] = (Landmark){time, kind};
}

static void add_footstep(SkimmedTrack *track, const Record *record, size_t most) {
    const Result *result = record->result;
    Footstep *last = track->count ? &track->steps[track->count - 1] : NULL;
    if (!result->placed || track->count == most)
        return;
    if (last && vec_distance(last->point.position, result->pose.position) < TRAIL_STEP) {
        last->point.contact |= result->contact;
        return;
    }
    track->steps =
        memory_reserve(track->steps, &track->capacity, track->count + 1, sizeof(Footstep));
    track->steps[track->count++] =
        (Footstep){record->time, {result->pose.position, result->jumped, result->contact}};
}

Skim skim_take(Recording *recording, const Scene *scene, double length) {
    size_t robots = recording->robot_count, reached = 0;
    Skim skim = {.stride = greater(1, length * greater(10, (double)robots) / MOST_KEPT_TRIALS),
                 .track_count = robots,
                 .tracks = memory_new(robots, sizeof(SkimmedTrack))};
    skim.stop_count = (size_t)(length / skim.stride) + 1;
    skim.tallies = memory_new(skim.stop_count, sizeof(PostTally));
    PostTally tally = {0};
    Trial *trials = memory_new(robots, sizeof *trials);
    bool *warned = memory_new(robots, sizeof *warned);
    for (size_t i = 0; i < robots; i++) {
        trial_start(&trials[i], checks_for(&scene->checks, recording->robots[i].spec.name));
        skim.tracks[i].trials = memory_new(skim.stop_count, sizeof(Trial));
    }
    double last[] = {-INFINITY, -INFINITY, -INFINITY, -INFINITY};
    recording_seek(recording, 0);
    for (bool more = true; more;) {
        Record record;
        more = recording_next(recording, &record);
        for (; reached < skim.stop_count && (!more || record.time >= (double)reached * skim.stride);
             reached++) {
            skim.tallies[reached] = tally;
            for (size_t i = 0; i < robots; i++)
                skim.tracks[i].trials[reached] = trials[i];
        }
        if (more && record.message->descriptor == &gpool__fate__descriptor)
            post_tally_add(&tally, (const Gpool__Fate *)record.message);
        if (more && record.kind == RECORD_SAMPLE) {
            Trial *trial = &trials[record.robot];
            uint64_t collisions = trial->collisions;
            trial_add(trial, record.result);
            add_footstep(&skim.tracks[record.robot], &record, MOST_FOOTSTEPS / (robots + 1));
            if (trial->collisions > collisions)
                add_landmark(&skim, record.time, MOMENT_COLLISION, last);
            if (record.result->wall_warning && !warned[record.robot])
                add_landmark(&skim, record.time, MOMENT_WALL, last);
            warned[record.robot] = record.result->wall_warning;
        } else if (more && record.kind == RECORD_EVENT && strcmp(record.event->kind, "mark") == 0) {
            add_landmark(&skim, record.time, MOMENT_MARK, last);
        } else if (more && record.kind == RECORD_WITNESS && record.witness->latest) {
            add_landmark(&skim, record.time, MOMENT_EDIT, last);
        }
    }
    free(warned);
    free(trials);
    return skim;
}

void skim_clear(Skim *skim) {
    for (size_t i = 0; i < skim->track_count; i++) {
        free(skim->tracks[i].steps);
        free(skim->tracks[i].trials);
    }
    free(skim->tracks);
    free(skim->tallies);
    free(skim->landmarks);
}

void skim_lay_trail(const SkimmedTrack *track, double time, Activity *robot) {
    size_t end = 0;
    while (end < track->count && track->steps[end].time < time)
        end++;
    for (size_t i = end > TRAIL_KEPT ? end - TRAIL_KEPT : 0; i < end; i++) {
        const TrailPoint *point = &track->steps[i].point;
        activity_place(robot, (Pose){point->position, {.w = 1}}, point->jumped, point->contact);
    }
}
