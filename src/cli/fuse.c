#include "bridge/status.h"
#include "cli/robot_options.h"
#include "host/offline.h"
#include "protocols/reading_log.h"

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

static bool run(const Arguments *arguments, Error *error) {
    Scene *scene = scene_load(arguments->operands[0], error);
    RobotSpec robot;
    double pose_timeout = 0;
    ReadingLog log = {0};
    Offline offline = {0};
    bool done = scene && read_robot_options(arguments, scene, &robot, &pose_timeout, error) &&
                reading_log_open(&log, arguments->operands[1], text_layout(&robot, scene->frame),
                                 robot.fusion == FUSION_VIRTUAL, error) &&
                offline_open(&offline, scene, &robot, pose_timeout, NOTIFY_STDERR, error) &&
                fuse_rows(&offline, &log, error);
    fflush(stdout);
    if (done)
        status_summarise(synthesizer_totals(offline.synthesizer), &NOTIFY_STDERR);
    offline_close(&offline);
    reading_log_close(&log);
    scene_free(scene);
    return done;
}

const Command FUSE_COMMAND = {
    "fuse", "SCENE LOG", 2, 2, "Fuses a log after the fact, and prints CSV", {ROBOT_OPTIONS}, run};
