// node, manager and backup: what runs beside a server.
#include "node/node.h"
#include "agents/manager.h"
#include "cli/server_options.h"
#include "universe/backup.h"

#include <string.h>
#include <unistd.h>

enum { WORLDS_A_CORE = 32 };

static bool run_node(const Arguments *arguments, Error *error) {
    NodeSetup setup = {.folder = option_text(arguments, "state")};
    double capacity = (double)(WORLDS_A_CORE * sysconf(_SC_NPROCESSORS_ONLN));
    if (!setup.folder)
        return FAIL(error, ERROR_INPUT, "say where the node keeps its files, with --state DIR");
    if (!server_read_identity(arguments, &setup.identity, error) ||
        !option_number(arguments, "worlds", 1, 4000, &capacity, error))
        return false;
    setup.capacity = capacity < 4000 ? (unsigned)capacity : 4000;
    return node_run(&setup, error);
}

const Command NODE_COMMAND = {
    "node",
    "",
    0,
    0,
    "Offers this machine to a server, to host its worlds",
    {{"as", "IDENTITY", "the file that 'ghostpool invite --role node' wrote"},
     {"server", "tcp://HOST:PORT", "replaces the address in it, for a tunnel"},
     {"state", "DIR", "where it keeps cached files, and recordings until the server has them"},
     {"worlds", "N", "the most that it runs at once (32 a core)"}},
    run_node};

static bool run_manager(const Arguments *arguments, Error *error) {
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
                                 run_manager};

static bool run_backup(const Arguments *arguments, Error *error) {
    return backup_state(arguments->operands[0], arguments->operands[1], &NOTIFY_STDERR, error);
}

const Command BACKUP_COMMAND = {"backup",
                                "STATE-DIR NEW-DIR",
                                2,
                                2,
                                "Copies a server's state folder, safely while it runs",
                                .run = run_backup};
