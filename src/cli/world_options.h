// How a live command is told where its world is: a scene file, or a world on a server.
#ifndef GHOSTPOOL_CLI_WORLD_OPTIONS_H
#define GHOSTPOOL_CLI_WORLD_OPTIONS_H

#include "bridge/world_line.h"
#include "cli/server_options.h"

// clang-format off
#define WORLD_OPTIONS                                                           \
    {"world", "NAME", "a world on a server, in place of a scene"},              \
    SERVER_OPTIONS,                                                             \
    {"deadline", "SECONDS", "how long a reading may wait for the world (0.02)"}
// clang-format on

// For a server, this fetches the world's files, wakes it, and measures the round trip. Call
// world_source_close whatever happens.
bool world_source_open(const Arguments *arguments, WorldSource *source, Error *error);
void world_source_close(WorldSource *source);

#endif
