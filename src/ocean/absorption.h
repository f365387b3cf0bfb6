// How fast water absorbs sound, in dB for each kilometre of the path. Frequencies are in kHz.
#ifndef GHOSTPOOL_OCEAN_ABSORPTION_H
#define GHOSTPOOL_OCEAN_ABSORPTION_H

#define SEAWATER_PH 8.0

typedef struct {
    double temperature; // °C
    double salinity;    // practical; 0 for fresh water
    double depth;       // metres
    double ph;          // matters only in salt water, below about 10 kHz
} AbsorbingWater;

// By Francois and Garrison (1982), for fresh and salt water.
double absorption_francois_garrison(double kilohertz, AbsorbingWater water);

#endif
