// scenes and vehicles, which show what is built into the program.
#include "base/text.h"
#include "cli/command.h"
#include "scene/vehicle_file.h"

#include <stdio.h>
#include <string.h>

enum { MOST_BUILT_IN = 64 };

static bool show(const Arguments *arguments, const BuiltIn *list, Error *error) {
    const char *names[MOST_BUILT_IN + 1] = {0};
    for (size_t i = 0; list[i].name; i++) {
        if (arguments->count == 0)
            puts(list[i].name);
        else if (strcmp(list[i].name, arguments->operands[0]) == 0) {
            fputs(list[i].text, stdout);
            return true;
        }
        if (i < MOST_BUILT_IN)
            names[i] = list[i].name;
    }
    if (arguments->count == 0)
        return true;
    char advice[512];
    text_suggest(arguments->operands[0], names, advice, sizeof advice);
    return FAIL(error, ERROR_INPUT, "'%s' is not built in; %s", arguments->operands[0], advice);
}

static bool show_scenes(const Arguments *arguments, Error *error) {
    return show(arguments, BUILT_IN_SCENES, error);
}

static bool show_vehicles(const Arguments *arguments, Error *error) {
    return show(arguments, BUILT_IN_VEHICLES, error);
}

const Command SCENES_COMMAND = {
    "scenes",          "[SCENE]", 0, 1, "Lists the built-in scenes, or prints one to start from",
    .run = show_scenes};
const Command VEHICLES_COMMAND = {"vehicles",
                                  "[VEHICLE]",
                                  0,
                                  1,
                                  "Lists the built-in vehicles, or prints one to start from",
                                  .run = show_vehicles};
