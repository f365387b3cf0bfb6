// What the water is and does at a place and time. Places are NED in metres, and times are the
// world's, in seconds. Each answer is a pure function of those and of the scene's seed. A Sea never
// changes and is shared by counting references, so any thread may ask it.
//
// Where a gridded field has no data these give the scene's other water, since a vehicle must swim
// in something; sea_gap tells when that is so.
#ifndef GHOSTPOOL_OCEAN_SEA_H
#define GHOSTPOOL_OCEAN_SEA_H

#include "ocean/field.h"
#include "ocean/waves.h"

#include <stdint.h>

typedef struct Sea Sea;

typedef struct {
    double temperature; // °C
    double salinity;    // practical
    double pressure;    // gauge, in bar, under a calm surface
    double sound_speed; // m/s
    double density;     // kg/m³, at that pressure
} Water;

// Any may be NULL.
typedef struct {
    SeaField *of[FIELD_KINDS];
} Fields;

void fields_release(Fields *fields);

// Each returns one reference, and retains the fields that it is given.
//
// Copies the spec.
Sea *sea_new(const SeaSpec *spec, uint64_t seed);
// The same sea with a site's fields, whose temperature and salinity stand in for the spec's, and
// whose current adds to it.
Sea *sea_with_site(const Sea *sea, const Fields *fields);
// The same sea with a client's fields in place of any earlier ones. They are in the world's frame,
// and where they have data they stand in for all but plumes and waves.
Sea *sea_with_supply(const Sea *sea, const Fields *fields);
Sea *sea_retain(Sea *sea);
void sea_release(Sea *sea); // accepts NULL

const SeaSpec *sea_spec(const Sea *sea);
const Waves *sea_waves(const Sea *sea);
const Fields *sea_site_fields(const Sea *sea);
bool sea_is_supplied(const Sea *sea);
// Whether, at any one time, its current, density and surface are the same everywhere.
bool sea_is_uniform(const Sea *sea);

// Whether the site's field of this kind lacks data here; GAP_NONE also where there is no such
// field.
Gap sea_gap(const Sea *sea, FieldKind kind, Vec3 at, double time);

// The water's velocity in m/s: every current, and the waves' own motion.
Vec3 sea_current(const Sea *sea, Vec3 at, double time);

// The same without the waves.
Vec3 sea_drift(const Sea *sea, Vec3 at, double time);

// The surface water at the site's origin when the scene starts, with no plume in it. A pool's own
// water stands for this, so a difference from it is an anomaly.
Water sea_reference_water(const Sea *sea);

Water sea_water(const Sea *sea, Vec3 at, double time);
double sea_sound_speed(const Sea *sea, Vec3 at, double time);

// For buoyancy: as at the surface's pressure, since a hull is squeezed about as much as water is.
// Use a vehicle's own density unless sea_spec(sea)->has_density.
double sea_density(const Sea *sea, Vec3 at, double time);

// The z of the surface above or below a place, so negative on a crest; 0 in a calm.
double sea_surface(const Sea *sea, Vec3 at, double time);

// The air's velocity 10 m up, in m/s.
Vec3 sea_wind(const Sea *sea, double time);

// In tesla: the Earth's field and the sources', and the sources' alone.
Vec3 sea_magnetic_field(const Sea *sea, Vec3 at);
Vec3 sea_magnetic_anomaly(const Sea *sea, Vec3 at);

#endif
