// A trial seen from above, in the scene's frame, with x to the right.
#ifndef GHOSTPOOL_REPORT_PLAN_H
#define GHOSTPOOL_REPORT_PLAN_H

#include "report/company.h"
#include "report/svg.h"
#include "report/trace.h"
#include "world/world.h"

typedef struct {
    const World *world;
    const Pool *pool; // the robot's
    double radius;    // of its hull
    const Trace *trace;
    const Trace *other;     // drawn faintly beside it; may be NULL
    const Company *company; // may be NULL
} PlanContent;

// A plot of this width that holds the pool, the zones and the track, at one scale both ways.
Plot plan_fit(const PlanContent *content, double left, double top, double width);

void plan_draw(FILE *svg, const Plot *plot, const PlanContent *content);

#endif
