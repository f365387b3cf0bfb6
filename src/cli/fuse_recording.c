#include "cli/fuse_recording.h"

#include "base/text.h"
#include "cli/fuse_output.h"
#include "host/rerun.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

enum { AS_RECORDED = -1 };

typedef struct {
    Recording *recording, *scene_source;
    Scene *scene;
    Rerun rerun;
    FuseOutput output;
    int fusion; // a FusionMode, or AS_RECORDED
} Job;

static Scene *open_scene(Job *job, const char *path, Error *error) {
    if (!path_is_recording(path))
        return scene_load(path, error);
    if (strcmp(path, job->recording->path) == 0)
        return recording_scene(job->recording, error);
    job->scene_source = recording_open(path, &(Notifier){0}, error);
    return job->scene_source ? recording_scene(job->scene_source, error) : NULL;
}

// The recorded mode may have come from a flag, so a scene's counts only where it was changed.
static int mode_of_scene(const Job *job, const char *name) {
    Error ignored;
    Scene *before = recording_scene(job->recording, &ignored);
    const RobotSpec *was = before ? scene_pick_robot(before, name, &ignored) : NULL;
    const RobotSpec *is = scene_pick_robot(job->scene, name, &ignored);
    int mode = was && is && was->fusion != is->fusion ? (int)is->fusion : AS_RECORDED;
    scene_free(before);
    return mode;
}

static bool prepare(const Arguments *arguments, Job *job, Error *error) {
    static const char *const live_only[] = {"rig", "pose-timeout", "guard", "localize"};
    for (size_t i = 0; i < sizeof live_only / sizeof *live_only; i++)
        if (option_text(arguments, live_only[i]))
            return FAIL(error, ERROR_INPUT,
                        "a recording holds its poses and its guard already; leave out --%s",
                        live_only[i]);
    Recording *recording = job->recording =
        recording_open(arguments->operands[1], &NOTIFY_STDERR, error);
    RerunSetup setup = {.recording = recording, .notifier = fuse_output_notifier(&job->output)};
    if (!recording ||
        !(setup.scene = job->scene = open_scene(job, arguments->operands[0], error)) ||
        !recording_pick_robot(recording, option_text(arguments, "robot"), &setup.robot, error))
        return false;
    setup.as_recorded =
        option_text(arguments, "with-edits") ||
        (recording->scene_text && strcmp(recording->scene_text, job->scene->text) == 0);
    job->fusion = mode_of_scene(job, recording->robots[setup.robot].spec.name);
    return option_choice(arguments, "fusion", FUSION_MODE_NAMES, &job->fusion, error) &&
           rerun_open(&job->rerun, &setup, error) &&
           fuse_output_open(&job->output, arguments, job->scene,
                            &recording->robots[setup.robot].spec, error);
}

// Returns how many of the readings that the robot got fused have changed.
static size_t fuse_again(Job *job, Result *result) {
    const Result before = *result;
    // A sensor that the robot lacks stays virtual.
    if (job->fusion != AS_RECORDED && result->fusion == job->output.layout.robot->fusion)
        result->fusion = (FusionMode)job->fusion;
    rerun_fuse(&job->rerun, result);
    size_t changed = 0;
    for (size_t i = 0; before.stale == STALE_NOT && i < before.count; i++) {
        double was = before.readings[i].fused.range, is = result->readings[i].fused.range;
        changed += was != is && !(isnan(was) && isnan(is));
    }
    return changed;
}

// What is as true of the new run as of the old goes into its recording.
static void carry_over(const Job *job, const Record *record) {
    Recorder *recorder = job->output.recorder;
    recorder_advance(recorder, record->time);
    if (record->kind == RECORD_EVENT && strcmp(record->event->kind, "mark") == 0)
        recorder_message(recorder, record->topic, record->message);
    if (record->kind == RECORD_WITNESS && job->rerun.setup.as_recorded)
        recorder_witness(recorder, record->witness);
}

static void fuse_all(Job *job) {
    static const WrittenPose nowhere = {{NAN, NAN, NAN}, {NAN, NAN, NAN}};
    uint64_t changed = 0;
    bool left_out = false;
    recorder_note_step(job->output.recorder, job->recording->step);
    for (Record record; !ferror(stdout) && recording_next(job->recording, &record);) {
        Result *result = rerun_take(&job->rerun, &record);
        left_out |= record.kind == RECORD_WITNESS && !job->rerun.setup.as_recorded &&
                    record.witness->n_edits + record.witness->n_company > 0;
        carry_over(job, &record);
        if (!result)
            continue;
        changed += fuse_again(job, result);
        fuse_output_add(
            &job->output, record.time,
            result->placed ? frame_write_pose(job->scene->frame, result->pose) : nowhere, result);
    }
    fflush(stdout);
    if (left_out)
        notify(&NOTIFY_STDERR, "the recorded edits and other robots are left out of this other "
                               "scene; --with-edits keeps them");
    notify(&NOTIFY_STDERR,
           "open loop: the robot keeps to its recorded track, whatever it would have sensed; "
           "%" PRIu64 " of %" PRIu64 " readings differ from those that it got",
           changed, job->output.trial.readings);
    if (job->recording->gap)
        trial_note_gap(&job->output.trial, job->recording->gap);
}

bool fuse_recording(const Arguments *arguments, Error *error) {
    Job job = {0};
    bool done = prepare(arguments, &job, error);
    if (done)
        fuse_all(&job);
    done = fuse_output_close(&job.output, arguments, done, error);
    rerun_close(&job.rerun);
    scene_free(job.scene);
    recording_close(job.scene_source);
    recording_close(job.recording);
    return done;
}
