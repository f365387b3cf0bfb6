// What a trial's pictures are drawn from: the ghost's track, and each sensor's readings.
#ifndef GHOSTPOOL_REPORT_TRACE_H
#define GHOSTPOOL_REPORT_TRACE_H

#include "base/sample.h"

typedef struct {
    double time;
    Pose pose;
    bool contact;
    double clearance, pool_clearance, waited, uncertainty; // as in a Result
} TrackPoint;

typedef struct {
    double time, real;
    Fused fused;
} RangePoint;

typedef struct {
    size_t count, capacity;
    RangePoint *points;
} RangeSeries;

// A zeroed one is empty.
typedef struct {
    size_t count, capacity;
    TrackPoint *track;
    RangeSeries sensors[MOST_SENSORS];
} Trace;

void trace_add(Trace *trace, const Result *result);
void trace_free(Trace *trace);

#endif
