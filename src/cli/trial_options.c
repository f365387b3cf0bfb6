#include "cli/trial_options.h"

#include "scene/setting.h"
#include "trial/verdict.h"

#include <sys/stat.h>

RecorderSetup read_record_options(const Arguments *arguments) {
    return (RecorderSetup){.path = option_text(arguments, "record"),
                           .overwrite = option_text(arguments, "overwrite"),
                           .origin = arguments->command->name};
}

World *open_stepped_world(const Arguments *arguments, Scene **scene, Error *error) {
    const double shortest = 1e-5, longest = 10;
    double step = WORLD_STEP;
    if (!option_seconds(arguments, "step", longest, &step, error))
        return NULL;
    if (step < shortest) {
        error_set(error, ERROR_INPUT, "--step is too short; give at least %g seconds", shortest);
        return NULL;
    }
    *scene = scene_load_with(arguments->operands[0], arguments->operands + 1, arguments->count - 1,
                             error);
    World *world = *scene && option_whole(arguments, "seed", &(*scene)->seed, error)
                       ? world_new(*scene, &NOTIFY_STDERR, error)
                       : NULL;
    if (world)
        world->step = step;
    return world;
}

bool conclude_trial(const Arguments *arguments, const Trial *trial, const char *track,
                    Error *error) {
    Verdict verdict = verdict_of(trial);
    verdict_tell(&verdict, &NOTIFY_STDERR);
    if (option_text(arguments, "json"))
        verdict_write_json(stdout, trial, track);
    if (verdict.outcome == OUTCOME_NONE || verdict.outcome == OUTCOME_PASS)
        return true;
    *error = (Error){.kind = ERROR_TRIAL};
    return false;
}

bool check_files_differ(const char *input, const char *output, Error *error) {
    struct stat a, b;
    return stat(input, &a) != 0 || stat(output, &b) != 0 || a.st_dev != b.st_dev ||
           a.st_ino != b.st_ino ||
           FAIL(error, ERROR_INPUT, "%s is what is being read; choose another name", output);
}
