#include "bridge/rigging.h"
#include "bridge/status.h"
#include "bridge/telemetry.h"
#include "cli/robot_options.h"
#include "host/offline.h"
#include "protocols/reading_log.h"

#include <stdlib.h>
#include <strings.h>

static bool fuse_rows(Offline *offline, ReadingLog *log, Error *error) {
    csv_flush_before_waiting(log->csv, stdout);
    fused_log_write_header(stdout, &log->layout);
    Sample sample;
    CsvStatus status;
    while ((status = reading_log_next(log, &sample, error)) == CSV_ROW && !ferror(stdout)) {
        const Result *result = offline_fuse(offline, &sample);
        // A pose that was given is written as it was, not as an equal one with other angles.
        WrittenPose pose = result->placed && !sample.has_pose
                               ? frame_write_pose(log->layout.frame, result->pose)
                               : text_cells_pose(log->cells);
        fused_log_write_row(stdout, &log->layout, pose, result);
    }
    return status != CSV_FAILED;
}

static bool open_offline(Offline *offline, const Scene *scene, const Rig *rig,
                         const RobotSpec *robot, Error *error) {
    return offline_open(offline, scene, robot, rig->pose_timeout, NOTIFY_STDERR, error);
}

static bool fuse_csv(Offline *offline, const char *path, const Scene *scene, const Rig *rig,
                     const RobotSpec *robot, Error *error) {
    if (rig->has_start)
        return FAIL(error, ERROR_INPUT,
                    "a CSV's poses are in the scene's frame already; leave out the rig, whose "
                    "'start' is for a .tlog");
    ReadingLog log = {0};
    bool done = reading_log_open(&log, path, text_layout(robot, scene->frame),
                                 robot->fusion == FUSION_VIRTUAL, error) &&
                open_offline(offline, scene, rig, robot, error) && fuse_rows(offline, &log, error);
    reading_log_close(&log);
    return done;
}

static bool fuse_tlog(Offline *offline, const char *path, const Scene *scene, const Rig *rig,
                      const RobotSpec *robot, Error *error) {
    static const WrittenPose nowhere = {{NAN, NAN, NAN}, {NAN, NAN, NAN}};
    Telemetry log = {0};
    TextLayout layout = text_layout(robot, scene->frame);
    bool opened =
        open_offline(offline, scene, rig, robot, error) &&
        telemetry_open(
            &log, path, rig, scene,
            rig_tracker_setup(rig, offline->synthesizer, NOTIFY_STDERR, rig->pose_timeout), error);
    if (opened)
        fused_log_write_header(stdout, &layout);
    Sample sample;
    while (opened && !ferror(stdout) && telemetry_next(&log, &sample)) {
        const Result *result = offline_fuse(offline, &sample);
        fused_log_write_row(stdout, &layout,
                            result->placed ? frame_write_pose(scene->frame, result->pose) : nowhere,
                            result);
    }
    bool done = opened && telemetry_conclude(&log, error);
    telemetry_close(&log);
    return done;
}

static bool run(const Arguments *arguments, Error *error) {
    const char *path = arguments->operands[1], *ending = strrchr(path, '.');
    bool is_tlog = ending && strcasecmp(ending, ".tlog") == 0;
    Scene *scene = scene_load(arguments->operands[0], error);
    RobotSpec robot;
    Rig *rig = scene ? read_robot_options(arguments, scene, &robot, error) : NULL;
    Offline offline = {0};
    bool done = rig && (is_tlog ? fuse_tlog : fuse_csv)(&offline, path, scene, rig, &robot, error);
    fflush(stdout);
    if (done)
        status_summarise(synthesizer_totals(offline.synthesizer), &NOTIFY_STDERR);
    offline_close(&offline);
    free(rig);
    scene_free(scene);
    return done;
}

const Command FUSE_COMMAND = {
    "fuse",          "SCENE LOG", 2, 2, "Fuses a CSV or a .tlog after the fact, and prints CSV",
    {ROBOT_OPTIONS}, run};
