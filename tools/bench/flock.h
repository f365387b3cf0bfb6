// The fleet that the cases share: two grids of BlueROV2s, one within the other, that circle
// opposite ways 2 m over a seabed. They keep meeting, and some collide.
#ifndef GHOSTPOOL_BENCH_FLOCK_H
#define GHOSTPOOL_BENCH_FLOCK_H

#include "world/fleet.h"

#define FLOCK_STEP 0.03
#define FLOCK_SEABED 12.0
#define FLOCK_IMU "{type: imu, rate: 100, accelerometer: {noise: 0.02}, gyro: {noise: 0.1}}"

// Adds them to the robots that a scene file ends with. `sensors` is the inside of a YAML list.
void flock_append(const char *path, int count, const char *sensors);
// A scene of only them.
void flock_write(const char *path, int count, const char *sensors);

// A world of 1,000 that has taken its first step.
World *flock_open(const char *sensors);
// Ends the run unless they moved.
void flock_close(World *world);

#endif
