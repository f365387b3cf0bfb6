#include "synth/sonar_samples.h"

static size_t sample_index(SampleOrder order, size_t beam, size_t bin) {
    return order.by_range ? bin * order.beams + beam : beam * order.bins + bin;
}

void samples_to_levels(SampleOrder order, const void *samples, uint8_t *levels) {
    for (size_t beam = 0; beam < order.beams; beam++) {
        for (size_t bin = 0; bin < order.bins; bin++) {
            size_t at = sample_index(order, beam, bin);
            *levels++ = order.wide ? (uint8_t)(((const uint16_t *)samples)[at] >> 8)
                                   : ((const uint8_t *)samples)[at];
        }
    }
}

void samples_from_levels(SampleOrder order, const uint8_t *before, const uint8_t *levels,
                         void *samples) {
    for (size_t beam = 0, i = 0; beam < order.beams; beam++) {
        for (size_t bin = 0; bin < order.bins; bin++, i++) {
            size_t at = sample_index(order, beam, bin);
            if (!order.wide)
                ((uint8_t *)samples)[at] = levels[i];
            else if (!before || before[i] != levels[i])
                ((uint16_t *)samples)[at] = (uint16_t)(levels[i] * 257);
        }
    }
}
