#include "bridge/logbook.h"

#include "bridge/rigging.h"

#include <string.h>
#include <strings.h>

bool logbook_open(Logbook *log, const char *path, const Scene *scene, const Rig *rig,
                  const RobotSpec *robot, Notifier notifier, Error *error) {
    const char *ending = strrchr(path, '.');
    *log = (Logbook){.is_tlog = ending && strcasecmp(ending, ".tlog") == 0,
                     .layout = text_layout(robot, scene->frame),
                     .moves =
                         rig->has_start || rig->has_alignment || rig->has_pool || rig->no_position,
                     .frame = POSE_IDENTITY};
    if ((!log->is_tlog && !reading_log_open(&log->rows, path, log->layout,
                                            robot->fusion == FUSION_VIRTUAL, error)) ||
        !offline_open(&log->offline, scene, robot, rig->pose_timeout, rig->guard, notifier, error))
        return false;
    log->placing = rig_tracker_setup(rig, log->offline.synthesizer, notifier, rig->pose_timeout);
    synthesizer_describe_poses(log->offline.synthesizer, log->placing.compass, rig->no_position);
    return !log->is_tlog || telemetry_open(&log->telemetry, path, rig, scene, log->placing, error);
}

void logbook_close(Logbook *log) {
    telemetry_close(&log->telemetry);
    reading_log_close(&log->rows);
    offline_close(&log->offline);
}

static void place_row(Logbook *log, Sample *sample) {
    if (log->placing.no_position)
        sample->pose.position.x = sample->pose.position.y = 0;
    if (!sample->has_pose || !pose_is_sane(sample->pose))
        return;
    if (!log->placed)
        log->frame = tracker_first_frame(&log->placing, sample->pose);
    log->placed = true;
    if (log->moves)
        sample->pose = pose_compose(log->frame, sample->pose);
}

static bool read_sample(Logbook *log, Sample *sample, Error *error) {
    if (!log->is_tlog) {
        if (reading_log_next(&log->rows, sample, error) != CSV_ROW)
            return false;
        place_row(log, sample);
        return true;
    }
    bool read = telemetry_next(&log->telemetry, sample);
    log->frame = log->telemetry.tracker.frame;
    log->placed = log->telemetry.tracker.state == TRACKER_PLACED;
    if (!read)
        telemetry_conclude(&log->telemetry, error);
    return read;
}

const Result *logbook_next(Logbook *log, Error *error) {
    static const WrittenPose nowhere = {{NAN, NAN, NAN}, {NAN, NAN, NAN}};
    Sample sample;
    error->kind = ERROR_NONE;
    if (!read_sample(log, &sample, error))
        return NULL;
    const Result *result = offline_fuse(&log->offline, &sample);
    // A pose that was given is written as it was, not as an equal one with other angles.
    bool as_given = sample.has_pose && !log->moves && !log->layout.robot->localize;
    log->pose = result->placed && !as_given ? frame_write_pose(log->layout.frame, result->pose)
                : log->is_tlog              ? nowhere
                                            : text_cells_pose(log->rows.cells);
    return result;
}
