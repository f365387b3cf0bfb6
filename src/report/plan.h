// A trial seen from above, in the scene's frame, with x to the right.
#ifndef GHOSTPOOL_REPORT_PLAN_H
#define GHOSTPOOL_REPORT_PLAN_H

#include "report/svg.h"
#include "report/trace.h"
#include "world/world.h"

// A plot of this width that holds the pool and the track, at one scale both ways.
Plot plan_fit(const World *world, const Trace *trace, double left, double top, double width);

void plan_draw(FILE *svg, const Plot *plot, const World *world, const RobotSpec *robot,
               const Trace *trace);

#endif
