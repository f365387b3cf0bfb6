// What a robot measured at one instant, and what it gets back once that is fused.
#ifndef GHOSTPOOL_BASE_SAMPLE_H
#define GHOSTPOOL_BASE_SAMPLE_H

#include "base/sense.h"

// What an echosounder reckons with until it is told otherwise, in m/s.
#define USUAL_SOUND_SPEED 1500.0

typedef enum { SOURCE_REAL, SOURCE_VIRTUAL, SOURCE_STALE } Source;
extern const char *const SOURCE_NAMES[];

typedef struct {
    double range;
    Source source;
} Fused;

typedef struct {
    uint32_t sensor; // its index in the robot
    double range;    // a reading, as in base/sense.h
    Aim aim;
    double age; // how long before the sample's time the sensor stamped it
} RealReading;

// A scanning sonar's real samples. They are borrowed until the result has been observed.
typedef struct {
    const uint8_t *levels;
    size_t count;
    double spacing; // sample i lies i times this many metres away, at the water's sound speed
    Echoes echoes;  // for the localizer; empty if nothing needs them
} Ping;

// What a pose source said, in its own frame and on its own clock.
typedef struct {
    double stamp; // seconds
    bool has_position, has_attitude;
    Pose pose;
} PoseReport;

typedef struct {
    double time;
    bool has_pose; // if not, the pose comes from earlier ones
    Pose pose;     // one that is not sane makes this sample stale
    size_t count;
    RealReading readings[MOST_READINGS];
    Ping ping;        // read only if the first reading is a `ping360` sensor's
    bool is_position; // it stands for the newest position, so nothing is carried forward to `time`
} Sample;

typedef enum {
    STALE_NOT,
    STALE_NO_POSE,
    STALE_BAD_POSE,
    STALE_NO_WORLD,
    STALE_LATE,
    STALE_OVERFLOW,
    STALE_LOST, // the walls do not say where the robot is
    STALE_CAUSES,
} StaleCause;
extern const char *const STALE_CAUSE_NAMES[];

typedef struct {
    uint32_t sensor;
    double real, ghost; // the ghost's is invalid if the sample is stale
    Fused fused;
    double pool; // the range that the pool alone would give; invalid if the sample is stale
    Aim aim;
    Pose reported; // the body's when this was measured, uncorrected; only if the result is placed
    double guard;  // as widened for this reading
    Stretch wall;  // as in GhostReading; all zero if the walls are to stay
    // With these it can be fused again, to the same bits.
    Pose cast;         // `reported`, corrected
    uint64_t number;   // as in SenseBeam
    double recent_hit; // as in FusionRules
} FusedReading;

typedef struct {
    double time;
    bool placed; // the ghost had a pose
    Pose pose;   // corrected, where the robot is localized
    // As in Whereabouts. While the world does not answer they are the last that it gave.
    Correction correction;
    Uncertainty uncertainty, to_walls;
    bool rotation_unobservable;
    bool walls_back;   // fusion is `open`, but the pose is too uncertain for it
    bool wall_warning; // the robot cannot see the pool, and is about to meet it
    bool jumped;       // the robot did not swim here from its last pose
    FusionMode fusion;
    StaleCause stale;
    bool fusion_off;
    bool contact; // the hull touches something virtual, or has since the last result
    double clearance, pool_clearance; // as in SenseReply; NaN if stale
    uint64_t tick, revision;
    double waited; // seconds from the sample to this result
    size_t count;
    FusedReading readings[MOST_READINGS];
    Ping ping;      // the sample's, or empty
    GhostEcho echo; // what belongs in that ping; empty if it is stale or fusion is off
} Result;

// Takes the corrected poses from a reply that is `localized`.
void result_locate(Result *result, const SenseReply *reply);

// Whether a real hit gave way to something that is no nearer.
bool reading_was_opened(const FusedReading *reading);

// The result's reading for a sensor, or NULL if that was not sampled.
const FusedReading *result_reading(const Result *result, size_t sensor);

// A reading from a number as sensors give them: `max` or more is clear, -INFINITY is a hit at
// `min`, and NaN, zero or less is invalid.
double reading_from_number(double number, const SensorSpec *sensor);

#endif
