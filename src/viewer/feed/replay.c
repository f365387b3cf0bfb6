// A recording, shown as if it were live.
#include "base/memory.h"
#include "base/text.h"
#include "net/messages.h"
#include "record/digest.h"
#include "trial/standing.h"
#include "viewer/feed/darkroom.h"
#include "viewer/feed/replay_traffic.h"

#include <stdio.h>
#include <string.h>

// A seek plays this many seconds unseen, to fill the plots and a sonar's picture.
static const double RUN_UP = 20;

typedef struct {
    Trial trial;
    Gauge gauge;
} Follower;

typedef struct {
    Feed feed;
    Recording *recording;
    Playback playback;
    Skim skim;
    Darkroom darkroom;
    Follower *followers;       // by the recording's robots
    double tick_time, tick_at; // the world's clock, and the position at which it read that
    bool told_of_edit;
} Replay;

// A robot's `listed` says which of the recording's it is, from 1.
static Activity *robot_of(Replay *replay, size_t index) {
    const RecordedRobot *recorded = &replay->recording->robots[index];
    Activity *robot = replica_admit_robot(&replay->feed.replica, recorded->spec.name, index);
    if (robot && robot->listed != index + 1) {
        activity_describe(robot, &recorded->spec);
        robot->listed = index + 1;
    }
    return robot;
}

static void take_sample(Replay *replay, const Record *record) {
    const Result *result = record->result;
    Follower *follower = &replay->followers[record->robot];
    Activity *robot = robot_of(replay, record->robot);
    if (!robot)
        return;
    uint64_t collisions = follower->trial.collisions;
    trial_add(&follower->trial, result);
    gauge_read(&follower->gauge, &robot->health, record->time);
    gauge_add(&follower->gauge, result);
    robot->departed = false;
    activity_take(robot, result, record->time);
    if (result->stale == STALE_NOT) {
        double step = replay->recording->step;
        replay->tick_time = (double)result->tick * (step > 0 ? step : WORLD_STEP);
        replay->tick_at = record->time;
    }
    if (follower->trial.collisions > collisions)
        replica_note_event(&replay->feed.replica, record->time, record->time, "collision",
                           robot->spec.name, "");
}

static void take_event(Replay *replay, const Record *record) {
    const Gpool__Record__Event *event = record->event;
    Activity *robot = replica_find_robot(&replay->feed.replica, event->subject, 0);
    if (robot && strcmp(event->kind, "left") == 0)
        robot->departed = true;
    if (strcmp(event->kind, "collision") != 0 && strcmp(event->kind, "note") != 0)
        replica_note_event(&replay->feed.replica, record->time, record->time, event->kind,
                           event->subject, event->text);
}

static void take_company(Replay *replay, const Gpool__Witness *witness) {
    Replica *replica = &replay->feed.replica;
    for (size_t i = 0; i < replica->robot_count; i++)
        replica->robots[i]->departed |= !replica->robots[i]->described;
    for (size_t i = 0; i < witness->n_company; i++) {
        const Gpool__Ghost *ghost = witness->company[i];
        Activity *robot = replica_admit_robot(replica, ghost->name, i + 1);
        Pose pose;
        if (!robot || robot->described || !read_pose_message(ghost->pose, &pose))
            continue;
        robot->spec.radius = ghost->radius > 0 ? lesser(ghost->radius, 1000) : 0.3;
        robot->departed = false;
        activity_place(robot, pose, false, false);
    }
}

// Nothing opens under that folder, so an edit gets only the files that the recording holds.
static void take_edits(Replay *replay, const Record *record) {
    Mirror *mirror = &replay->feed.mirror;
    Error error;
    if (!record->witness->has_edits ||
        (record->kind == RECORD_EDITS &&
         record->witness->revision == mirror->world->view->revision) ||
        mirror_take_edits(mirror, record->witness, "/dev/null", &error) || replay->told_of_edit)
        return;
    replay->told_of_edit = true;
    notify(&replay->feed.notifier, "warning: a recorded edit cannot be shown: %s", error.text);
}

