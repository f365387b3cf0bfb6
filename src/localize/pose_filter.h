// One belief about where the robot is: an extended Kalman filter on its x, y and heading, and on
// the errors of its dead reckoning. A plain value, which may be copied.
#ifndef GHOSTPOOL_LOCALIZE_POSE_FILTER_H
#define GHOSTPOOL_LOCALIZE_POSE_FILTER_H

#include "localize/wall_match.h"

enum {
    FILTER_X,
    FILTER_Y,
    FILTER_TURN,  // to add to the reported heading
    FILTER_SWING, // to add as well: a compass's passing error
    FILTER_DRIFT, // of the turn, a second
    FILTER_SCALE, // the share by which the robot goes farther than it reports
    FILTER_SURGE, // speeds forward and to the right, for when no position is reported
    FILTER_SWAY,
    FILTER_STATES,
};

typedef struct {
    double mean[FILTER_STATES];
    double covariance[FILTER_STATES][FILTER_STATES];
} PoseFilter;

// What the robot says of itself at one time.
typedef struct {
    double time;
    Pose pose;
    bool has_position; // if not, the pose's x and y say nothing of its motion
} Report;

// `swing` is the deviation of the compass's passing error; 0 where the heading only drifts.
PoseFilter pose_filter_start(Vec3 position, double turn, Uncertainty doubt, double swing);

// Sets the turn, and drops what it had learnt of speeds, swing and drift.
void pose_filter_forget(PoseFilter *filter, double turn);

void pose_filter_move(PoseFilter *filter, const Report *from, const Report *to, double swing);

// The true pose for one that was reported at `time`, shortly before or after the filter's `now`.
Pose pose_filter_place(const PoseFilter *filter, const Report *now, Pose reported, double time);

double pose_filter_turn(const PoseFilter *filter);
Uncertainty pose_filter_uncertainty(const PoseFilter *filter);

// The position's deviation if the heading were known. In a round pool, it is all that walls tell.
double pose_filter_spread_given_heading(const PoseFilter *filter);

typedef struct {
    Vec3 normal;     // of the wall that should have been heard; zero for none
    double match;    // the chance that one of the echoes was that wall
    double evidence; // the logarithm of how much likelier the echoes are than mere clutter
    bool masked;     // as in Blend
} Verdict;

Verdict pose_filter_observe(PoseFilter *filter, const Walls *walls, const Report *now,
                            const Heard *heard);

#endif
