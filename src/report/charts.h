// The pictures of a report's page. Each writes one SVG element.
#ifndef GHOSTPOOL_REPORT_CHARTS_H
#define GHOSTPOOL_REPORT_CHARTS_H

#include "report/review.h"

#include <stdio.h>

void chart_plan(FILE *svg, const Review *review);
void chart_depth(FILE *svg, const Review *review);
void chart_ranges(FILE *svg, const Review *review);
void chart_clearance(FILE *svg, const Review *review);
void chart_uncertainty(FILE *svg, const Review *review);
void chart_latency(FILE *svg, const Review *review);

#endif
