// How a live command is told where its world is: a scene file, or a world on a server.
#ifndef GHOSTPOOL_CLI_WORLD_OPTIONS_H
#define GHOSTPOOL_CLI_WORLD_OPTIONS_H

#include "bridge/world_line.h"
#include "cli/server_options.h"

// clang-format off
#define WORLD_OPTIONS                                                           \
    {"world", "NAME", "a world on a server, in place of a scene"},              \
    SERVER_OPTIONS,                                                             \
    {"deadline", "SECONDS", "how long a reading may wait for the world (0.02)"}, \
    {"local", NULL, "answers from a replica of that world, even offline"},      \
    {"no-local", NULL, "never does; else it does if the world is too far away"}
// clang-format on

// For a server, this fetches the world's files, wakes it, and measures the round trip; or, with
// --local, falls back on the cache. Call world_source_close whatever happens.
bool world_source_open(const Arguments *arguments, WorldSource *source, Error *error);
// Decides whether a replica answers for a server's world. `drives` is for a virtual vehicle.
bool world_source_settle(const Arguments *arguments, WorldSource *source, double deadline,
                         bool drives, Error *error);
void world_source_close(WorldSource *source);

#endif
