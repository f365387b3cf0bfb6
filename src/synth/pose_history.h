// Where the robot was lately. Positions and attitudes may come at different rates, so each has its
// own track. All times are on one clock, in seconds. A zeroed history is empty.
#ifndef GHOSTPOOL_SYNTH_POSE_HISTORY_H
#define GHOSTPOOL_SYNTH_POSE_HISTORY_H

#include "base/maths.h"

#include <stddef.h>

enum { TRACK_LENGTH = 1024 };

// Motion is carried on for this long beyond either end of a track; after that the pose is held.
#define LONGEST_EXTRAPOLATION 0.5

typedef struct {
    size_t count, newest;
    double times[TRACK_LENGTH];
    Pose poses[TRACK_LENGTH]; // only one half of each is used
} Track;

typedef struct {
    Track positions, attitudes;
} PoseHistory;

void pose_history_clear(PoseHistory *history);

// A time that is not after the newest replaces the newest.
void pose_history_add_position(PoseHistory *history, double time, Vec3 position);
void pose_history_add_attitude(PoseHistory *history, double time, Quat attitude);

// The positions must not be empty.
double pose_history_last_position(const PoseHistory *history);

// The time up to which both are known; -INFINITY if either track is empty.
double pose_history_known_until(const PoseHistory *history);

// Neither track may be empty. Samples more than `widest_gap` apart say nothing of the motion
// between them, so there the nearer one is held.
Pose pose_history_at(const PoseHistory *history, double time, double widest_gap);

#endif
