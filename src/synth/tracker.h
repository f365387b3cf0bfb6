// Turns what a pose source says into the robot's pose in the pool, on the clock that a
// synthesizer's samples have. It does no I/O and reads no clock; `now` is the caller's.
#ifndef GHOSTPOOL_SYNTH_TRACKER_H
#define GHOSTPOOL_SYNTH_TRACKER_H

#include "synth/stamp_clock.h"
#include "synth/synthesizer.h"

typedef struct {
    Synthesizer *synthesizer; // borrowed
    Notifier notifier;
    double epoch; // the samples' clock is 0 at this `now`
    Pose mark;    // where the robot is when it is placed; only its yaw counts as its attitude
    bool starts_on_mark; // if not, the source's frame is `frame` until the robot is placed
    bool places_depth;   // if not, the source's depth is taken as it is
    double pose_timeout;
    const char *remedy; // what a person can do once the source has jumped
    Pose frame;
    bool aligned;                // `frame` was measured, so it places a source with no position too
    double wrap;                 // of the source's clock, as in clock_sync.h
    bool keeps_stamps;           // the samples are on the source's own clock
    bool compass, no_position;   // as in Prior
    bool stands_between_reports; // the samples' clock is the newest position's stamp
} TrackerSetup;

typedef enum {
    TRACKER_WAITING, // for a position and an attitude
    TRACKER_PLACED,
    TRACKER_LOST, // the source has reset or jumped, and the robot must be placed again
} TrackerState;

// The newest position, or attitude.
typedef struct {
    double stamp;    // on the source's own clock
    double arrived;  // -INFINITY if there is none
    double measured; // on the same clock as `arrived`
} Sighting;

typedef struct {
    TrackerSetup setup;
    TrackerState state;
    Pose frame; // the source's, in the pool
    Pose pose;  // the newest, in the source's frame
    Sighting position, attitude;
    StampClock clock;
    uint64_t jumps;
} Tracker;

void tracker_start(Tracker *tracker, const TrackerSetup *setup);

// The source's frame in the pool, given the first pose that it reports.
Pose tracker_first_frame(const TrackerSetup *setup, Pose first);

// From now on only the depth of a position counts. Call it before the robot is placed.
void tracker_do_without_position(Tracker *tracker);

// The time to put in a sample that has just come.
double tracker_time(const Tracker *tracker, double now);

// Whether the report went to the synthesizer. One that is not sane, or out of order, is ignored.
bool tracker_report(Tracker *tracker, const PoseReport *report, double now);

// For a source that is known to have started afresh. `why` reads as in "the pose source restarted".
void tracker_lose(Tracker *tracker, const char *why);

// The robot is on its mark now. False if there is no fresh pose to place.
bool tracker_place(Tracker *tracker, double now);

// Of the older of the position and the attitude; INFINITY if one has never come.
double tracker_age(const Tracker *tracker, double now);

#endif
