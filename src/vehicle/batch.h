// Steps many vehicles of one model side by side in vector registers, to the same bits as
// vehicle_step. Boats, and hulls that break the surface, are stepped one by one.
#ifndef GHOSTPOOL_VEHICLE_BATCH_H
#define GHOSTPOOL_VEHICLE_BATCH_H

#include "base/width.h"
#include "vehicle/vehicle.h"

enum { LARGEST_BATCH = 64 };

// It borrows what it points to. Several may share one Ambient.
typedef struct {
    size_t count;
    VehicleState *states[LARGEST_BATCH];
    const Ambient *ambients[LARGEST_BATCH];
} Batch;

// Returns a bit for each vehicle that diverged in this step.
uint64_t batch_step(const VehicleModel *model, const Batch *batch, double seconds);

// For batch.c. Takes as much of each vehicle's time as it can, and leaves the rest for
// vehicle_step: NaN if it has diverged.
typedef void BatchAdvance(const VehicleModel *model, const Batch *batch, double *left);
FOR_EACH_WIDTH(BatchAdvance, batch_advance);

#endif
