// Checks the options, and becomes the viewer, which is a program of its own.
#include "base/memory.h"
#include "base/sibling.h"
#include "cli/server_options.h"
#include "cli/view_window.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

#define VIEWER "ghostpool-view"

static bool is_set(const char *variable) {
    const char *value = getenv(variable);
    return value && value[0];
}

bool view_is_possible(void) {
    char *path = sibling_find(VIEWER);
    bool possible = (is_set("DISPLAY") || is_set("WAYLAND_DISPLAY")) && path;
    free(path);
    return possible;
}

void view_start(Process *viewer, const Bridge *bridge, const Arguments *arguments,
                const char *scene_path, const char *farewell) {
    const char *address = bridge_world_address(bridge), *words[16] = {"view"};
    address = address[0] ? address : NULL;
    const char *const passed[][2] = {
        {"--world", address ? NULL : option_text(arguments, "world")},
        {"--as", address ? NULL : option_text(arguments, "as")},
        {"--server", address ? NULL : option_text(arguments, "server")},
        {"--attach", address},
        {"--farewell", farewell},
        {"--", address ? scene_path : NULL}};
    for (size_t i = 0, count = 1; i < COUNT_OF(passed); i++)
        if (passed[i][1]) {
            words[count++] = passed[i][0];
            words[count++] = passed[i][1];
        }
    Error error;
    if (!process_start(viewer, words, NULL, 0, &error))
        notify(&NOTIFY_STDERR, "warning: there is no window: %s", error.text);
}

// The viewer gets each option as two words: its name and its value.
static bool run(const Arguments *arguments, Error *error) {
    if ((arguments->count > 0) == (option_text(arguments, "world") != NULL))
        return FAIL(error, ERROR_INPUT,
                    "name a scene file, a recording, or a server's world with --as IDENTITY "
                    "--world NAME");
    char *words[2 * MOST_OPTIONS + 4] = {sibling_find(VIEWER)}, **word = words + 1;
    for (size_t i = 0; i < MOST_OPTIONS; i++)
        if (arguments->values[i]) {
            *word++ = (char *)arguments->command->options[i].name;
            *word++ = (char *)arguments->values[i];
        }
    if (arguments->count > 0) {
        *word++ = "file";
        *word = (char *)arguments->operands[0];
    }
    if (words[0])
        execv(words[0], words);
    error_set(error, ERROR_INPUT,
              "cannot run the viewer, " VIEWER ": %s; it lies beside this program if Ghostpool was "
              "built with SDL and GLEW, as docs/install.md tells",
              strerror(errno));
    free(words[0]);
    return false;
}

const Command VIEW_COMMAND = {
    "view",
    "[SCENE|RECORDING]",
    0,
    1,
    "Shows a world or a recording in 3D; ? lists the keys",
    {{"world", "NAME", "a world on a server, in place of a scene"},
     SERVER_OPTIONS,
     {"camera", "orbit|fly|follow|plan", "how the window starts to look at it (orbit)"},
     {"robot", "NAME", "the one that the panels show and the camera follows"},
     {"at", "SECONDS", "starts a recording there, paused"},
     {"size", "WIDTHxHEIGHT", "in pixels (1280x720)"},
     {"wireframe", NULL, "starts with solids as wire"},
     {"no-panels", NULL, "starts without the panels"},
     {"save-as", "FILE", "where Ctrl+S writes the scene (NAME-edited.yaml)"},
     {"screenshot", "FILE.png", "writes one picture and ends; needs no display"},
     {"measure", "SECONDS", "draws flat out for this long, and prints the frames a second"},
     {"attach", "ADDRESS", NULL}, // a bridge's own world
     {"farewell", "TEXT", NULL}}, // is shown once that bridge has stopped
    run};
