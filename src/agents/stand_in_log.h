// A stand-in's log: what it reported, as `fuse` and `align` read it, and beside that its true pose
// in the columns true_x, true_y, true_z and true_yaw.
#ifndef GHOSTPOOL_AGENTS_STAND_IN_LOG_H
#define GHOSTPOOL_AGENTS_STAND_IN_LOG_H

#include "agents/stand_in.h"
#include "base/frame.h"

#include <stdio.h>

void stand_in_log_header(FILE *log, const RobotSpec *robot);
void stand_in_log_row(FILE *log, Frame frame, const RobotSpec *robot, const StandInState *state);

#endif
