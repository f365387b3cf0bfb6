// A stand-in for a real robot in a bare pool. It swims the pool's length, measures its ranges to
// the walls, reports them through firmware-bridge/, and steers by what comes back. It does no I/O.
#ifndef GHOSTPOOL_AGENTS_STAND_IN_H
#define GHOSTPOOL_AGENTS_STAND_IN_H

#include "agents/faults.h"
#include "gpfw_robot.h"
#include "vehicle/vehicle.h"

// As in the 1995 trial: poses at 10 Hz, and ranges with every tenth.
#define STAND_IN_STEP 0.1

typedef struct StandIn StandIn;

typedef struct {
    uint64_t seed; // sets its start, the water's drift and the noise
    // It has TYPICAL_FAULTS, and takes itself to be on its mark though it was put there by eye.
    bool faulty;
    double wander; // if not 0, it roams the pool for this many seconds, and heeds no reply
    const VehicleModel *model; // borrowed; it moves by these dynamics
    bool scans_each_step;
} StandInSetup;

// What it last measured.
typedef struct {
    double time;
    Pose truth, reported;
    size_t count;
    double ranges[GPFW_MAX_SENSORS]; // readings, as in base/sense.h
} StandInState;

// It retains the pool.
StandIn *stand_in_new(const RobotSpec *robot, Pool *pool, StandInSetup setup);
void stand_in_free(StandIn *stand_in);

// Measures, and writes a report for the bridge. Returns its size.
size_t stand_in_report(StandIn *stand_in, uint8_t wire[GPFW_MAX_WIRE_BYTES]);
const StandInState *stand_in_state(const StandIn *stand_in);
void stand_in_receive(StandIn *stand_in, const uint8_t *bytes, size_t size);
bool stand_in_answered(const StandIn *stand_in);

// For another brain than its own: its body, its side of the link, and a step with no steering.
VehicleState *stand_in_body(StandIn *stand_in);
gpfw_robot *stand_in_link(StandIn *stand_in);
void stand_in_coast(StandIn *stand_in);

// Steers, and moves on by one step. False once it has arrived, or has given up.
bool stand_in_swim(StandIn *stand_in);

// The x that counts as the far end of the pool.
double stand_in_finish_line(const RobotSpec *robot);

#endif
