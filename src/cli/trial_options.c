#include "cli/trial_options.h"

#include "trial/verdict.h"

#include <sys/stat.h>

RecorderSetup read_record_options(const Arguments *arguments) {
    return (RecorderSetup){.path = option_text(arguments, "record"),
                           .overwrite = option_text(arguments, "overwrite"),
                           .origin = arguments->command->name};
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
