// The demo's comparison of the ghost with where the stand-in robot really was.
#ifndef GHOSTPOOL_CLI_DEMO_TRUTH_H
#define GHOSTPOOL_CLI_DEMO_TRUTH_H

#include "report/trace.h"
#include "world/world.h"

#include <stdio.h>

// Adds the true track from a stand-in's log, in NED. Fails with ERROR_INPUT.
bool truth_read(Trace *truth, const char *path, Error *error);

// The RMS distance between the tracks, in metres.
double truth_error(const Trace *truth, const Trace *ghost);

// Writes a whole SVG document: both tracks from above, and the distance between them.
void truth_figure_write(FILE *svg, const World *world, const RobotSpec *robot, const Trace *truth,
                        const Trace *ghost, const char *title);

#endif
