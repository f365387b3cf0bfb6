// libghostpool: the sea, CTDs and magnetometers. docs/sea.md is the manual.
// Temperatures are °C, and magnetic fields tesla. What is not known is NAN.
#ifndef GHOSTPOOL_SEA_H
#define GHOSTPOOL_SEA_H

#include "../ghostpool.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef enum {
    GPOOL_GROUND_SEA,     // the seabed is under water here
    GPOOL_GROUND_NONE,    // the scene has no seabed
    GPOOL_GROUND_LAND,    // it is at or above the surface
    GPOOL_GROUND_NO_DATA, // its grid has a hole here
    GPOOL_GROUND_OUTSIDE, // beyond its grid
} gpool_ground;

typedef struct {
    double time; // on the world's clock
    gpool_ground ground;
    double seabed;  // its depth; negative on land
    double ice;     // the depth of its underside; NAN in open water
    double surface; // its z, so negative on a crest
    double temperature, salinity, sound_speed, density;
    double pressure; // gauge, in pascals
    double current[3], wind[3], magnetic_field[3];
} gpool_conditions;

// Fetches the conditions at up to 2048 places: north, east and down, one after another. `time` is
// on the world's clock, or NAN for now. Anyone in the world may ask.
gpool_status gpool_probe(gpool_client *client, const double *places, size_t count, double time,
                         double timeout);

// Those at one of the places, or NULL beyond the last. They last until the next probe.
const gpool_conditions *gpool_probe_result(const gpool_client *client, size_t index);

// An even grid along north, east and down. Along an axis with one node it holds everywhere.
typedef struct {
    size_t size; // set by GPOOL_FIELD_DEFAULTS
    double corner[3], spacing[3];
    uint32_t counts[3];
    // Each is NULL, or has a value for every node: east changes fastest, then north, then down.
    // NAN leaves a node to the scene. All together may have 16000 values.
    const float *temperature, *salinity, *northward, *eastward, *downward;
} gpool_field;

// clang-format off
#define GPOOL_FIELD_DEFAULTS \
    {sizeof(gpool_field), {0, 0, 0}, {1, 1, 1}, {1, 1, 1}, NULL, NULL, NULL, NULL, NULL}
// clang-format on

// Puts a field in place of the scene's, and of the last one. NULL withdraws it.
gpool_status gpool_supply(gpool_client *client, const gpool_field *field, double timeout);

typedef struct {
    uint64_t number; // counts its samples from 1; 0 if it has given none
    double time;     // when it was measured, on the world's clock
    double temperature, salinity, conductivity, sound_speed, depth; // conductivity is in S/m
} gpool_ctd;

typedef struct {
    uint64_t number;
    double time;
    double field[3], total; // in the sensor's frame
} gpool_magnetometer;

// Each fetches the newest reading of a virtual vehicle's sensor, or of a ghost's. A NULL `sensor`
// is the first of its type. `*reading` is NULL on failure, and lasts until the function's next
// call.
gpool_status gpool_read_ctd(gpool_client *client, const char *robot, const char *sensor,
                            double timeout, const gpool_ctd **reading);
gpool_status gpool_read_magnetometer(gpool_client *client, const char *robot, const char *sensor,
                                     double timeout, const gpool_magnetometer **reading);

// Each adds the virtual anomaly to the joined robot's real reading, in place, and never waits: it
// is the one at the last pose that the world answered. If that is over a second old, the reading
// stays as it is and is GPOOL_SOURCE_STALE. Give NULL or NAN for a value that the sensor does not
// measure.
gpool_source gpool_fuse_ctd(gpool_client *client, const char *sensor, double *temperature,
                            double *salinity);
gpool_source gpool_fuse_magnetometer(gpool_client *client, const char *sensor, double field[3],
                                     double *total);

#ifdef __cplusplus
}
#endif

#endif
