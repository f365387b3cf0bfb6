#include "synth/anomaly.h"

#include <string.h>

const SeaReading *anomalies_find(const Anomalies *anomalies, SeaSensorType type, const char *name,
                                 double now) {
    for (size_t i = 0; i < anomalies->count && now < anomalies->heard + ANOMALY_LIFE; i++)
        if (anomalies->readings[i].type == type &&
            (!name || !name[0] || strcmp(name, anomalies->names[i]) == 0))
            return &anomalies->readings[i];
    return NULL;
}

Source anomaly_fuse(const SeaReading *ghost, FusionMode mode, size_t count, double *values) {
    bool known = ghost, changed = mode == FUSION_VIRTUAL;
    for (size_t i = 0; known && i < count; i++)
        known = isfinite(ghost->anomaly[i]);
    for (size_t i = 0; i < count; i++) {
        if (mode == FUSION_VIRTUAL) {
            values[i] = known ? ghost->values[i] : NAN;
        } else if (known) {
            changed |= isfinite(values[i]) && ghost->anomaly[i] != 0;
            values[i] += ghost->anomaly[i];
        }
    }
    return !known ? SOURCE_STALE : changed ? SOURCE_VIRTUAL : SOURCE_REAL;
}
