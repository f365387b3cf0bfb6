// A trial as a picture, after Fig. 13 of Kuroda, Aramaki and Ura (1996): the track among the
// obstacles, and each sensor's real range against the synthetic one.
#ifndef GHOSTPOOL_REPORT_FIGURE_H
#define GHOSTPOOL_REPORT_FIGURE_H

#include "report/trace.h"
#include "world/world.h"

#include <stdio.h>

// Writes a whole SVG document.
void figure_write(FILE *svg, const World *world, const RobotSpec *robot, const Trace *trace,
                  const char *title);

#endif
