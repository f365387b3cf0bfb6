// Seeded pseudo-random numbers (SplitMix64). Not for keys.
#ifndef GHOSTPOOL_BASE_RANDOM_H
#define GHOSTPOOL_BASE_RANDOM_H

#include <stdint.h>

typedef struct {
    uint64_t state; // any value is a good seed
} Random;

static inline uint64_t random_bits(Random *random) {
    uint64_t bits = random->state += 0x9e3779b97f4a7c15U;
    bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9U;
    bits = (bits ^ (bits >> 27)) * 0x94d049bb133111ebU;
    return bits ^ (bits >> 31);
}

// A seed that depends on both arguments, for a stream of its own.
static inline uint64_t random_mix(uint64_t seed, uint64_t value) {
    Random mixed = {random_bits(&(Random){seed}) ^ value};
    return random_bits(&mixed);
}
uint64_t random_mix_text(uint64_t seed, const char *text);

double random_between(Random *random, double low, double high); // low <= result < high
double random_normal(Random *random);                           // mean 0, deviation 1

#endif
