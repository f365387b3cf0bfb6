// What a robot measured at one instant, and what it gets back once that is fused.
#ifndef GHOSTPOOL_BASE_SAMPLE_H
#define GHOSTPOOL_BASE_SAMPLE_H

#include "base/sense.h"

typedef enum { SOURCE_REAL, SOURCE_VIRTUAL, SOURCE_STALE } Source;
extern const char *const SOURCE_NAMES[];

typedef struct {
    double range;
    Source source;
} Fused;

typedef struct {
    uint32_t sensor; // its index in the robot
    double range;    // a reading, as in base/sense.h
} RealReading;

typedef struct {
    double time;
    bool has_pose; // if not, the pose comes from earlier ones
    Pose pose;     // one that is not sane makes this sample stale
    size_t count;
    RealReading readings[MOST_SENSORS];
} Sample;

typedef enum {
    STALE_NOT,
    STALE_NO_POSE,
    STALE_BAD_POSE,
    STALE_NO_WORLD,
    STALE_LATE,
    STALE_OVERFLOW,
    STALE_CAUSES,
} StaleCause;
extern const char *const STALE_CAUSE_NAMES[];

typedef struct {
    uint32_t sensor;
    double real, ghost; // the ghost's is invalid if the sample is stale
    Fused fused;
} FusedReading;

typedef struct {
    double time;
    bool placed; // the ghost had a pose
    Pose pose;
    StaleCause stale;
    bool fusion_off;
    bool contact; // the hull touches something virtual, or has since the last result
    double clearance, pool_clearance; // as in SenseReply; NaN if stale
    uint64_t tick, revision;
    double waited; // seconds from the sample to this result
    size_t count;
    FusedReading readings[MOST_SENSORS];
} Result;

// The result's reading for a sensor, or NULL if that was not sampled.
const FusedReading *result_reading(const Result *result, size_t sensor);

// A reading from a number as sensors give them: `max` or more is clear, -INFINITY is a hit at
// `min`, and NaN, zero or less is invalid.
double reading_from_number(double number, const SensorSpec *sensor);

#endif
