// The part of `fuse` whose log is a recording.
#ifndef GHOSTPOOL_CLI_FUSE_RECORDING_H
#define GHOSTPOOL_CLI_FUSE_RECORDING_H

#include "cli/command.h"

bool fuse_recording(const Arguments *arguments, Error *error);

#endif
