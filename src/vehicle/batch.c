#include "vehicle/batch.h"

uint64_t batch_step(const VehicleModel *model, const Batch *batch, double seconds) {
    double left[LARGEST_BATCH];
    for (size_t i = 0; i < batch->count; i++)
        left[i] = batch->states[i]->diverged ? 0 : seconds;
    size_t width = width_in_use();
    if (width > PLAIN_WIDTH && batch->count > 1 && !model->boat)
        AT_WIDTH(width, batch_advance)(model, batch, left);
    uint64_t diverged = 0;
    for (size_t i = 0; i < batch->count; i++)
        if (left[i] != 0 && !vehicle_step(model, batch->states[i], batch->ambients[i], left[i]))
            diverged |= UINT64_C(1) << i;
    return diverged;
}
