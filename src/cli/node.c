#include "node/node.h"
#include "cli/server_options.h"

#include <unistd.h>

enum { WORLDS_A_CORE = 32 };

static bool run(const Arguments *arguments, Error *error) {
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
    run};
