#include "base/file.h"
#include "base/memory.h"
#include "cli/trial_options.h"
#include "report/page.h"

#include <signal.h>
#include <string.h>

static bool write_page(const Review *review, const char *path, Error *error) {
    char *text = NULL;
    size_t size = 0;
    FILE *page = memory_checked(open_memstream(&text, &size));
    page_write(page, review);
    fclose(page);
    signal(SIGXFSZ, SIG_IGN);
    bool written = file_replace(path, text, size, 0666, error);
    if (written)
        notify(&NOTIFY_STDERR, "wrote %s", path);
    free(text);
    return written;
}

// Another scene lends only its checks, since the readings are of the recorded world.
static bool take_checks(const char *path, Scene *scene, Error *error) {
    Scene *other = scene_load(path, error);
    if (other)
        scene->checks = other->checks;
    scene_free(other);
    return other != NULL;
}

// Unless one is asked for, it is the one that the checks are for. Any other then has no verdict.
static bool pick_robot(const char *name, Scene *scene, ReviewSetup *setup, Error *error) {
    const Recording *recording = setup->recording;
    for (size_t i = 0; !name && scene->checks.robot[0] && i < recording->robot_count; i++)
        if (checks_for(&scene->checks, recording->robots[i].spec.name)->any)
            name = recording->robots[i].spec.name;
    if (!name)
        scene->checks = *checks_for(&scene->checks, "");
    return recording_pick_robot(recording, name, &setup->robot, error);
}

static bool run(const Arguments *arguments, Error *error) {
    const char *out = option_text(arguments, "out"), *checks = option_text(arguments, "checks");
    if (out && path_is_recording(out))
        return FAIL(error, ERROR_INPUT, "%s is a recording; give --out a name like report.html",
                    out);
    ReviewSetup setup = {.recording = recording_open(arguments->operands[0], &NOTIFY_STDERR, error),
                         .truth = option_text(arguments, "truth")};
    const char *spare = option_text(arguments, "scene");
    Scene *scene = !setup.recording ? NULL
                   : spare          ? scene_load(spare, error)
                                    : recording_scene(setup.recording, error);
    setup.scene = scene;
    Review *review = memory_new(1, sizeof *review);
    bool done = scene && (!checks || take_checks(checks, scene, error)) &&
                option_number(arguments, "truth-offset", -1e10, 1e10, &setup.truth_offset, error) &&
                option_number(arguments, "from", 0, 1e9, &setup.from, error) &&
                option_number(arguments, "to", setup.from + 1e-3, 1e9, &setup.to, error) &&
                pick_robot(option_text(arguments, "robot"), scene, &setup, error) &&
                review_open(review, &setup, error) && (!out || write_page(review, out, error));
    if (done && !scene->checks.any)
        notify(&NOTIFY_STDERR, "the scene has no checks, so there is no verdict%s",
               out ? "" : "; --out report.html writes the page");
    if (done) {
        const char *track = strcmp(setup.recording->origin, "fuse") == 0 ? "open loop" : "ghost";
        done = conclude_trial(arguments, &review->trial, setup.truth ? "truth" : track, error);
    }
    review_close(review);
    free(review);
    scene_free(scene);
    recording_close(setup.recording);
    return done;
}

const Command REPORT_COMMAND = {
    "report",
    "RECORDING",
    1,
    1,
    "Judges a recording, and writes a page about it",
    {{"out", "FILE.html", "where the page goes"},
     {"robot", "NAME", "which robot, if the recording has several"},
     {"from", "SECONDS", "judges only from this time on the page's clock"},
     {"to", "SECONDS", "and only up to this one"},
     {"truth", "CSV", "judges this track (t, x, y, z) in place of the ghost's"},
     {"truth-offset", "SECONDS", "is added to its times, to bring them to the robot's clock"},
     {"checks", "SCENE", "uses this scene's checks in place of the recorded ones"},
     {"scene", "SCENE", "the scene that was used, if the recording has lost it or a mesh"},
     VERDICT_OPTION},
    run};
