// Properties of fresh and salt water. Temperature in °C, practical salinity, gauge pressure in bar.
#ifndef GHOSTPOOL_OCEAN_SEAWATER_H
#define GHOSTPOOL_OCEAN_SEAWATER_H

// In m/s, by Chen and Millero (UNESCO 1983): good from 0 to 40 °C, salinity 0 to 40, to 1000 bar.
double seawater_sound_speed(double temperature, double salinity, double pressure);

#endif
