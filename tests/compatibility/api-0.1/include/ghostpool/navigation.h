// libghostpool: navigation sensors. docs/vehicles.md is the manual.
#ifndef GHOSTPOOL_NAVIGATION_H
#define GHOSTPOOL_NAVIGATION_H

#include "../ghostpool.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef enum {
    GPOOL_INSTRUMENT_IMU,
    GPOOL_INSTRUMENT_PRESSURE,
    GPOOL_INSTRUMENT_COMPASS,
    GPOOL_INSTRUMENT_GPS,
    GPOOL_INSTRUMENT_DVL,
} gpool_instrument;

// Vectors are in the sensor's own frame. What the sensor does not measure is NAN.
typedef struct {
    const char *sensor;
    gpool_instrument type;
    uint64_t number; // counts its samples from 1; 0 if it has given none
    double time;     // when it was measured, on the world's clock
    bool valid;      // false with no sample, no fix or no bottom lock

    double force[3], spin[3], rpy[3];        // IMU; the force is specific, so (0, 0, -9.81) at rest
    double depth, pressure;                  // the pressure is absolute, in pascals
    double heading, field[3];                // compass: magnetic; the field is in tesla
    double north, east, latitude, longitude; // GPS; the last two need the scene's `origin`
    double velocity[3], altitude;            // DVL
} gpool_navigation;

// Fetches the newest reading of each navigation sensor on a virtual vehicle, or on a real robot
// that has joined. Anyone in the world may ask.
gpool_status gpool_navigate(gpool_client *client, const char *robot, double timeout);

// One of those, in the scene's order, or NULL beyond the last. It lasts until the next fetch.
const gpool_navigation *gpool_navigation_reading(const gpool_client *client, size_t index);

#ifdef __cplusplus
}
#endif

#endif
