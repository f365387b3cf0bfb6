// What each navigation sensor makes of how its robot moves.
#ifndef GHOSTPOOL_MANAGERS_NAVIGATION_INSTRUMENTS_H
#define GHOSTPOOL_MANAGERS_NAVIGATION_INSTRUMENTS_H

#include "ocean/sea.h"
#include "scene/navigation_device.h"
#include "vehicle/inertial.h"

typedef struct {
    double time;
    Pose pose;
    Vec3 velocity, spin; // over the ground, in the body's frame
} Truth;

// What one sensor carries from one sample to the next. A zeroed one is ready.
typedef struct {
    bool sampled;
    double time;
    Vec3 velocity; // an IMU's, in the world's frame
    double wander[MOST_NAVIGATION_VALUES];
} InstrumentMemory;

// Fills all of the reading but its number. A DVL's altitude and lock are left to the caller.
void instrument_sample(const Device *device, const Sea *sea, const Truth *truth, Random random,
                       InstrumentMemory *memory, NavigationReading *reading);

// For an IMU, the same in two halves. Between them, inertials_feel takes many at once.
void imu_begin_sample(const InstrumentMemory *memory, double time, Inertial *inertial);
void imu_end_sample(const Device *device, double time, const Inertial *inertial, Random random,
                    InstrumentMemory *memory, NavigationReading *reading);

// Makes it a reading with no fix or lock.
void instrument_fail(NavigationReading *reading);

#endif
