// A Ping360's raw samples in a pool: ring-down, speckle, the surface and the floor, the wall, its
// second bounce, and now and then something that is not on any map.
#ifndef GHOSTPOOL_TESTS_LOCALIZE_PING_SIMULATOR_H
#define GHOSTPOOL_TESTS_LOCALIZE_PING_SIMULATOR_H

#include "base/random.h"
#include "geometry/pool.h"

enum { PING_SAMPLES = 400 };
#define PING_STEP 0.03

// `head` looks along its +x, with a fan that is `fan` radians high.
void simulate_ping(const Pool *pool, Pose head, double fan, int background, Random *random,
                   uint8_t samples[PING_SAMPLES]);

#endif
