// Properties of fresh and salt water. Temperature in °C, practical salinity, gauge pressure in bar.
#ifndef GHOSTPOOL_OCEAN_SEAWATER_H
#define GHOSTPOOL_OCEAN_SEAWATER_H

// In m/s, by Chen and Millero (UNESCO 1983): good from 0 to 40 °C, salinity 0 to 40, to 1000 bar.
double seawater_sound_speed(double temperature, double salinity, double pressure);

// In kg/m³, by the equation of state of 1980.
double seawater_density(double temperature, double salinity, double pressure);

// Between pressure and metres of standard sea water (UNESCO 1983). The latitude is in radians.
double seawater_depth(double pressure, double latitude);
double seawater_pressure(double depth, double latitude);

// In S/m, and back, by the practical salinity scale of 1978.
double seawater_conductivity(double temperature, double salinity, double pressure);
double seawater_salinity(double temperature, double conductivity, double pressure);

#endif
