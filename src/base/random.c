#include "base/random.h"

#include <math.h>

uint64_t random_mix_text(uint64_t seed, const char *text) {
    for (; *text; text++)
        seed = random_mix(seed, (unsigned char)*text);
    return random_mix(seed, 0);
}

double random_between(Random *random, double low, double high) {
    return low + (high - low) * (double)(random_bits(random) >> 11) * 0x1p-53;
}

double random_normal(Random *random) {
    double radius = sqrt(-2 * log(1 - random_between(random, 0, 1)));
    return radius * cos(random_between(random, 0, 2 * M_PI));
}
