// Ties a bridge to a virtual vehicle, in place of a real robot: it takes a controller's commands to
// the world, and makes the vehicle's pose the robot's. Samples are then on the world's clock.
// It does no I/O of its own and reads no clock.
#ifndef GHOSTPOOL_BRIDGE_TETHER_H
#define GHOSTPOOL_BRIDGE_TETHER_H

#include "ghostpool.pb-c.h"
#include "protocols/native_drive.h"
#include "record/recorder.h"
#include "synth/tracker.h"

// What it points to must outlive the tether.
typedef struct {
    const char *vehicle;
    Tracker *tracker;
    // Sends a request whose id is set, or is false if the world is not there.
    bool (*send)(void *context, Gpool__Request *request);
    void *context;
} TetherSetup;

// The vehicle after a command. It lasts for the call.
typedef struct {
    BodyMotion motion;
    const Gpool__VehicleReport *report;
} VehicleNews;

typedef struct {
    double shares[GPFW_MAX_ACTUATORS]; // those beyond the vehicle's actuators are ignored
    double seconds; // in lockstep, how long the world is to run; 0 lets it run freely
    bool afresh;    // the vehicle first goes back to where the bridge found it
    // Is not called if the command is dropped.
    void (*answer)(void *context, uint64_t tag, const VehicleNews *news);
    void *context;
    uint64_t tag;
} Steering;

typedef struct Tether Tether;

// The caller frees it with free().
Tether *tether_new(const TetherSetup *setup);
// From now on the vehicle's navigation readings are recorded. Accepts NULL for either.
void tether_record(Tether *tether, Recorder *recorder);

// Whether the world has said where the vehicle is, or why it will not. True for NULL.
bool tether_is_ready(const Tether *tether);

// One command is with the world at a time, and one waits. A newer one takes the place of that.
void tether_steer(Tether *tether, const Steering *steering, double now);
uint64_t tether_drops(const Tether *tether);

// The newest reading of the vehicle's DVL with this index among its beam sensors. NULL for NULL.
const NavigationReading *tether_dvl(const Tether *tether, size_t sensor);

// It ignores replies to others' requests. Accepts NULL.
void tether_take_reply(Tether *tether, const Gpool__Reply *reply, double now);

// Does what is due, and returns when to call again.
double tether_tick(Tether *tether, double now);

#endif
