#include "ocean/link_budget.h"

#include "base/maths.h"

const char *const MODULATION_NAMES[] = {"bpsk",        "coherent-fsk", "fsk",
                                        "bpsk-fading", "fsk-fading",   NULL};

double ambient_noise(double frequency, double shipping, double wind) {
    double f = frequency / 1000;
    double turbulence = 17 - 30 * log10(f);
    double ships = 40 + 20 * (shipping - 0.5) + 26 * log10(f) - 60 * log10(f + 0.03);
    double waves = 50 + 7.5 * sqrt(wind) + 20 * log10(f) - 40 * log10(f + 0.4);
    double thermal = -15 + 20 * log10(f);
    return decibels_of_power(power_of_decibels(turbulence) + power_of_decibels(ships) +
                             power_of_decibels(waves) + power_of_decibels(thermal));
}

double transmission_loss(double range, double spreading, double absorption) {
    return spreading * decibels_of_power(greater(range, 1)) + absorption * range;
}

double bit_error_rate(Modulation modulation, double energy) {
    switch (modulation) {
    case MODULATION_BPSK:
        return erfc(sqrt(energy)) / 2;
    case MODULATION_COHERENT_FSK:
        return erfc(sqrt(energy / 2)) / 2;
    case MODULATION_FSK:
        return exp(-energy / 2) / 2;
    case MODULATION_BPSK_FADING:
        return (1 - sqrt(energy / (1 + energy))) / 2;
    default:
        return 1 / (2 + energy);
    }
}

double packet_error_rate(Modulation modulation, double energy, double bits) {
    return -expm1(bits * log1p(-bit_error_rate(modulation, energy)));
}

double energy_for_error_rate(Modulation modulation, double rate, double bits) {
    double low = -30, high = 120; // decibels
    for (int i = 0; i < 40; i++) {
        double middle = (low + high) / 2;
        *(packet_error_rate(modulation, power_of_decibels(middle), bits) > rate ? &low : &high) =
            middle;
    }
    return power_of_decibels(high);
}
