// The sea as a scene describes it: plain values that can be copied. Metres, radians, seconds, NED.
#ifndef GHOSTPOOL_OCEAN_SEA_SPEC_H
#define GHOSTPOOL_OCEAN_SEA_SPEC_H

#include "ocean/geography.h"
#include "ocean/siting.h"

enum { MOST_LAYERS = 1024, MOST_CURRENTS = 16, MOST_PLUMES = 32, MOST_DIPOLES = 128 };

// Values by depth: straight between the layers, and level beyond the first and the last.
typedef struct {
    size_t count; // 0 for no profile
    double depths[MOST_LAYERS], values[MOST_LAYERS];
} DepthProfile;

// Noise that forgets itself in `memory` seconds: a first-order Gauss-Markov process on each axis.
typedef struct {
    Vec3 sigma;
    double memory;
} Wander;

typedef enum { CURRENT_LAYERED, CURRENT_TIDAL, CURRENT_GAUSS_MARKOV, CURRENT_EKMAN } CurrentType;

// One of those that add up to the water's motion. Layers are in SeaSpec.layers.
typedef struct {
    CurrentType type;
    Vec3 major, minor; // tidal: the velocities at the flood, and a quarter of a period later
    double period, phase;
    Wander wander;
    Vec3 stress;      // Ekman: the wind's on the surface, in pascals
    double viscosity; // m²/s
} CurrentSpec;

typedef struct {
    double height;    // significant; 0 for a calm
    double frequency; // of the peak, in rad/s
    double gamma;     // JONSWAP's; 1 is the spectrum of Pierson and Moskowitz
    double bearing;   // towards which they run
    double spread;    // the deviation of their directions
    double depth;     // of the water; INFINITY for deep
} WaveSpec;

// Water that differs from that around it, most at its source and falling off as a Gaussian.
typedef struct {
    Vec3 source;
    double radius, height;        // the deviations across and up
    double temperature, salinity; // added at the source
    double length;                // downstream, where it has grown twice as wide; 0 for a ball
    double rise;                  // metres up for each metre downstream
    Vec3 heading;                 // level and of length one; zero to follow the current
} Plume;

// At a point, or spread along a line.
typedef struct {
    Vec3 from, to;
    Vec3 moment; // A m², or that for each metre of a line
} Dipole;

typedef struct {
    bool has_origin;
    GeoPoint origin; // of the site; see geography.h
    Siting siting;

    double temperature, salinity; // at the surface
    double sound_speed, density;  // 0 where they follow from those
    bool has_density;             // the scene says something from which it follows
    bool is_undescribed;          // those are the defaults, which give way to any field
    DepthProfile temperatures, salinities;
    size_t plume_count;
    Plume plumes[MOST_PLUMES];

    Vec3 current;           // steady, and the same everywhere
    DepthProfile layers[2]; // northward and eastward
    size_t current_count;
    CurrentSpec currents[MOST_CURRENTS];
    Vec3 wind; // the mean, 10 m up
    Wander gusts;
    WaveSpec waves;

    Vec3 earth_field; // tesla
    size_t dipole_count;
    Dipole dipoles[MOST_DIPOLES];
} SeaSpec;

// Still sea water of 1500 m/s and 1026 kg/m³, for a scene that says nothing.
SeaSpec sea_spec_default(void);

// For a profile that has a layer.
double depth_profile_at(const DepthProfile *profile, double depth);

#endif
