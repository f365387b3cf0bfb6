#include "base/sample.h"

const char *const SOURCE_NAMES[] = {"real", "virtual", "stale", NULL};

const char *const STALE_CAUSE_NAMES[] = {"",     "no pose",  "bad pose", "no world",
                                         "late", "overflow", "lost",     NULL};

double reading_from_number(double number, const SensorSpec *sensor) {
    if (number == -INFINITY)
        return sensor->min;
    if (!(number > 0))
        return READING_INVALID;
    return number >= sensor->max ? READING_CLEAR : number;
}

void result_locate(Result *result, const SenseReply *reply) {
    result->pose = reply->where.pose;
    result->correction = reply->where.correction;
    result->uncertainty = reply->where.uncertainty;
    result->to_walls = reply->where.to_walls;
    result->rotation_unobservable = reply->where.rotation_unobservable;
    result->jumped |= reply->where.jumped;
    for (size_t i = 0; i < result->count; i++)
        result->readings[i].cast = reply->cast[i];
}

bool reading_was_opened(const FusedReading *reading) {
    return reading->fused.source == SOURCE_VIRTUAL && reading_is_hit(reading->real) &&
           !(reading->fused.range < reading->real);
}

const FusedReading *result_reading(const Result *result, size_t sensor) {
    for (size_t i = 0; i < result->count; i++)
        if (result->readings[i].sensor == sensor)
            return &result->readings[i];
    return NULL;
}
