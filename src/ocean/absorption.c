#include "ocean/absorption.h"

#include <math.h>

// How a salt that relaxes at `relaxation` kHz absorbs, for a coefficient of one.
static double relaxing(double relaxation, double kilohertz) {
    double square = kilohertz * kilohertz;
    return relaxation * square / (relaxation * relaxation + square);
}

static double pure_water(double kilohertz, double t, double depth) {
    double viscous = t < 20 ? 4.937e-4 + t * (-2.59e-5 + t * (9.11e-7 - 1.5e-8 * t))
                            : 3.964e-4 + t * (-1.146e-5 + t * (1.45e-7 - 6.5e-10 * t));
    return viscous * (1 + depth * (-3.83e-5 + 4.9e-10 * depth)) * kilohertz * kilohertz;
}

double absorption_francois_garrison(double kilohertz, AbsorbingWater water) {
    double t = water.temperature, salinity = water.salinity, depth = water.depth;
    if (kilohertz <= 0)
        return 0;
    double kelvin = t + 273, speed = 1412 + 3.21 * t + 1.19 * salinity + 0.0167 * depth;
    double boric_acid = 8.86 / speed * pow(10, 0.78 * water.ph - 5) *
                        relaxing(2.8 * sqrt(salinity / 35) * pow(10, 4 - 1245 / kelvin), kilohertz);
    double magnesium_sulphate =
        21.44 * salinity / speed * (1 + 0.025 * t) * (1 + depth * (-1.37e-4 + 6.2e-9 * depth)) *
        relaxing(8.17 * pow(10, 8 - 1990 / kelvin) / (1 + 0.0018 * (salinity - 35)), kilohertz);
    return boric_acid + magnesium_sulphate + pure_water(kilohertz, t, depth);
}
