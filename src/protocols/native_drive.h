// Between the integers of firmware-bridge/src/gpfw_drive.h and SI units.
#ifndef GHOSTPOOL_PROTOCOLS_NATIVE_DRIVE_H
#define GHOSTPOOL_PROTOCOLS_NATIVE_DRIVE_H

#include "base/maths.h"
#include "base/navigation.h"
#include "gpfw_drive.h"

// From a frame that gpfw_decode_drive accepted, each from -1 to 1. Those that it lacks are 0.
void native_read_shares(const gpfw_frame *frame, double shares[GPFW_MAX_ACTUATORS]);

typedef struct {
    double time;
    Pose pose;
    Vec3 velocity, spin; // over the ground, in the body's frame
    uint8_t flags;       // GPFW_MOTION_
} BodyMotion;

size_t native_write_motion(const BodyMotion *motion, uint16_t sequence,
                           uint8_t wire[GPFW_MAX_WIRE_BYTES]);

size_t native_write_navigation(size_t sensor, Instrument type, const NavigationReading *reading,
                               uint16_t sequence, uint8_t wire[GPFW_MAX_WIRE_BYTES]);

#endif
