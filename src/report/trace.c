#include "report/trace.h"

#include "base/memory.h"

void trace_add(Trace *trace, const Result *result) {
    if (result->placed) {
        trace->track =
            memory_reserve(trace->track, &trace->capacity, trace->count + 1, sizeof(TrackPoint));
        trace->track[trace->count++] = (TrackPoint){result->time,
                                                    result->pose,
                                                    result->contact,
                                                    result->clearance,
                                                    result->pool_clearance,
                                                    result->waited,
                                                    result->uncertainty.position};
    }
    for (size_t i = 0; i < result->count; i++) {
        const FusedReading *reading = &result->readings[i];
        RangeSeries *series = &trace->sensors[reading->sensor];
        series->points = memory_reserve(series->points, &series->capacity, series->count + 1,
                                        sizeof(RangePoint));
        series->points[series->count++] = (RangePoint){result->time, reading->real, reading->fused};
    }
}

void trace_free(Trace *trace) {
    free(trace->track);
    for (size_t i = 0; i < MOST_SENSORS; i++)
        free(trace->sensors[i].points);
}
