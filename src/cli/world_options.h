// How a live command is told where its world is.
#ifndef GHOSTPOOL_CLI_WORLD_OPTIONS_H
#define GHOSTPOOL_CLI_WORLD_OPTIONS_H

#include "bridge/world_line.h"
#include "cli/command.h"

// clang-format off
#define WORLD_OPTIONS {"deadline", "SECONDS", "how long a reading may wait for the world (0.02)"}
// clang-format on

// Call world_source_close whatever happens.
bool world_source_open(const Arguments *arguments, WorldSource *source, Error *error);
void world_source_close(WorldSource *source);

#endif
