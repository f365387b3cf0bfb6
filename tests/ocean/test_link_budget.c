#include "ocean/link_budget.h"
#include "support/suite.h"

TEST(ambient_noise_follows_wenz) {
    ASSERT_NEAR(ambient_noise(1e3, 0.5, 0), 45.373, 1e-3);
    ASSERT_NEAR(ambient_noise(10e3, 0.5, 0), 29.355, 1e-3);
    ASSERT_NEAR(ambient_noise(10e3, 0.5, 10), 53.036, 1e-3);
    ASSERT_NEAR(ambient_noise(25e3, 0.5, 5), 38.548, 1e-3);
    ASSERT_NEAR(ambient_noise(100e3, 0.5, 5), 28.944, 1e-3);
}

TEST(a_kilometre_costs_its_spreading_and_absorption) {
    ASSERT_NEAR(transmission_loss(1000, 1.5, 6.1048e-3), 51.105, 1e-3);
    ASSERT_NEAR(transmission_loss(0, 2, 0), 0, 1e-12);
}

TEST(bit_error_rates_are_the_textbook_s) {
    const double rates[][3] = {{7.865e-2, 2.388e-3, 3.872e-6},
                               {1.587e-1, 2.301e-2, 7.827e-4},
                               {3.033e-1, 6.831e-2, 3.369e-3},
                               {1.464e-1, 5.300e-2, 2.327e-2},
                               {3.333e-1, 1.672e-1, 8.333e-2}};
    const double decibels[] = {0, 6, 10};
    for (Modulation m = 0; m <= MODULATION_FSK_FADING; m++)
        for (int i = 0; i < 3; i++)
            ASSERT_NEAR(bit_error_rate(m, power_of_decibels(decibels[i])) / rates[m][i], 1, 1e-3);
    double lost = 1 - pow(1 - 2.388e-3, 256);
    ASSERT_NEAR(packet_error_rate(MODULATION_BPSK, power_of_decibels(6), 256), lost, 1e-4);
    ASSERT_NEAR(decibels_of_power(energy_for_error_rate(MODULATION_BPSK, lost, 256)), 6, 1e-3);
}
