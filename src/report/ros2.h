// A recording as a ROS 2 bag: an MCAP file of standard messages in CDR. The world is `map`, which
// is east-north-up, and bodies are forward-left-up. docs/recording.md lists the topics.
#ifndef GHOSTPOOL_REPORT_ROS2_H
#define GHOSTPOOL_REPORT_ROS2_H

#include "record/recording.h"

// Fails with ERROR_INPUT.
bool ros2_export(Recording *recording, const char *path, bool overwrite, Error *error);

#endif
