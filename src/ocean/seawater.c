#include "ocean/seawater.h"

#include <math.h>
#include <stddef.h>

// Rows are powers of pressure and columns are powers of temperature.
typedef double Table[4][6];

static const Table PURE = {{1402.388, 5.03711, -5.80852e-2, 3.3420e-4, -1.478e-6, 3.1464e-9},
                           {0.153563, 6.8982e-4, -8.1788e-6, 1.3621e-7, -6.1185e-10},
                           {3.126e-5, -1.7107e-6, 2.5974e-8, -2.5335e-10, 1.0405e-12},
                           {-9.7729e-9, 3.8504e-10, -2.3643e-12}};
static const Table LINEAR = {{1.389, -1.262e-2, 7.164e-5, 2.006e-6, -3.21e-8},
                             {9.4742e-5, -1.258e-5, -6.4885e-8, 1.0507e-8, -2.0122e-10},
                             {-3.9064e-7, 9.1041e-9, -1.6002e-10, 7.988e-12},
                             {1.1e-10, 6.649e-12, -3.389e-13}};
static const Table THREE_HALVES = {{-1.922e-2, -4.42e-5}, {7.3637e-5, 1.7945e-7}};
static const Table SQUARE = {{1.727e-3}, {-7.9836e-6}};

static double evaluate(const Table table, double temperature, double pressure) {
    double sum = 0;
    for (size_t row = 4; row-- > 0;) {
        double term = 0;
        for (size_t column = 6; column-- > 0;)
            term = term * temperature + table[row][column];
        sum = sum * pressure + term;
    }
    return sum;
}

double seawater_sound_speed(double temperature, double salinity, double pressure) {
    double t = 1.00024 * temperature; // the formula uses the scale of 1968
    return evaluate(PURE, t, pressure) +
           salinity * (evaluate(LINEAR, t, pressure) +
                       sqrt(salinity) * evaluate(THREE_HALVES, t, pressure) +
                       salinity * evaluate(SQUARE, t, pressure));
}

// Each is a sum of terms in salinity to the powers 0, 1, 1.5 and 2.
static const Table SURFACE_DENSITY[] = {
    {{999.842594, 6.793952e-2, -9.095290e-3, 1.001685e-4, -1.120083e-6, 6.536332e-9}},
    {{8.24493e-1, -4.0899e-3, 7.6438e-5, -8.2467e-7, 5.3875e-9}},
    {{-5.72466e-3, 1.0227e-4, -1.6546e-6}},
    {{4.8314e-4}}};
static const Table BULK_MODULUS[] = {{{19652.21, 148.4206, -2.327105, 1.360477e-2, -5.155288e-5},
                                      {3.239908, 1.43713e-3, 1.16092e-4, -5.77905e-7},
                                      {8.50935e-5, -6.12293e-6, 5.2787e-8}},
                                     {{54.6746, -0.603459, 1.09987e-2, -6.1670e-5},
                                      {2.2838e-3, -1.0981e-5, -1.6078e-6},
                                      {-9.9348e-7, 2.0816e-8, 9.1697e-10}},
                                     {{7.944e-2, 1.6483e-2, -5.3009e-4}, {1.91075e-4}},
                                     {{0}}};

static double evaluate_salted(const Table tables[4], double t, double salinity, double pressure) {
    return evaluate(tables[0], t, pressure) +
           salinity * (evaluate(tables[1], t, pressure) +
                       sqrt(salinity) * evaluate(tables[2], t, pressure) +
                       salinity * evaluate(tables[3], t, pressure));
}

double seawater_density(double temperature, double salinity, double pressure) {
    double t = 1.00024 * temperature, density = evaluate_salted(SURFACE_DENSITY, t, salinity, 0);
    return pressure == 0
               ? density
               : density / (1 - pressure / evaluate_salted(BULK_MODULUS, t, salinity, pressure));
}

double seawater_depth(double pressure, double latitude) {
    double p = 10 * pressure, x = sin(latitude) * sin(latitude);
    return p * (9.72659 + p * (-2.2512e-5 + p * (2.279e-10 - 1.82e-15 * p))) /
           (9.780318 * (1 + x * (5.2788e-3 + 2.36e-5 * x)) + 1.092e-6 * p);
}

double seawater_pressure(double depth, double latitude) {
    double pressure = depth / 9.9;
    for (int i = 0; i < 4 && depth > 0; i++)
        pressure *= depth / seawater_depth(pressure, latitude);
    return pressure;
}

static const double STANDARD_CONDUCTIVITY = 4.2914; // of salinity 35 at 15 °C

// Of standard sea water at this temperature, as a share of the above.
static double standard_ratio(double t) {
    return 0.6766097 + t * (2.00564e-2 + t * (1.104259e-4 + t * (-6.9698e-7 + t * 1.0031e-9)));
}

static double pressure_factor(double t, double ratio, double pressure) {
    double p = 10 * pressure;
    return 1 + p * (2.070e-5 + p * (-6.370e-10 + p * 3.989e-15)) /
                   (1 + t * (3.426e-2 + t * 4.464e-4) + ratio * (4.215e-1 - 3.107e-3 * t));
}

double seawater_salinity(double temperature, double conductivity, double pressure) {
    static const Table PLAIN = {{0.0080, -0.1692, 25.3851, 14.0941, -7.0261, 2.7081}};
    static const Table WARMED = {{0.0005, -0.0056, -0.0066, -0.0375, 0.0636, -0.0144}};
    double t = 1.00024 * temperature, ratio = fmax(conductivity, 0) / STANDARD_CONDUCTIVITY;
    double root = sqrt(ratio / (pressure_factor(t, ratio, pressure) * standard_ratio(t)));
    double warmth = (t - 15) / (1 + 0.0162 * (t - 15));
    // Less the constant terms near zero, so that water that does not conduct has no salt.
    double fresh = (PLAIN[0][0] + warmth * WARMED[0][0]) / (1 + 600 * root * root);
    return fmax(0, evaluate(PLAIN, root, 0) + warmth * evaluate(WARMED, root, 0) - fresh);
}

double seawater_conductivity(double temperature, double salinity, double pressure) {
    double conductivity = 1e-3 + salinity / 10;
    for (int i = 0; i < 5; i++) { // Newton's method; the curve is nearly straight
        double found = seawater_salinity(temperature, conductivity, pressure);
        double slope =
            (seawater_salinity(temperature, conductivity + 1e-5, pressure) - found) / 1e-5;
        conductivity = slope > 1 ? fmax(0, conductivity + (salinity - found) / slope) : 0;
    }
    return salinity > 0 ? conductivity : 0;
}
