#include "cli/fuse_output.h"

#include "protocols/reading_log.h"

static void say(void *output, const char *line) {
    notify(&NOTIFY_STDERR, "%s", line);
    recorder_event(((FuseOutput *)output)->recorder, "note", "", line);
}

Notifier fuse_output_notifier(FuseOutput *output) {
    return (Notifier){say, output};
}

bool fuse_output_open(FuseOutput *output, const Arguments *arguments, const Scene *scene,
                      const RobotSpec *robot, Error *error) {
    RecorderSetup setup = read_record_options(arguments);
    setup.waits = true;
    if (setup.path && !(check_files_differ(arguments->operands[0], setup.path, error) &&
                        check_files_differ(arguments->operands[1], setup.path, error) &&
                        (output->recorder = recorder_open(&setup, scene, NOTIFY_STDERR, 0, error))))
        return false;
    output->track = recorder_add_robot(output->recorder, robot);
    output->layout = text_layout(robot, scene->frame);
    output->prints = !option_text(arguments, "json");
    trial_start(&output->trial, checks_for(&scene->checks, robot->name));
    if (output->prints)
        fused_log_write_header(stdout, &output->layout);
    return true;
}

void fuse_output_add(FuseOutput *output, double time, WrittenPose pose, const Result *result) {
    trial_add(&output->trial, result);
    recorder_advance(output->recorder, time);
    recorder_sample(output->recorder, output->track, result);
    if (output->prints)
        fused_log_write_row(stdout, &output->layout, pose, result);
}

bool fuse_output_close(FuseOutput *output, const Arguments *arguments, bool whole, Error *error) {
    if (!whole || output->trial.gap[0] || ferror(stdout))
        recorder_note_gap(output->recorder);
    if (!recorder_close(output->recorder) && whole)
        return FAIL(error, ERROR_INPUT, "the new recording could not be written whole");
    return whole && conclude_trial(arguments, &output->trial, "open loop", error);
}
