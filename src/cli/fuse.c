#include "base/memory.h"
#include "bridge/logbook.h"
#include "bridge/status.h"
#include "cli/fuse_recording.h"
#include "cli/robot_options.h"
#include "cli/trial_options.h"
#include "record/recording.h"

static bool fuse_log(Logbook *log, Trial *trial, bool prints, Error *error) {
    if (!log->is_tlog)
        csv_flush_before_waiting(log->rows.csv, stdout);
    if (prints)
        fused_log_write_header(stdout, &log->layout);
    for (const Result *result; (result = logbook_next(log, error)) && !ferror(stdout);) {
        trial_add(trial, result);
        if (prints)
            fused_log_write_row(stdout, &log->layout, log->pose, result);
    }
    return error->kind == ERROR_NONE;
}

static bool run(const Arguments *arguments, Error *error) {
    if (path_is_recording(arguments->operands[1]))
        return fuse_recording(arguments, error);
    Scene *scene = scene_load(arguments->operands[0], error);
    RobotSpec robot;
    Rig *rig = scene ? read_robot_options(arguments, scene, &robot, error) : NULL;
    Logbook *log = memory_new(1, sizeof *log);
    Trial trial;
    trial_start(&trial, scene ? &scene->checks : NULL);
    bool done =
        rig &&
        logbook_open(log, arguments->operands[1], scene, rig, &robot, NOTIFY_STDERR, error) &&
        fuse_log(log, &trial, !option_text(arguments, "json"), error);
    fflush(stdout);
    if (done)
        status_summarise(synthesizer_totals(log->offline.synthesizer), &NOTIFY_STDERR);
    done = done && conclude_trial(arguments, &trial, "open loop", error);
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
     VERDICT_OPTION},
    run};
