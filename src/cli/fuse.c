#include "base/memory.h"
#include "bridge/logbook.h"
#include "bridge/status.h"
#include "cli/robot_options.h"

static bool fuse_log(Logbook *log, Error *error) {
    if (!log->is_tlog)
        csv_flush_before_waiting(log->rows.csv, stdout);
    fused_log_write_header(stdout, &log->layout);
    for (const Result *result; (result = logbook_next(log, error)) && !ferror(stdout);)
        fused_log_write_row(stdout, &log->layout, log->pose, result);
    return error->kind == ERROR_NONE;
}

static bool run(const Arguments *arguments, Error *error) {
    Scene *scene = scene_load(arguments->operands[0], error);
    RobotSpec robot;
    Rig *rig = scene ? read_robot_options(arguments, scene, &robot, error) : NULL;
    Logbook *log = memory_new(1, sizeof *log);
    bool done =
        rig &&
        logbook_open(log, arguments->operands[1], scene, rig, &robot, NOTIFY_STDERR, error) &&
        fuse_log(log, error);
    fflush(stdout);
    if (done)
        status_summarise(synthesizer_totals(log->offline.synthesizer), &NOTIFY_STDERR);
    logbook_close(log);
    free(log);
    free(rig);
    scene_free(scene);
    return done;
}

const Command FUSE_COMMAND = {
    "fuse",          "SCENE LOG", 2, 2, "Fuses a CSV or a .tlog after the fact, and prints CSV",
    {ROBOT_OPTIONS}, run};
