// Terrain on a plan.
#ifndef GHOSTPOOL_REPORT_CONTOURS_H
#define GHOSTPOOL_REPORT_CONTOURS_H

#include "report/svg.h"
#include "world/view.h"

// Draws the seabed's lines of equal depth, or where it is flat, the ice's. The plot's axes are the
// frame's x and y. It draws nothing for a view with no terrain.
void contours_draw(FILE *svg, const Plot *plot, Frame frame, const View *view);

#endif
