// A sea state as a sum of long-crested waves, by linear theory.
#ifndef GHOSTPOOL_OCEAN_WAVES_H
#define GHOSTPOOL_OCEAN_WAVES_H

#include "ocean/sea_spec.h"

#include <stdint.h>

enum { WAVE_COUNT = 64 };

// The wind there, for each m/s of it 10 m up.
#define WIND_AT_19_5_M 1.026

// It lifts the surface by amplitude * cos(number * (heading . place) - frequency * time + phase).
typedef struct {
    double amplitude, frequency, number, phase;
    Vec3 heading;
} Wave;

typedef struct {
    size_t count; // 0 in a calm
    double depth;
    Wave parts[WAVE_COUNT]; // the longest first
} Waves;

// In m² s, at a frequency in rad/s: JONSWAP as DNV-RP-C205 writes it.
double wave_spectrum(const WaveSpec *spec, double frequency);

// Sets the height, frequency and gamma of the sea that a wind raises in the end, by Pierson and
// Moskowitz. The wind is that 19.5 m up.
void wave_spec_from_wind(WaveSpec *spec, double wind);

// In rad/m. The depth may be INFINITY.
double wave_number(double frequency, double depth);

void waves_make(Waves *waves, const WaveSpec *spec, uint64_t seed);

// How far the surface is above its mean.
double waves_lift(const Waves *waves, Vec3 at, double time);
// The water's velocity. Above the mean surface it is as at that.
Vec3 waves_velocity(const Waves *waves, Vec3 at, double time);

#endif
