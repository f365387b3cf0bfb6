// Checks the options, and becomes the viewer, which is a program of its own.
#include "base/file.h"
#include "base/memory.h"
#include "cli/server_options.h"
#include "cli/view_window.h"

#include <errno.h>
#include <limits.h>
#include <string.h>
#include <unistd.h>

static char *viewer_path(void) {
    char own[PATH_MAX] = "";
    return readlink("/proc/self/exe", own, sizeof own - 1) > 0 ? path_beside(own, "ghostpool-view")
                                                               : string_copy("ghostpool-view");
}

static bool is_set(const char *variable) {
    const char *value = getenv(variable);
    return value && value[0];
}

bool view_is_possible(void) {
    char *path = viewer_path();
    bool possible = (is_set("DISPLAY") || is_set("WAYLAND_DISPLAY")) && access(path, X_OK) == 0;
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
    char *words[2 * MOST_OPTIONS + 4] = {viewer_path()}, **word = words + 1;
    for (size_t i = 0; i < MOST_OPTIONS; i++)
        if (arguments->values[i]) {
            *word++ = (char *)arguments->command->options[i].name;
            *word++ = (char *)arguments->values[i];
        }
    if (arguments->count > 0) {
        *word++ = "file";
        *word = (char *)arguments->operands[0];
    }
    execv(words[0], words);
    error_set(error, ERROR_INPUT,
              "cannot run the viewer, %s (%s); `tools/bootstrap demo` installs what it needs and "
              "builds it",
              words[0], strerror(errno));
    free(words[0]);
    return false;
}

const Command VIEW_COMMAND = {
    "view",
    "SCENE|RECORDING",
    0,
    1,
    "Shows a world or a recording in 3D; ? lists the keys",
    {{"world", "NAME", "a world on a server, in place of a scene"},
     SERVER_OPTIONS,
     {"camera", "MODE", "orbit (the default), fly, follow or plan"},
     {"robot", "NAME", "the one that the panels show and the camera follows"},
     {"at", "SECONDS", "starts a recording there, paused"},
     {"size", "WIDTHxHEIGHT", "in pixels (1280x720)"},
     {"wireframe", NULL, "starts with solids as wire"},
     {"no-panels", NULL, "starts without the panels"},
     {"save-as", "FILE", "where Ctrl+S writes the scene (NAME-edited.yaml)"},
     {"screenshot", "FILE.png", "writes one picture and ends; needs no display"},
     {"measure", "SECONDS", "draws flat out for this long, and prints the frames a second"},
     {"attach", "ADDRESS", "a bridge's own world; `bridge --view` gives this"},
     {"farewell", "TEXT", "is shown once that bridge has stopped"}},
    run};
