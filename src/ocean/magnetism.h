// Magnetic fields, in tesla and NED.
#ifndef GHOSTPOOL_OCEAN_MAGNETISM_H
#define GHOSTPOOL_OCEAN_MAGNETISM_H

#include "ocean/sea_spec.h"

// The Earth as one tilted dipole, from the first terms of the reference field of 2020.
Vec3 earth_field_at(GeoPoint place);

// Within 5 cm of the source it stops growing.
Vec3 dipole_field(const Dipole *dipole, Vec3 at);

#endif
