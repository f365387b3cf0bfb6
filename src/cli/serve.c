#include "cli/web_options.h"
#include "net/identity.h"
#include "universe/universe.h"

static bool run(const Arguments *arguments, Error *error) {
    const char *listen = option_text(arguments, "listen");
    UniverseSetup setup = {.folder = option_text(arguments, "state"),
                           .listen = listen ? listen : "tcp://127.0.0.1:7654",
                           .public_address = option_text(arguments, "public"),
                           .dormant_after = 60,
                           .load_time = 60,
                           .world_memory = 4000,
                           .lease = 3,
                           .record = option_text(arguments, "record")};
    if (!setup.folder)
        return FAIL(error, ERROR_INPUT, "say where the server keeps its state, with --state DIR");
    return address_check(setup.listen, error) &&
           (!setup.public_address || address_check(setup.public_address, error)) &&
           option_seconds(arguments, "dormant-after", 1e6, &setup.dormant_after, error) &&
           option_seconds(arguments, "load-time", 3600, &setup.load_time, error) &&
           option_number(arguments, "world-memory", 100, 1e7, &setup.world_memory, error) &&
           option_number(arguments, "lease", 0.5, 60, &setup.lease, error) &&
           read_web_options(arguments, &setup.web, error) && universe_run(&setup, error);
}

const Command SERVE_COMMAND = {
    "serve",
    "",
    0,
    0,
    "Runs a server for several teams' worlds",
    {{"state", "DIR", "where it keeps everything; the first start writes DIR/admin.key"},
     {"listen", "tcp://HOST:PORT", "its one port (tcp://127.0.0.1:7654)"},
     {"public", "tcp://HOST:PORT", "the address that invitations carry"},
     WEB_OPTIONS,
     {"record", NULL, "records every world in which a robot swims, within its team's quota"},
     {"dormant-after", "SECONDS", "how long an unused world keeps its process (60)"},
     {"load-time", "SECONDS", "how long a world may take to load (60)"},
     {"world-memory", "MB", "how much memory a world may use (4000)"},
     {"lease", "SECONDS", "how long a node that is cut off keeps its worlds (3)"}},
    run};
