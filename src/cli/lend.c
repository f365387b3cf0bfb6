// A world of a client library's own. It prints its address or else what is wrong, and serves until
// its input closes.
#include "cli/trial_options.h"
#include "host/serve.h"
#include "host/world_process.h"

#include <signal.h>
#include <stdio.h>
#include <sys/epoll.h>
#include <sys/signalfd.h>
#include <unistd.h>

// Readable once the input closes or SIGTERM comes, so that a recording ends whole either way.
static int watch_for_the_end(void) {
    sigset_t set;
    sigemptyset(&set);
    sigaddset(&set, SIGTERM);
    sigprocmask(SIG_BLOCK, &set, NULL);
    int both = epoll_create1(EPOLL_CLOEXEC);
    epoll_ctl(both, EPOLL_CTL_ADD, STDIN_FILENO, &(struct epoll_event){.events = EPOLLIN});
    epoll_ctl(both, EPOLL_CTL_ADD, signalfd(-1, &set, SFD_CLOEXEC),
              &(struct epoll_event){.events = EPOLLIN});
    return both;
}

static bool run(const Arguments *arguments, Error *error) {
    signal(SIGINT, SIG_IGN); // that is for the controller
    int ends = watch_for_the_end();
    Scene *scene = NULL;
    World *world = open_stepped_world(arguments, &scene, error);
    WorldRecording recording = {read_record_options(arguments), ends};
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
    bool served = listener >= 0 && serve_world(world, NULL, &start, listener, &recording, error);
    world_free(world);
    scene_free(scene);
    return served;
}

const Command LEND_COMMAND = {"lend", "SCENE", 1, 1, NULL, {STEPPING_OPTIONS, RECORD_OPTIONS}, run};
