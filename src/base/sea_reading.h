// What a CTD or a magnetometer reads: plain values that can be copied.
#ifndef GHOSTPOOL_BASE_SEA_READING_H
#define GHOSTPOOL_BASE_SEA_READING_H

#include "base/robot_spec.h"

#include <stdint.h>

// These have the same numbers on the wire.
typedef enum { SEA_CTD, SEA_MAGNETOMETER, SEA_SENSOR_TYPES } SeaSensorType;
enum { CTD_TEMPERATURE, CTD_SALINITY, CTD_CONDUCTIVITY, CTD_SOUND_SPEED, CTD_DEPTH, SEA_VALUES };
enum { MAGNETIC_X, MAGNETIC_Y, MAGNETIC_Z, MAGNETIC_TOTAL, MAGNETIC_VALUES };

// In °C, S/m, m/s, metres and tesla. What is not known is NaN.
typedef struct {
    SeaSensorType type;
    uint64_t number;            // counts the sensor's samples from 1; 0 if it has given none
    double time;                // when it was measured, on the world's clock
    double values[SEA_VALUES];  // the virtual sensor's
    double anomaly[SEA_VALUES]; // what to add to a real one's
} SeaReading;

static inline size_t sea_value_count(SeaSensorType type) {
    return type == SEA_CTD ? (size_t)SEA_VALUES : (size_t)MAGNETIC_VALUES;
}

// What a world last said of a real robot's sensors.
enum { MOST_SEA_SENSORS = 8 };
typedef struct {
    double heard; // when, on this machine's clock
    size_t count;
    char names[MOST_SEA_SENSORS][NAME_SIZE];
    SeaReading readings[MOST_SEA_SENSORS];
    char trouble[NAME_SIZE]; // finishes "the robot ...", or is empty
} Anomalies;

#endif
