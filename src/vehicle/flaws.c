#include "vehicle/flaws.h"

#include <math.h>

// As __builtin_popcountll, which is a call where the processor is not known to have it.
static inline int ones_in(uint64_t bits) {
    bits -= bits >> 1 & 0x5555555555555555U;
    bits = (bits & 0x3333333333333333U) + (bits >> 2 & 0x3333333333333333U);
    return (int)(((bits + (bits >> 4)) & 0x0f0f0f0f0f0f0f0fU) * 0x0101010101010101U >> 56);
}

// 48 coins, and 16 bits to fill the steps between their counts: normal to within 1.5 % of its
// kurtosis, and ten times as quick as random_normal.
static inline double nearly_normal(Random *random) {
    uint64_t bits = random_bits(random);
    double between = ((double)(bits & 0xFFFF) + 0.5) / 65536;
    return (ones_in(bits >> 16) + between - 24.5) * (1 / sqrt(12 + 1.0 / 12));
}

void flaws_apply(const Flaws *flaws, double seconds, Random *random, double *wander, double *values,
                 size_t count) {
    double stride = flaws->drift > 0 ? flaws->drift * sqrt(seconds) : 0;
    Random drawn = *random;
    for (size_t i = 0; i < count; i++) {
        if (stride > 0)
            wander[i] += stride * nearly_normal(&drawn);
        double value = values[i] + flaws->bias[i] + wander[i];
        if (flaws->noise > 0)
            value += flaws->noise * nearly_normal(&drawn);
        if (fabs(value) < flaws->dead_zone)
            value = 0;
        values[i] =
            flaws->resolution > 0 ? rint(value / flaws->resolution) * flaws->resolution : value;
    }
    *random = drawn;
}
