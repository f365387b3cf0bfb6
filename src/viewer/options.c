#include "viewer/options.h"

#include "base/text.h"

#include <stdlib.h>
#include <string.h>

static const char *value_of(char **words, const char *name) {
    for (; words[0] && words[1]; words += 2)
        if (strcmp(words[0], name) == 0)
            return words[1];
    return NULL;
}

static bool read_seconds(char **words, const char *name, double *seconds, Error *error) {
    const char *text = value_of(words, name);
    return !text || (text_to_number(text, seconds) && *seconds >= 0 && *seconds < 1e9) ||
           FAIL(error, ERROR_INPUT, "--%s takes a number of seconds, not '%s'", name, text);
}

static bool read_size(const char *text, Options *options, Error *error) {
    char *end = NULL;
    long width = strtol(text, &end, 10), height = *end == 'x' ? strtol(end + 1, &end, 10) : 0;
    options->width = (int)width;
    options->height = (int)height;
    return (!*end && width >= 160 && width <= 8192 && height >= 120 && height <= 8192) ||
           FAIL(error, ERROR_INPUT, "--size '%s' is not one from 160x120 to 8192x8192", text);
}

static bool read_mode(const char *text, Options *options, Error *error) {
    char advice[128];
    int mode = text_find(text, VIEW_MODE_NAMES);
    options->mode = mode < 0 ? VIEW_ORBIT : (ViewMode)mode;
    text_suggest(text, VIEW_MODE_NAMES, advice, sizeof advice);
    return mode >= 0 || FAIL(error, ERROR_INPUT, "there is no camera '%s'; %s", text, advice);
}

bool options_read(Options *options, char **words, Error *error) {
    const char *size = value_of(words, "size"), *camera = value_of(words, "camera");
    *options = (Options){.file = value_of(words, "file"),
                         .attach = value_of(words, "attach"),
                         .farewell = value_of(words, "farewell"),
                         .world = value_of(words, "world"),
                         .identity = value_of(words, "as"),
                         .server = value_of(words, "server"),
                         .robot = value_of(words, "robot"),
                         .save_as = value_of(words, "save-as"),
                         .screenshot = value_of(words, "screenshot"),
                         .at = NAN,
                         .wireframe = value_of(words, "wireframe"),
                         .panels = !value_of(words, "no-panels")};
    if (!options->file && !options->world)
        return FAIL(error, ERROR_INPUT, "start the viewer as `ghostpool view`");
    if (!options->identity)
        options->identity = getenv("GHOSTPOOL_IDENTITY");
    if (options->world && !options->identity)
        return FAIL(error, ERROR_INPUT, "say who you are, with --as IDENTITY");
    return read_size(size ? size : "1280x720", options, error) &&
           read_mode(camera ? camera : "orbit", options, error) &&
           read_seconds(words, "at", &options->at, error) &&
           read_seconds(words, "measure", &options->measure, error);
}
