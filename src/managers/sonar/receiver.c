#include "managers/sonar/receiver.h"

#include "base/memory.h"
#include "base/random.h"
#include "managers/sonar/aperture.h"

#include <string.h>

enum { MOST_NEIGHBOURS = 16 }; // on each side of a beam

// Good to 0.001 dB. Zero gives -127.
static inline float quick_log2(float value) {
    int32_t bits = 0;
    memcpy(&bits, &value, sizeof bits);
    float whole = (float)((bits >> 23) - 127), x = (float)(bits & 0x7fffff) * 0x1p-23F;
    return whole + x * (1.4386380F + x * (-0.6777433F + x * (0.3218797F - x * 0.0828607F)));
}

void receiver_open(Receiver *receiver, const Pinging *pinging) {
    const SonarLayout *layout = &pinging->ping.layout;
    const SonarSpec *sonar = pinging->sonar;
    size_t stride = (layout->bins + BIN_LANES - 1) / BIN_LANES * BIN_LANES;
    double decibel = 255 / sonar->dynamic_range;
    *receiver = (Receiver){.pinging = pinging,
                           .stride = stride,
                           .rows = memory_new(layout->beams, sizeof(PowerRow)),
                           .octave = (float)(decibel * 10 * log10(2)),
                           .offsets = memory_new(stride, sizeof(float))};
    float *bins = memory_new(layout->beams * stride, sizeof(float));
    for (size_t i = 0; i < layout->beams; i++)
        receiver->rows[i] = (PowerRow){bins + i * stride, layout->bins, 0};
    double length = (layout->end - layout->start) / (double)layout->bins;
    for (size_t i = 0; i < layout->bins; i++) {
        double range = layout->start + ((double)i + 0.5) * length;
        receiver->offsets[i] = (float)(255.5 + decibel * pinging_gain(pinging, range));
    }
    // The power from many small scatterers is exponentially distributed about its mean.
    for (size_t i = 0; sonar->speckle > 0 && i < SPECKLES; i++) {
        double power = -log(((double)i + 0.5) / SPECKLES);
        receiver->speckles[i] = (float)(decibel * 10 * log10(1 + sonar->speckle * (power - 1)));
    }
}

void receiver_close(Receiver *receiver) {
    free(receiver->rows[0].bins);
    free(receiver->rows);
    free(receiver->offsets);
}

uint8_t receiver_loss(const Receiver *receiver, float share) {
    return (uint8_t)clamp(0.5F - receiver->octave * quick_log2(share > 0 ? share : 0), 0, 255);
}

// The rows that one beam hears.
typedef struct {
    size_t count, first, end;
    const PowerRow *rows[2 * MOST_NEIGHBOURS + 1];
    float weights[2 * MOST_NEIGHBOURS + 1], total;
} Blur;

static bool blur_add(Blur *blur, const Receiver *receiver, size_t beam, size_t other) {
    const Pinging *pinging = receiver->pinging;
    const float *bearings = pinging->ping.layout.bearings;
    float weight = (float)main_lobe(bearings[other] - bearings[beam], pinging->sonar->width);
    const PowerRow *row = &receiver->rows[other];
    blur->total += weight;
    if (weight > 0 && row->first < row->end) {
        blur->rows[blur->count] = row;
        blur->weights[blur->count++] = weight;
        blur->first = row->first < blur->first ? row->first : blur->first;
        blur->end = row->end > blur->end ? row->end : blur->end;
    }
    return weight > 0;
}

static Blur blur_of(const Receiver *receiver, size_t beam) {
    Blur blur = {.first = SIZE_MAX};
    size_t beams = receiver->pinging->ping.layout.beams;
    blur_add(&blur, receiver, beam, beam);
    for (size_t i = 1; i <= MOST_NEIGHBOURS && i <= beam; i++)
        if (!blur_add(&blur, receiver, beam, beam - i))
            break;
    for (size_t i = 1; i <= MOST_NEIGHBOURS && beam + i < beams; i++)
        if (!blur_add(&blur, receiver, beam, beam + i))
            break;
    for (size_t i = 0; i < blur.count; i++)
        blur.weights[i] /= blur.total;
    return blur;
}

// Beams that overlap hear the same scatterers, so speckle has a grain of half a beam's width.
static uint64_t speckle_seed(const Pinging *pinging, size_t beam) {
    double grain = greater(pinging->sonar->width / 2, 1e-6);
    return random_mix(pinging->seed,
                      (uint64_t)llround(pinging->ping.layout.bearings[beam] / grain));
}

static void add_speckle(const Receiver *receiver, uint64_t seed, float values[BIN_LANES]) {
    Random random = {seed};
    for (size_t lane = 0; lane < BIN_LANES; lane += 4) {
        uint64_t bits = random_bits(&random);
        for (size_t i = 0; i < 4; i++)
            values[lane + i] += receiver->speckles[(bits >> (16 * i)) % SPECKLES];
    }
}

static void gather(const Blur *blur, size_t bin, float *restrict power) {
    for (size_t i = 0; i < blur->count; i++) {
        const float *restrict row = blur->rows[i]->bins + bin;
        float weight = blur->weights[i];
#pragma GCC unroll 16
        for (size_t lane = 0; lane < BIN_LANES; lane++)
            power[lane] += weight * row[lane];
    }
}

void receiver_listen(const Receiver *receiver, size_t beam, uint8_t *levels) {
    const Pinging *pinging = receiver->pinging;
    Blur blur = blur_of(receiver, beam);
    uint64_t seed = speckle_seed(pinging, beam);
    size_t bins = pinging->ping.layout.bins;
    for (size_t bin = blur.first / BIN_LANES * BIN_LANES; bin < blur.end; bin += BIN_LANES) {
        float power[BIN_LANES] = {0}, values[BIN_LANES];
        gather(&blur, bin, power);
        memcpy(values, receiver->offsets + bin, sizeof values);
        if (pinging->sonar->speckle > 0)
            add_speckle(receiver, seed + bin, values);
        uint8_t block[BIN_LANES];
        for (size_t lane = 0; lane < BIN_LANES; lane++) {
            int32_t level = (int32_t)(values[lane] + receiver->octave * quick_log2(power[lane]));
            level = level > 0 && power[lane] != 0 ? level : 0;
            block[lane] = (uint8_t)(level < 255 ? level : 255);
        }
        if (bin + BIN_LANES <= bins)
            memcpy(levels + bin, block, BIN_LANES);
        else
            memcpy(levels + bin, block, bins - bin);
    }
}
