// A world of a client library's own. It prints its address or else what is wrong, and serves until
// its input closes.
#include "cli/trial_options.h"
#include "host/serve.h"
#include "host/world_process.h"

#include <signal.h>
#include <stdio.h>
#include <unistd.h>

static bool run(const Arguments *arguments, Error *error) {
    signal(SIGINT, SIG_IGN); // that is for the controller, and a recording must end whole
    Scene *scene = NULL;
    World *world = open_stepped_world(arguments, &scene, error);
    WorldRecording recording = {read_record_options(arguments), STDIN_FILENO};
    recording.setup.waits = true;
    const char *path = recording.setup.path;
    bool fine = world && (!path || check_files_differ(arguments->operands[0], path, error));
    if (fine && path) { // so that a name that is taken is an error now, not a warning later
        Recorder *trial_run = recorder_open(&recording.setup, scene, (Notifier){0}, 0, error);
        fine = trial_run;
        recorder_discard(trial_run);
    }
    int listener = fine ? world_listener_open(error) : -1;
    if (listener >= 0) {
        char address[WORLD_ADDRESS_SIZE];
        world_listener_address(listener, address);
        puts(address);
        fflush(stdout);
    } else {
        printf("%s\n", error->text);
        error->text[0] = '\0';
    }
    Gpool__WorldStart start = GPOOL__WORLD_START__INIT;
    start.paused = true;
    bool served = listener >= 0 && serve_world(world, &start, listener, &recording, error);
    world_free(world);
    scene_free(scene);
    return served;
}

const Command LEND_COMMAND = {"lend", "SCENE", 1, 1, NULL, {STEPPING_OPTIONS, RECORD_OPTIONS}, run};
