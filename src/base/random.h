// Seeded pseudo-random numbers (SplitMix64). Not for keys.
#ifndef GHOSTPOOL_BASE_RANDOM_H
#define GHOSTPOOL_BASE_RANDOM_H

#include <stdint.h>

typedef struct {
    uint64_t state; // any value is a good seed
} Random;

// A seed that depends on both arguments, for a stream of its own.
uint64_t random_mix(uint64_t seed, uint64_t value);
uint64_t random_mix_text(uint64_t seed, const char *text);

uint64_t random_bits(Random *random);
double random_between(Random *random, double low, double high); // low <= result < high
double random_normal(Random *random);                           // mean 0, deviation 1

#endif
