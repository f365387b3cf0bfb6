#include "cli/trial_options.h"
#include "record/mcap_repair.h"
#include "report/ros2.h"
#include "report/tables.h"

#include <errno.h>
#include <inttypes.h>
#include <signal.h>
#include <string.h>

static bool repair(const char *path, const char *out, bool overwrite, Error *error) {
    McapRepairCounts counts;
    if (!mcap_repair(path, out, overwrite, &NOTIFY_STDERR, &counts, error))
        return false;
    notify(&NOTIFY_STDERR, "wrote %s: %" PRIu64 " messages kept, %" PRIu64 " bytes skipped", out,
           counts.messages, counts.skipped_bytes);
    return true;
}

static Frame frame_of(const Recording *recording) {
    Error error;
    Scene *scene = recording_scene(recording, &error);
    Frame frame = scene ? scene->frame : FRAME_NED;
    if (!scene)
        notify(&NOTIFY_STDERR, "warning: the recording's scene is lost, so poses are in NED");
    scene_free(scene);
    return frame;
}

static bool write_table(const Arguments *arguments, Recording *recording, Error *error) {
    const char *out = option_text(arguments, "out");
    size_t robot = 0;
    double period = 0;
    if (!option_number(arguments, "period", 1e-3, 3600, &period, error) ||
        !recording_pick_robot(recording, option_text(arguments, "robot"), &robot, error))
        return false;
    FILE *file = out ? fopen(out, option_text(arguments, "overwrite") ? "we" : "wxe") : stdout;
    if (file)
        tables_write_aligned(recording, robot, frame_of(recording), period, file);
    bool failed = !file || ferror(file);
    if (file && out)
        failed |= fclose(file) != 0;
    return !failed || FAIL(error, ERROR_INPUT, "cannot write %s: %s%s", out ? out : "the output",
                           strerror(errno), errno == EEXIST ? "; give --overwrite" : "");
}

static bool run(const Arguments *arguments, Error *error) {
    const char *path = arguments->operands[0], *out = option_text(arguments, "out");
    bool ros2 = option_text(arguments, "ros2"), repairs = option_text(arguments, "repair");
    bool table = option_text(arguments, "table") || option_text(arguments, "period");
    bool overwrite = option_text(arguments, "overwrite");
    if (ros2 + repairs + table > 1)
        return FAIL(error, ERROR_INPUT, "give only one of --table, --ros2 and --repair");
    if (!table && option_text(arguments, "robot"))
        return FAIL(error, ERROR_INPUT, "--robot is for --table; the others hold every robot");
    if (!out && !table)
        return FAIL(error, ERROR_INPUT, "say where it goes, as in --out %s",
                    ros2 || repairs ? "new.mcap" : "FOLDER; or give --table");
    if (out && !check_files_differ(path, out, error))
        return false;
    signal(SIGXFSZ, SIG_IGN);
    if (repairs)
        return repair(path, out, overwrite, error);
    Recording *recording = recording_open(path, &NOTIFY_STDERR, error);
    bool done = recording &&
                (table  ? write_table(arguments, recording, error)
                 : ros2 ? ros2_export(recording, out, overwrite, error)
                        : tables_write_each(recording, frame_of(recording), out, overwrite, error));
    if (done && out)
        notify(&NOTIFY_STDERR, "wrote %s", out);
    recording_close(recording);
    return done;
}

const Command EXPORT_COMMAND = {
    "export",
    "RECORDING",
    1,
    1,
    "Writes a recording as CSV or a ROS 2 bag, or repairs it",
    {{"out", "PATH", "a folder for a CSV of each topic; with the options below, a file"},
     {"table", NULL, "one table, aligned in time; printed unless there is --out"},
     {"period", "SECONDS", "the table's rows come at this spacing, not one a sample"},
     {"robot", "NAME", "the table's robot, if the recording has several"},
     {"ros2", NULL, "an MCAP of standard ROS 2 messages, in ENU"},
     {"repair", NULL, "a whole, indexed copy of a cut or damaged file"},
     OVERWRITE_OPTION},
    run};
