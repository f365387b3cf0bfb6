// The sea as a scene describes it: plain values that can be copied. Metres, radians, seconds, NED.
#ifndef GHOSTPOOL_OCEAN_SEA_SPEC_H
#define GHOSTPOOL_OCEAN_SEA_SPEC_H

#include "ocean/geography.h"

typedef struct {
    bool has_origin;
    GeoPoint origin; // of x = y = 0; see geography.h

    double temperature, salinity;
    double sound_speed, density; // 0 where they follow from those
    bool has_density;            // the scene says something from which it follows
    Vec3 current;

    Vec3 wind;
    Vec3 earth_field; // tesla
} SeaSpec;

// Still sea water of 1500 m/s and 1026 kg/m³, for a scene that says nothing.
SeaSpec sea_spec_default(void);

#endif
