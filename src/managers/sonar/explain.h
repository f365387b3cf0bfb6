// Which real echoes the pool accounts for, given how well the sensor's pose is known. Metres.
#ifndef GHOSTPOOL_MANAGERS_SONAR_EXPLAIN_H
#define GHOSTPOOL_MANAGERS_SONAR_EXPLAIN_H

#include "base/sense.h"
#include "geometry/beam.h"

// Widens a stretch to hold the real hits that one echo of the pool may be.
void explain_echo(Stretch *stretch, Echo echo, Uncertainty doubt, double sigma);

// The hits that a range finder could get from the pool. `sigma` is the deviation of its ranges.
Stretch explain_hit(Beam beam, const Pool *pool, Uncertainty doubt, double sigma);

// Sets the echo's `pool`: where a fan meets the wall, and the surface and the floor before it.
void explain_ping(Beam beam, const Pool *pool, Uncertainty doubt, GhostEcho *echo);

#endif
