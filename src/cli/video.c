// A bridge starts its video tap through this.
#include "base/sibling.h"
#include "cli/command.h"
#include "host/video_wire.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static bool run(const Arguments *arguments, Error *error) {
    (void)arguments;
    char *path = sibling_find(VIDEO_PROGRAM);
    if (path)
        execv(path, (char *[]){path, NULL});
    error_set(error, ERROR_INPUT,
              "cannot run " VIDEO_PROGRAM
              ": %s; it lies beside this program if Ghostpool was built "
              "with GStreamer 1.20 or later, as docs/install.md tells",
              strerror(errno));
    free(path);
    return false;
}

const Command VIDEO_COMMAND = {.name = "video", .operands = "", .run = run};
