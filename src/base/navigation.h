// What a navigation sensor reads. SI units and radians; vectors are in the sensor's own frame.
#ifndef GHOSTPOOL_BASE_NAVIGATION_H
#define GHOSTPOOL_BASE_NAVIGATION_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// These have the same numbers on the wire. Each gives these values, in order.
typedef enum {
    INSTRUMENT_IMU,      // specific force x, y, z; rates of turn x, y, z; roll, pitch, yaw
    INSTRUMENT_PRESSURE, // depth; absolute pressure
    INSTRUMENT_COMPASS,  // magnetic heading; the field x, y, z in tesla
    INSTRUMENT_GPS,      // north, east; latitude and longitude, NaN if the scene has no origin
    INSTRUMENT_DVL,      // velocity over the ground x, y, z; altitude
    INSTRUMENTS,
} Instrument;

enum { MOST_NAVIGATION_VALUES = 9 };

static inline size_t instrument_values(Instrument type) {
    return type == INSTRUMENT_IMU ? 9 : type == INSTRUMENT_PRESSURE ? 2 : 4;
}

typedef struct {
    uint64_t number; // counts the sensor's samples from 1; 0 if it has given none
    double time;     // when it was measured, on the world's clock
    bool valid;      // if not, it has no fix or no bottom lock, and the values are NaN
    double values[MOST_NAVIGATION_VALUES];
} NavigationReading;

#endif
