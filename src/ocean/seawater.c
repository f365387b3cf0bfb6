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
