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

// Which of a sensor's beams a reading is from. It is all zero for a `range` sensor.
typedef struct {
    uint32_t part;  // below MOST_PARTS: a ring's sector or a DVL's beam
    double bearing; // as in sensor_beam_mount
    double width;   // the beam's full horizontal angle, or 0 for the sensor's own
} Aim;

typedef struct {
    uint32_t sensor; // its index in the robot
    uint64_t number; // how many readings the sensor gave before; it seeds the noise
    Pose pose;       // the body's, at the instant that the reading was measured
    Aim aim;
} SenseBeam;

typedef struct {
    double time; // on the robot's clock
    Pose pose;
    bool jumped; // the robot did not swim here from its last pose
    FusionMode fusion;
    size_t beam_count;
    SenseBeam beams[MOST_SENSORS];
} SenseRequest;

typedef struct {
    double ghost; // the ghost's reading
    double pool;  // the range that the pool alone would give, or READING_CLEAR
} GhostReading;

// One stretch of surface inside a scanning sonar's fan.
typedef struct {
    float near, far; // metres
    float strength;  // the share of the ping's power that it sends back
    float cover;     // the share of the fan that it shadows
} EchoPart;

enum { MOST_ECHO_PARTS = 32 };

typedef struct {
    size_t count;
    EchoPart parts[MOST_ECHO_PARTS];
} GhostEcho;

enum { MOST_NEW_CONTACTS = 4 };

typedef struct {
    uint64_t tick, revision;
    size_t reading_count;
    GhostReading readings[MOST_SENSORS]; // one for each beam
    // From the hull to the nearest virtual thing since the last pose, and to the pool now.
    // Negative means overlap, and INFINITY that there is nothing.
    double clearance, pool_clearance;
    double least_clearance; // since the robot joined
    size_t contact_count;   // things that the hull has just begun to touch
    char contacts[MOST_NEW_CONTACTS][NAME_SIZE];
    GhostEcho echo; // of the first beam, if that is a `ping360` sensor's
} SenseReply;

#endif
