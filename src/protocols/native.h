// Between the native protocol's integers (firmware-bridge/) and samples and results.
#ifndef GHOSTPOOL_PROTOCOLS_NATIVE_H
#define GHOSTPOOL_PROTOCOLS_NATIVE_H

#include "base/sample.h"
#include "gpfw_wire.h"

// The robot's millisecond clock, followed across its wraps. A zeroed one is ready.
typedef struct {
    bool started;
    uint32_t last;
    int64_t milliseconds;
} MillisecondClock;

double millisecond_clock_read(MillisecondClock *clock, uint32_t reading);

uint32_t native_from_reading(double reading);
double native_to_reading(uint32_t range_mm);
gpfw_pose native_from_pose(Pose pose);

// Sensors are numbered on the wire as the robot lists its `range` sensors. Returns the mask of
// those in the report that the robot does not have.
unsigned native_read_report(const RobotSpec *robot, const gpfw_frame *frame,
                            const gpfw_report *report, MillisecondClock *clock, Sample *sample);
size_t native_write_reply(const RobotSpec *robot, const Result *result, uint16_t sequence,
                          uint8_t wire[GPFW_MAX_WIRE_BYTES]);

#endif
