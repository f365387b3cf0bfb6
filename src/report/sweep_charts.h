// The pictures of a sweep's page. Each writes one SVG element, half the page wide. An `axis` is one
// of the design's, whose values stand side by side in their order.
#ifndef GHOSTPOOL_REPORT_SWEEP_CHARTS_H
#define GHOSTPOOL_REPORT_SWEEP_CHARTS_H

#include "report/sweep_report.h"

extern const char *const RUN_STATE_COLOURS[RUN_STATES];

// The share of the runs in each state, at each value.
void sweep_chart_verdicts(FILE *svg, const Sweep *sweep, size_t axis);

// A dot for each run, and a line through the medians. Nothing if no run has the figure.
void sweep_chart_figure(FILE *svg, const Sweep *sweep, size_t axis, SweepColumn column);

// The share that passed at each pair of values. Nothing if there are too many pairs to see.
void sweep_chart_pair(FILE *svg, const Sweep *sweep, size_t across, size_t up);

#endif
