// A trial as a picture, after Fig. 13 of Kuroda, Aramaki and Ura (1996): the track among the
// obstacles, and each sensor's real range against the synthetic one.
#ifndef GHOSTPOOL_REPORT_FIGURE_H
#define GHOSTPOOL_REPORT_FIGURE_H

#include "report/trace.h"
#include "world/world.h"

#include <stdio.h>

enum { FIGURE_WIDTH = 900, FIGURE_MARGIN = 60 }; // pixels

// The sensors' charts alone. Their key goes in the 48 pixels above `top`.
double figure_ranges_height(const RobotSpec *robot);
void figure_draw_ranges(FILE *svg, double top, const RobotSpec *robot, const Trace *trace);

// Writes a whole SVG document.
void figure_write(FILE *svg, const World *world, const RobotSpec *robot, const Trace *trace,
                  const char *title);

#endif
