#include "agents/manager.h"
#include "cli/server_options.h"

#include <string.h>

static bool run(const Arguments *arguments, Error *error) {
    const char *name = arguments->operands[0];
    ManagerSetup setup = {.world = option_text(arguments, "world"),
                          .kind = strcmp(name, "sonar") == 0 ? GPOOL__MANAGE__KIND__SONAR
                                                             : GPOOL__MANAGE__KIND__VISION};
    double threads = 0;
    if (strcmp(name, "sonar") != 0 && strcmp(name, "vision") != 0)
        return FAIL(error, ERROR_INPUT, "there is no manager '%s' to run; write vision or sonar",
                    name);
    if (!setup.world)
        return FAIL(error, ERROR_INPUT, "say which world, with --world NAME");
    if (!server_read_identity(arguments, &setup.identity, error) ||
        !option_number(arguments, "threads", 0, 256, &threads, error))
        return false;
    setup.threads = (size_t)threads;
    return manager_run(&setup, error);
}

const Command MANAGER_COMMAND = {"manager",
                                 "vision|sonar",
                                 1,
                                 1,
                                 "Makes a server world's camera or sonar pictures on this machine",
                                 {SERVER_OPTIONS,
                                  {"world", "NAME", "the world"},
                                  {"threads", "N", "for each picture; 0 is one for each core (0)"}},
                                 run};
