#include "base/memory.h"
#include "bridge/logbook.h"
#include "bridge/status.h"
#include "cli/fuse_output.h"
#include "cli/fuse_recording.h"
#include "cli/robot_options.h"
#include "record/recording.h"

static bool fuse_log(Logbook *log, FuseOutput *output, Error *error) {
    if (!log->is_tlog)
        csv_flush_before_waiting(log->rows.csv, stdout);
    Stopwatch watch = {0};
    for (const Result *result; (result = logbook_next(log, error)) && !ferror(stdout);)
        fuse_output_add(output, stopwatch_read(&watch, result->time), log->pose, result);
    return error->kind == ERROR_NONE;
}

static bool run(const Arguments *arguments, Error *error) {
    if (path_is_recording(arguments->operands[1]))
        return fuse_recording(arguments, error);
    Scene *scene = scene_load(arguments->operands[0], error);
    RobotSpec robot;
    Rig *rig = scene ? read_robot_options(arguments, scene, &robot, error) : NULL;
    Logbook *log = memory_new(1, sizeof *log);
    FuseOutput output = {0};
    bool done = rig &&
                logbook_open(log, arguments->operands[1], scene, rig, &robot,
                             fuse_output_notifier(&output), error) &&
                fuse_output_open(&output, arguments, scene, &robot, error) &&
                fuse_log(log, &output, error);
    fflush(stdout);
    if (done)
        status_summarise(synthesizer_totals(log->offline.synthesizer), &NOTIFY_STDERR);
    done = fuse_output_close(&output, arguments, done, error);
    logbook_close(log);
    free(log);
    free(rig);
    scene_free(scene);
    return done;
}

const Command FUSE_COMMAND = {
    "fuse",
    "SCENE LOG",
    2,
    2,
    "Fuses a CSV, a .tlog or a recording after the fact, and prints CSV",
    {ROBOT_OPTIONS,
     {"with-edits", NULL, "keeps a recording's edits and other robots in another scene"},
     RECORD_OPTIONS,
     VERDICT_OPTION},
    run};
