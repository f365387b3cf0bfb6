// What is shown of one robot: its latest readings and their past, its track, and how its trial and
// its links are doing. Metres, radians and NED. `now` is whichever clock the watcher keeps.
#ifndef GHOSTPOOL_WORLD_ACTIVITY_H
#define GHOSTPOOL_WORLD_ACTIVITY_H

#include "base/sample.h"

enum { MOST_SHOWN_LINKS = 8, MOST_SHOWN_CHECKS = 8 };

typedef struct {
    char role[48];
    bool up;
    double silence; // seconds since anything came in
    uint64_t drops;
} LinkHealth;

// Over the last second. A zeroed one is not known.
typedef struct {
    char state[24]; // as in a bridge's status line
    double sample_rate, reading_rate;
    double stale;                  // a share of the samples
    double latency, worst_latency; // 0 where only the robot's side knows
    uint64_t dropped;
    size_t link_count;
    LinkHealth links[MOST_SHOWN_LINKS];
} Health;

typedef enum { MARK_OPEN, MARK_MET, MARK_FAILED } Mark; // the same numbers as on the wire

typedef struct {
    char name[24], text[160];
    Mark mark;
} CheckStanding;

// What a scene's checks make of a trial so far.
typedef struct {
    size_t count;
    CheckStanding checks[MOST_SHOWN_CHECKS];
    char doubt[192]; // why it could not be a pass, or ""
    size_t zones_reached;
    uint64_t collisions;
    double least_clearance, duration;
} Standing;

typedef struct {
    double at; // on the watcher's clock
    double real, ghost;
    Fused fused;
} Ranges;

typedef struct {
    bool read; // if not, nothing else is set
    Ranges ranges;
    bool placed;          // it has a pose
    Pose pose;            // in the world; it looks along its +x
    double width, height; // full angles
} ShownBeam;

enum { RANGES_KEPT = 256, SWEEP_BEARINGS = 400, SWEEP_CELLS = 256 };

// A scanning sonar's picture as the robot gets it. Row i is at i / SWEEP_BEARINGS of a turn,
// clockwise from the sensor's +x.
typedef struct {
    uint64_t pings;
    size_t row;   // the newest
    double reach; // the range at the end of the last cell
    struct {
        uint8_t level;
        uint8_t ghostly; // 255 where the echo is the ghost's, else 0
    } cells[SWEEP_BEARINGS][SWEEP_CELLS];
} Sweep;

typedef struct {
    size_t part_count;
    ShownBeam *beams;         // by part, as in Aim
    uint64_t count;           // reading i is at past[i % RANGES_KEPT]
    Ranges past[RANGES_KEPT]; // of all its parts
    Sweep *sweep;             // NULL until a `ping360` has pinged
} ShownSensor;

enum { TRAIL_KEPT = 2048 };
#define TRAIL_STEP 0.04 // the least between two points

typedef struct {
    Vec3 position;
    bool jumped;  // the robot did not swim here
    bool contact; // it touched something on the way
} TrailPoint;

// A zeroed one is ready.
typedef struct {
    bool described; // if not, `spec` has only a name and a radius
    RobotSpec spec;
    char driver[NAME_SIZE];
    bool placed;
    bool departed; // see Replica.keeps_departed
    Pose pose;
    // From the newest sample.
    uint64_t samples;
    double heard; // when that came
    FusionMode fusion;
    StaleCause stale;
    bool fusion_off, rotation_unobservable;
    Uncertainty uncertainty; // zero unless it is localized
    double clearance, pool_clearance;
    double touched_until, warned_until; // a contact and a wall warning are shown this long
    ShownSensor *sensors[MOST_SENSORS]; // NULL until one has been read
    uint64_t trail_count;               // point i is at trail[i % TRAIL_KEPT]
    TrailPoint *trail;
    uint64_t listed; // the last snapshot that had it
    Health health;
    Standing standing;
} Activity;

void activity_clear(Activity *activity);

// Forgets the readings if the sensors are not those that it had.
void activity_describe(Activity *activity, const RobotSpec *spec);

// Moves the robot, and lengthens its trail if it has gone far enough.
void activity_place(Activity *activity, Pose pose, bool jumped, bool contact);

// The result is of the robot as described.
void activity_take(Activity *activity, const Result *result, double now);

// The reading that stands for a sensor: of a ring or a DVL, the nearest. NULL if there is none.
const ShownBeam *activity_nearest_beam(const Activity *activity, size_t sensor);

#endif