static bool advance(Feed *feed, double clock, Error *error) {
    (void)error;
    Replay *replay = (Replay *)feed;
    Playback *playback = &replay->playback;
    double wake_at = INFINITY, length = playback_length(playback);
    for (const Record *record; (record = playback_next(playback, clock, &wake_at));) {
        replay_traffic_take(feed, record);
        darkroom_take(&replay->darkroom, record);
        if (record->kind == RECORD_SAMPLE)
            take_sample(replay, record);
        if (record->kind == RECORD_EVENT)
            take_event(replay, record);
        if (record->kind == RECORD_WITNESS)
            take_company(replay, record->witness);
        if (record->kind == RECORD_WITNESS || record->kind == RECORD_EDITS)
            take_edits(replay, record);
    }
    if (playback_position(playback, clock) >= length && !playback->paused)
        playback_pause(playback, true, clock);
    feed->now = lesser(playback_position(playback, clock), length);
    feed->world_time = replay->recording->robot_count > 0
                           ? replay->tick_time + clamp(feed->now - replay->tick_at, 0, 1)
                           : feed->now;
    replay_traffic_settle(feed);
    darkroom_work(&replay->darkroom, feed, clock);
    for (size_t i = 0; i < feed->replica.robot_count; i++) {
        Activity *robot = feed->replica.robots[i];
        if (!robot->described)
            continue;
        robot->standing = trial_standing(&replay->followers[robot->listed - 1].trial);
        gauge_read(&replay->followers[robot->listed - 1].gauge, &robot->health, feed->now);
    }
    return true;
}

static void seek(Feed *feed, double position, double clock) {
    Replay *replay = (Replay *)feed;
    const Skim *skim = &replay->skim;
    position = clamp(position, 0, playback_length(&replay->playback));
    size_t stop = (size_t)(greater(position - RUN_UP, 0) / skim->stride);
    double from = (double)stop * skim->stride;
    Error error;
    darkroom_clear(&replay->darkroom);
    showcase_choose(&feed->showcase, "", "");
    replica_clear(&feed->replica);
    mirror_take_edits(&feed->mirror, NULL, NULL, &error);
    replay_traffic_start(feed, replay->recording, skim, stop);
    for (size_t i = 0; i < skim->track_count; i++) {
        const SkimmedTrack *track = &skim->tracks[i];
        replay->followers[i] = (Follower){track->trials[stop], {.since = from}};
        if (replay->recording->gap)
            trial_note_gap(&replay->followers[i].trial, replay->recording->gap);
        Activity *robot = track->count && track->steps[0].time < from ? robot_of(replay, i) : NULL;
        if (robot) {
            skim_lay_trail(track, from, robot);
            robot->departed = true; // until it is heard from
        }
    }
    replay->tick_time = replay->tick_at = 0;
    playback_seek(&replay->playback, from, clock);
    playback_hurry(&replay->playback, position, clock);
}

static void close_replay(Feed *feed) {
    Replay *replay = (Replay *)feed;
    skim_clear(&replay->skim);
    darkroom_clear(&replay->darkroom);
    showcase_choose(&feed->showcase, "", "");
    mirror_clear(&feed->mirror);
    replica_clear(&feed->replica);
    recording_close(replay->recording);
    free(replay->followers);
    free(replay);
}

Feed *replay_open(const Options *options, Notifier notifier, double clock, Error *error) {
    Replay *replay = memory_new(1, sizeof *replay);
    Feed *feed = &replay->feed;
    Recording *recording = replay->recording = recording_open(options->file, &notifier, error);
    Scene *scene = recording ? recording_scene(recording, error) : NULL;
    if (!scene || !mirror_load(&feed->mirror, scene, &NOTIFY_STDERR, error)) {
        close_replay(feed);
        return NULL;
    }
    playback_start(&replay->playback, recording, 1, clock);
    replay->skim = skim_take(recording, scene, playback_length(&replay->playback));
    replay->followers = memory_new(recording->robot_count, sizeof(Follower));
    feed->notifier = notifier;
    feed->current = feed->may_save = true;
    feed->playback = &replay->playback;
    feed->landmark_count = replay->skim.landmark_count;
    feed->landmarks = replay->skim.landmarks;
    feed->advance = advance;
    feed->seek = seek;
    feed->close = close_replay;
    snprintf(feed->origin, sizeof feed->origin, "recorded %s", recording->utc);
    text_make_printable(feed->origin);
    playback_pause(feed->playback, true, clock);
    seek(feed, !isnan(options->at) ? options->at : options->screenshot ? INFINITY : 0, clock);
    return feed;
}
