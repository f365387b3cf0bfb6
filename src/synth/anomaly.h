// Adds the virtual sea's anomalies to a real CTD's or magnetometer's readings. It uses what came
// with the last pose, so it never waits.
#ifndef GHOSTPOOL_SYNTH_ANOMALY_H
#define GHOSTPOOL_SYNTH_ANOMALY_H

#include "base/sample.h"
#include "base/sea_reading.h"

// Seconds after which an anomaly no longer counts.
#define ANOMALY_LIFE 1.0

// The named sensor's or, for NULL or "", that of the first of the type. NULL if it is not fresh.
const SeaReading *anomalies_find(const Anomalies *anomalies, SeaSensorType type, const char *name,
                                 double now);

// Fuses the first `count` values in place. `ghost` may be NULL. In `virtual`
// fusion the real ones count for nothing.
Source anomaly_fuse(const SeaReading *ghost, FusionMode mode, size_t count, double *values);

#endif
