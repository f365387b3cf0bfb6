// libghostpool: driving virtual vehicles. docs/running.md is the manual.
#ifndef GHOSTPOOL_FLEET_H
#define GHOSTPOOL_FLEET_H

#include "../ghostpool.h"

#ifdef __cplusplus
extern "C" {
#endif

// ---- A world of your own ----

#define GPOOL_SAME_SEED (-1)

typedef struct {
    size_t size;         // set by GPOOL_SCENE_DEFAULTS
    const char *program; // NULL for $GHOSTPOOL_PROGRAM, or else `ghostpool` on the PATH
    double step;         // seconds
    int64_t seed;        // in place of the scene's
    const char *record;  // a new .mcap file or a folder, or NULL
} gpool_scene_options;

#define GPOOL_SCENE_DEFAULTS                                                                       \
    { sizeof(gpool_scene_options), NULL, 0.02, GPOOL_SAME_SEED, NULL }

// As gpool_open, but with no server: it starts a process for this scene, and waits until that has
// loaded it. The world is paused, and ends with the client. `options` may be NULL.
gpool_status gpool_open_scene(gpool_client **client, const char *scene,
                              const gpool_scene_options *options);

// ---- Orders ----

// These only gather orders, for the next exchange below to send; that is where an unknown name is
// GPOOL_BAD_INPUT, and then none of them is carried out. `vehicle` may be NULL if there is only
// one. An order stands until another replaces it, and takes the vehicle from the scene's commands.

typedef enum {
    GPOOL_MOTION_FORCES = 1,
    GPOOL_MOTION_KINEMATIC,
    GPOOL_MOTION_REPORTED
} gpool_motion;
typedef enum { GPOOL_COURSE_WAYPOINTS = 1, GPOOL_COURSE_PATROL, GPOOL_COURSE_STATION } gpool_course;
typedef enum {
    GPOOL_FAULT_DEAD = 1,
    GPOOL_FAULT_STUCK,
    GPOOL_FAULT_SILENT,
    GPOOL_FAULT_MEND
} gpool_fault;

// `input` is an actuator, a force such as "surge", or "depth", "heading" or "speed".
gpool_status gpool_vehicle_set(gpool_client *client, const char *vehicle, const char *input,
                               double value);
// A command for each actuator in turn, from -1 through 0 (at rest) to 1.
gpool_status gpool_vehicle_shares(gpool_client *client, const char *vehicle, const double *shares,
                                  size_t count);
// `points` holds x, y and z for each of `count`.
gpool_status gpool_vehicle_go(gpool_client *client, const char *vehicle, gpool_course course,
                              const double *points, size_t count);
// A distance of 0 is a few lengths from the leader, and for avoiding it turns that off.
gpool_status gpool_vehicle_follow(gpool_client *client, const char *vehicle, const char *leader,
                                  double distance);
gpool_status gpool_vehicle_avoid(gpool_client *client, const char *vehicle, double distance);
gpool_status gpool_vehicle_stop(gpool_client *client, const char *vehicle);
gpool_status gpool_vehicle_motion(gpool_client *client, const char *vehicle, gpool_motion motion);
gpool_status gpool_vehicle_place(gpool_client *client, const char *vehicle, const gpool_pose *pose);
gpool_status gpool_vehicle_fault(gpool_client *client, const char *vehicle, gpool_fault fault,
                                 const char *part);
// Stops it, and gives it back to the scene's later commands.
gpool_status gpool_vehicle_release(gpool_client *client, const char *vehicle);
// No order: it only has the vehicle's state brought by each exchange, as an order does.
gpool_status gpool_vehicle_observe(gpool_client *client, const char *vehicle);

// Your vehicles stop if the world's clock goes on this long with no exchange: 1 s unless you say.
// With INFINITY their orders outlast your program.
gpool_status gpool_set_patience(gpool_client *client, double seconds);

// ---- Exchanges: each sends the orders, and brings the vehicles' states ----

// In real time: the world's clock does not wait for you.
gpool_status gpool_drive(gpool_client *client, double timeout);
// In lockstep: the world takes these steps, even if it is paused, and then waits for you.
gpool_status gpool_step(gpool_client *client, uint32_t steps, double timeout);
// First puts the vehicles at their starts and the clock at zero; the world then waits for you.
gpool_status gpool_restart(gpool_client *client, int64_t seed, double timeout);

typedef struct {
    const char *name;
    double time; // on the world's clock
    gpool_pose pose;
    double velocity[3], spin[3]; // over the ground, in the body's frame
    // The newest of each beam sensor in the scene's order, as in gpool_result; of one with several
    // bearings, the nearest. A time is NAN until there has been a reading.
    size_t sensor_count;
    double ranges[GPOOL_MOST_SENSORS], range_times[GPOOL_MOST_SENSORS];
    const char *contact; // something that it touches now, or NULL
    uint32_t collisions; // since it started
    bool diverged;
    double charge;     // joules left, if it has a battery
    uint32_t waypoint; // how many points of its route it has passed
} gpool_vehicle;

// As of the last exchange that brought it; NULL if none has. It lasts until the next exchange.
const gpool_vehicle *gpool_vehicle_state(gpool_client *client, const char *vehicle);

// ---- Watching ----

// Part of a snapshot, as with gpool_snapshot_ghost.
const gpool_thing *gpool_snapshot_vehicle(gpool_client *client, size_t index);

#ifdef __cplusplus
}
#endif

#endif
