// What a real robot gets wrong, for a stand-in to get wrong too: it turns true poses and ranges
// into reported ones. Metres, radians, seconds, NED. The same seed and calls give the same results.
#ifndef GHOSTPOOL_AGENTS_FAULTS_H
#define GHOSTPOOL_AGENTS_FAULTS_H

#include "base/random.h"
#include "geometry/pool.h"

// All zero for a perfect robot. The seed picks the sign of the speed error and of the drift.
typedef struct {
    double speed_error;   // the share by which dead reckoning misjudges every distance
    double position_walk; // its random walk, by the root of a second
    double heading_drift; // a second
    double heading_walk;  // by the root of a second
    double compass_error; // the most that the steel in a wall pulls the heading aside
    double range_sigma;
    double lag;       // how long before its time stamp a range is measured
    double lost;      // the chance that a range is invalid
    double multipath; // that it came by a longer way
    double stray;     // that it came from something nearer, such as a diver or bubbles
} FaultSpec;

// 2 % of speed, 3 degrees a minute, 2 cm of noise, 10 % false echoes, 3 % lost, 0.2 s of lag.
extern const FaultSpec TYPICAL_FAULTS;

enum { FAULTS_REMEMBERED = 256 };

// A plain value. Its fields are private.
typedef struct {
    FaultSpec spec;
    const Pool *pool;
    Random motion, echoes; // apart, so that more ranges do not change the drift
    double scale, drift, heading_error, field_phase;
    Vec3 reckoned;
    size_t count;
    double times[FAULTS_REMEMBERED];
    Pose truths[FAULTS_REMEMBERED];
} Faults;

// The pool is borrowed.
void faults_start(Faults *faults, const FaultSpec *spec, const Pool *pool, uint64_t seed);

// Moves on to a later time and returns the pose that the robot believes in. Dead reckoning starts
// at the first true position; depth, roll and pitch stay true.
Pose faults_move(Faults *faults, double time, Pose truth);

// The true pose from which a range that is stamped now was measured: `lag` before the last move,
// or the oldest remembered. There must have been a move.
Pose faults_lagged_pose(const Faults *faults);

// What the sensor reports for a true reading, as in base/sense.h. A hit stays above zero.
double faults_range(Faults *faults, double reading);

#endif
