#include "ocean/optics.h"

#include <stddef.h>

const char *const JERLOV_NAMES[] = {"I",  "IA", "IB", "II", "III", "1C",
                                    "3C", "5C", "7C", "9C", NULL};

// Jerlov 1976, Table XXVII.
static const double DIFFUSE[LIGHT_BANDS][JERLOV_TYPES] = {
    {0.36, 0.37, 0.375, 0.40, 0.445, 0.45, 0.46, 0.54, 0.63, 0.76},
    {0.063, 0.067, 0.072, 0.089, 0.12, 0.12, 0.19, 0.30, 0.46, 0.63},
    {0.019, 0.026, 0.036, 0.068, 0.135, 0.25, 0.39, 0.56, 0.89, 1.6}};

double optics_diffuse_attenuation(Jerlov type, LightBand band) {
    return DIFFUSE[band][type];
}

// Particles scatter all colours about alike, and green is where they matter most beside the water.
static double scattering(Jerlov type) {
    return 1.5 * DIFFUSE[LIGHT_GREEN][type];
}

double optics_beam_attenuation(Jerlov type, LightBand band) {
    return DIFFUSE[band][type] + scattering(type);
}

double optics_backscatter(Jerlov type) {
    return 0.04 * scattering(type);
}
