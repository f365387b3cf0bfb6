// How well a sound signal stands out of the sea's noise, and how many bits that costs.
// Frequencies are in hertz, and levels in decibels re 1 µPa.
#ifndef GHOSTPOOL_OCEAN_LINK_BUDGET_H
#define GHOSTPOOL_OCEAN_LINK_BUDGET_H

#include <math.h>

typedef enum {
    MODULATION_BPSK,
    MODULATION_COHERENT_FSK,
    MODULATION_FSK,         // detected without its phase
    MODULATION_BPSK_FADING, // these two through Rayleigh fading
    MODULATION_FSK_FADING,
} Modulation;
extern const char *const MODULATION_NAMES[];

static inline double power_of_decibels(double decibels) {
    return exp(decibels * (M_LN10 / 10));
}

static inline double decibels_of_power(double power) {
    return log(power) * (10 / M_LN10);
}

// In one hertz: Wenz's curves as Stojanovic (2007) fits them. `shipping` is from 0 to 1, and `wind`
// in m/s.
double ambient_noise(double frequency, double shipping, double wind);

// Over `range` metres, of which the first costs nothing. `spreading` is 1 for cylindrical and 2 for
// spherical; `absorption` is in decibels a metre.
double transmission_loss(double range, double spreading, double absorption);

// `energy` is that of one bit over the noise in one hertz, as a plain ratio.
double bit_error_rate(Modulation modulation, double energy);

// The chance that at least one of the bits is wrong.
double packet_error_rate(Modulation modulation, double energy, double bits);

// The energy at which that chance is `rate`.
double energy_for_error_rate(Modulation modulation, double rate, double bits);

#endif
