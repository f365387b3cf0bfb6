// A world in a process of the client's own: see cli/lend.c.
#include "client/library.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

typedef struct {
    LibraryPart part;
    pid_t process;
    int leash; // the world ends when this closes
} Lender;

static void end_world(LibraryPart *part) {
    Lender *self = (Lender *)part;
    close(self->leash);
    if (self->process > 0) // a forked child may hold the leash too
        kill(self->process, SIGTERM);
    while (self->process > 0 && waitpid(self->process, NULL, 0) < 0 && errno == EINTR)
        continue;
    free(self);
}

// Returns an errno, and sets the descriptor of the world's output.
static int spawn(Lender *self, char **words, int *output) {
    int in[2] = {-1, -1}, out[2] = {-1, -1};
    int failure = pipe2(in, O_CLOEXEC) == 0 && pipe2(out, O_CLOEXEC) == 0 ? 0 : errno;
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, in[0], STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&actions, out[1], STDOUT_FILENO);
    failure =
        failure ? failure : posix_spawnp(&self->process, words[0], &actions, NULL, words, environ);
    posix_spawn_file_actions_destroy(&actions);
    close(in[0]);
    close(out[1]);
    self->leash = in[1];
    *output = out[0];
    return failure;
}

static void read_line(int descriptor, char *line, size_t size) {
    size_t length = 0;
    while (length + 1 < size) {
        ssize_t got = read(descriptor, line + length, 1);
        if (got == 1 && line[length] != '\n')
            length++;
        else if (got >= 0 || errno != EINTR)
            break;
    }
    line[length] = '\0';
}

static bool start_world(Lender *self, const char *scene, const gpool_scene_options *options,
                        Identity *identity, Error *error) {
    const char *program = options->program ? options->program : getenv("GHOSTPOOL_PROGRAM");
    char step[48], seed[48], line[sizeof error->text];
    // In whole nanoseconds, since the caller's locale may write a comma for the point.
    snprintf(step, sizeof step, "--step=%.0fe-9", options->step * 1e9);
    snprintf(seed, sizeof seed, "--seed=%" PRId64, options->seed);
    const char *words[9] = {program ? program : "ghostpool", "lend", step}, **word = words + 3;
    if (options->seed >= 0)
        *word++ = seed;
    if (options->record) {
        *word++ = "--record";
        *word++ = options->record;
    }
    *word++ = "--";
    *word = scene;
    int output = -1, failure = spawn(self, (char **)words, &output);
    read_line(output, line, sizeof line);
    close(output);
    if (failure)
        return FAIL(error, ERROR_INPUT,
                    "cannot run %s: %s; put it on the PATH, or set GHOSTPOOL_PROGRAM", words[0],
                    strerror(failure));
    if (strncmp(line, "ipc://", 6) != 0)
        return FAIL(error, ERROR_INPUT, "%s", line[0] ? line : "the world ended without a word");
    snprintf(identity->server, sizeof identity->server, "%.*s", ADDRESS_SIZE - 1, line);
    return true;
}

gpool_status gpool_open_scene(gpool_client **client, const char *scene,
                              const gpool_scene_options *options) {
    gpool_client *self = *client = library_new();
    Lender *lender = self ? library_part(self, end_world, sizeof *lender) : NULL;
    if (!lender)
        return GPOOL_BAD_INPUT;
    lender->leash = -1;
    gpool_scene_options chosen = GPOOL_SCENE_DEFAULTS;
    if (!scene)
        return library_misuse(self, "give a scene");
    if (!library_take_struct(self, &chosen, options, "GPOOL_SCENE_DEFAULTS"))
        return GPOOL_BAD_INPUT;
    Identity identity = {0};
    return start_world(lender, scene, &chosen, &identity, &self->error)
               ? library_connect(self, &identity, "own")
               : GPOOL_BAD_INPUT;
}
