// What a synthesizer asks of a world, and what it is told.
//
// A reading is one double, in metres: a finite value is a hit, READING_CLEAR means that the sensor
// listened and heard nothing, and READING_INVALID (a NaN) means no information.
#ifndef GHOSTPOOL_BASE_SENSE_H
#define GHOSTPOOL_BASE_SENSE_H

#include "base/robot_spec.h"

#include <stdint.h>

#define READING_CLEAR INFINITY
#define READING_INVALID NAN

static inline bool reading_is_hit(double reading) {
    return isfinite(reading);
}

enum { MOST_PARTS = 72 };
// In one sample: one from each sensor, or every part of one.
enum { MOST_READINGS = MOST_PARTS };

// Which of a sensor's beams a reading is from. It is all zero for a `range` sensor.
typedef struct {
    uint32_t part;  // below MOST_PARTS: a ring's sector or a DVL's beam
    double bearing; // as in sensor_beam_mount
    double width;   // the beam's full horizontal angle, or 0 for the sensor's own
} Aim;

enum { MOST_ECHOES = 4 };

// What a real sensor heard on one beam.
typedef struct {
    size_t count;
    double ranges[MOST_ECHOES]; // metres, the sharpest rise first
} Echoes;

// Takes a reported pose to the true one: a turn about the upright through the origin, then a shift.
typedef struct {
    double x, y, yaw;
} Correction;

// Standard deviations, at the robot. That of the position is in its worst direction.
typedef struct {
    double position, heading;
} Uncertainty;

// For a robot that was put on its mark by eye.
#define ROUGH_START ((Uncertainty){0.5, 15 * DEGREE})

// Where a world that corrects the pose starts from, if it is not already following this placing.
typedef struct {
    uint32_t placing; // counts the times that the reported pose has begun afresh
    Correction correction;
    Uncertainty uncertainty;
    bool compass;     // walls may pull the heading aside
    bool no_position; // the reported x and y say nothing of the robot's motion
} Prior;

// Where the walls say that the robot is.
typedef struct {
    Pose pose; // while it is lost, only the best guess
    Correction correction;
    Uncertainty uncertainty;
    Uncertainty to_walls; // the same, less any rotation that the walls cannot show
    bool lost;
    bool rotation_unobservable; // about the centre of a round pool
    bool jumped;                // the correction has leapt
} Whereabouts;

// Whether the pose is good enough to tell a wall from a diver beside it.
static inline bool whereabouts_are_sure(const Whereabouts *where) {
    return !where->lost && where->to_walls.position <= 0.3 && where->to_walls.heading <= 8 * DEGREE;
}

typedef struct {
    uint32_t sensor; // its index in the robot
    uint64_t number; // how many readings the sensor gave before; it seeds the noise
    Pose pose;       // the body's, at the instant that the reading was measured
    Aim aim;
    double age;   // how long before the request's time that was
    Echoes heard; // only if the robot is localized
    // Only for a world that records, so that it can fuse as the robot's side does.
    double real, recent_hit, guard;
} SenseBeam;

typedef struct {
    double time; // on the robot's clock
    Pose pose;
    bool jumped; // the robot did not swim here from its last pose
    FusionMode fusion;
    bool fusion_off; // only for a world that records
    Vec3 velocity;   // in the frame of the poses; zero in `min` fusion, which does not need it
    Prior prior;
    size_t beam_count;
    SenseBeam beams[MOST_READINGS]; // last, so that a copy can stop at `beam_count`
} SenseRequest;

// Ranges in metres. One that is all zero holds no hit.
typedef struct {
    double near, far;
} Stretch;

typedef struct {
    double ghost; // the ghost's reading
    double pool;  // the range that the pool alone would give, or READING_CLEAR
    Stretch wall; // in `open` fusion, the real hits that the pool explains
} GhostReading;

// One stretch of surface inside a scanning sonar's fan.
typedef struct {
    float near, far; // metres
    float strength;  // the share of the ping's power that it sends back
    float cover;     // the share of the fan that it shadows
} EchoPart;

enum { MOST_ECHO_PARTS = 32, MOST_POOL_ECHOES = 3 };

typedef struct {
    size_t count;
    EchoPart parts[MOST_ECHO_PARTS];
    // In `open` fusion, where the pool's own echoes begin: the wall's, then any of the surface and
    // the floor.
    size_t pool_count;
    Stretch pool[MOST_POOL_ECHOES];
} GhostEcho;

enum { MOST_NEW_CONTACTS = 4 };

typedef struct {
    uint64_t tick, revision;
    bool localized; // if not, `where` need not be set
    Whereabouts where;
    Pose cast[MOST_READINGS]; // if it is localized, each beam's pose as corrected
    size_t reading_count;
    GhostReading readings[MOST_READINGS]; // one for each beam
    // From the hull to the nearest virtual thing since the last pose, and to the pool now.
    // Negative means overlap, and INFINITY that there is nothing.
    double clearance, pool_clearance;
    double least_clearance; // since the robot joined
    double wall_time;       // seconds until the hull meets the pool at this velocity, or INFINITY
    double pool_depth;      // at its deepest; 0 where there is no pool
    size_t contact_count;   // things that the hull has just begun to touch
    char contacts[MOST_NEW_CONTACTS][NAME_SIZE];
    GhostEcho echo; // of the first beam, if that is a `ping360` sensor's
} SenseReply;

#endif
