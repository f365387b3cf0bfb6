#include "localize/pose_filter.h"

// Dead reckoning: deviations at the start, then random walks by the root of what is named.
#define DRIFT_SIGMA (5 * DEGREE / 60)
#define SCALE_SIGMA 0.03
#define DRIFT_WALK_SECOND (DRIFT_SIGMA / 50)
#define SCALE_WALK_SECOND (SCALE_SIGMA / 50)
#define POSITION_WALK_SECOND 0.006
#define POSITION_WALK_METRE 0.015
#define TURN_WALK_SECOND (0.1 * DEGREE)
#define TURN_WALK_RADIAN (0.2 * DEGREE)

// These come and go: each has a deviation, and forgets its value over some seconds.
#define SWING_SECONDS 15.0
#define SURGE_SIGMA 0.2
#define SWAY_SIGMA 0.1
#define SPEED_SECONDS 300.0

// Each ping that finds no wall adds these deviations.
#define MISSED_PING_SHIFT 0.025
#define MISSED_PING_TURN (1 * DEGREE)
#define PING_CAUTION 6
#define CAUTIOUS_SPREAD 0.2 // metres; a range that is expected more exactly needs little caution

static double square(double value) {
    return value * value;
}

PoseFilter pose_filter_start(Vec3 position, double turn, Uncertainty doubt, double swing) {
    PoseFilter filter = {.mean = {position.x, position.y, turn}};
    const double sigmas[FILTER_STATES] = {doubt.position, doubt.position, doubt.heading,
                                          swing,          DRIFT_SIGMA,    SCALE_SIGMA,
                                          SURGE_SIGMA,    SWAY_SIGMA};
    for (size_t i = 0; i < FILTER_STATES; i++)
        filter.covariance[i][i] = square(sigmas[i]);
    return filter;
}

void pose_filter_forget(PoseFilter *filter, double turn) {
    filter->mean[FILTER_TURN] = turn;
    for (size_t i = FILTER_SWING; i < FILTER_STATES; i++)
        filter->mean[i] = 0;
}

double pose_filter_turn(const PoseFilter *filter) {
    return filter->mean[FILTER_TURN] + filter->mean[FILTER_SWING];
}

// From now on, the error of one state includes `factor` times the error of another.
static void couple(PoseFilter *filter, size_t state, size_t other, double factor) {
    for (size_t i = 0; i < FILTER_STATES; i++)
        filter->covariance[state][i] += factor * filter->covariance[other][i];
    for (size_t i = 0; i < FILTER_STATES; i++)
        filter->covariance[i][state] += factor * filter->covariance[i][other];
}

static void couple_position(PoseFilter *filter, size_t other, Vec3 factor) {
    couple(filter, FILTER_X, other, factor.x);
    couple(filter, FILTER_Y, other, factor.y);
}

static Vec3 to_the_right(Vec3 v) {
    return (Vec3){-v.y, v.x, 0};
}

static void fade(PoseFilter *filter, size_t state, double sigma, double lifetimes) {
    double kept = exp(-lifetimes);
    filter->mean[state] *= kept;
    couple(filter, state, state, kept - 1);
    filter->covariance[state][state] += square(sigma) * (1 - square(kept));
}

static double heading_of(Quat q) {
    return atan2(2 * (q.w * q.z + q.x * q.y), 1 - 2 * (q.y * q.y + q.z * q.z));
}

static Vec3 forward_of(const PoseFilter *filter, Quat reported) {
    double heading = heading_of(reported) + pose_filter_turn(filter);
    return (Vec3){cos(heading), sin(heading), 0};
}

// How far the robot truly goes between a report and another reported pose.
static Vec3 step_from(const PoseFilter *filter, const Report *from, Pose to, double seconds) {
    if (from->has_position) {
        Vec3 step = vec_sub(to.position, from->pose.position);
        double turn = pose_filter_turn(filter), scale = 1 + filter->mean[FILTER_SCALE];
        step.z = 0;
        return vec_along(vec_scale(step, scale * cos(turn)), to_the_right(step), scale * sin(turn));
    }
    Vec3 forward = forward_of(filter, to.attitude);
    seconds = clamp(seconds, -SPEED_SECONDS, SPEED_SECONDS);
    return vec_along(vec_scale(forward, filter->mean[FILTER_SURGE] * seconds),
                     to_the_right(forward), filter->mean[FILTER_SWAY] * seconds);
}

void pose_filter_move(PoseFilter *filter, const Report *from, const Report *to, double swing) {
    const double longest = 3600; // by then all is forgotten, and more would only overflow
    double seconds = clamp(to->time - from->time, 0, longest);
    Report start = *from;
    start.has_position = from->has_position && to->has_position;
    Vec3 step = step_from(filter, &start, to->pose, seconds);
    filter->mean[FILTER_X] += step.x;
    filter->mean[FILTER_Y] += step.y;
    filter->mean[FILTER_TURN] += filter->mean[FILTER_DRIFT] * seconds;
    fade(filter, FILTER_SWING, swing, seconds / SWING_SECONDS);
    fade(filter, FILTER_SURGE, SURGE_SIGMA, seconds / SPEED_SECONDS);
    fade(filter, FILTER_SWAY, SWAY_SIGMA, seconds / SPEED_SECONDS);
    couple_position(filter, FILTER_TURN, to_the_right(step));
    couple_position(filter, FILTER_SWING, to_the_right(step));
    couple(filter, FILTER_TURN, FILTER_DRIFT, seconds);
    if (start.has_position) {
        couple_position(filter, FILTER_SCALE, step);
    } else {
        Vec3 reach = vec_scale(forward_of(filter, to->pose.attitude), seconds);
        couple_position(filter, FILTER_SURGE, reach);
        couple_position(filter, FILTER_SWAY, to_the_right(reach));
    }
    double turned = angle_wrap(heading_of(to->pose.attitude) - heading_of(from->pose.attitude));
    double walk =
        square(POSITION_WALK_SECOND) * seconds + square(POSITION_WALK_METRE) * vec_length(step);
    filter->covariance[FILTER_X][FILTER_X] += walk;
    filter->covariance[FILTER_Y][FILTER_Y] += walk;
    filter->covariance[FILTER_TURN][FILTER_TURN] +=
        square(TURN_WALK_SECOND) * seconds + square(TURN_WALK_RADIAN) * fabs(turned);
    filter->covariance[FILTER_DRIFT][FILTER_DRIFT] += square(DRIFT_WALK_SECOND) * seconds;
    filter->covariance[FILTER_SCALE][FILTER_SCALE] += square(SCALE_WALK_SECOND) * seconds;
}

Pose pose_filter_place(const PoseFilter *filter, const Report *now, Pose reported, double time) {
    Vec3 step = step_from(filter, now, reported, time - now->time);
    double half = pose_filter_turn(filter) / 2;
    return (Pose){
        {filter->mean[FILTER_X] + step.x, filter->mean[FILTER_Y] + step.y, reported.position.z},
        quat_multiply((Quat){cos(half), 0, 0, sin(half)}, reported.attitude)};
}

static double with_heading(const PoseFilter *filter, size_t state) {
    return filter->covariance[state][FILTER_TURN] + filter->covariance[state][FILTER_SWING];
}

static double heading_variance(const PoseFilter *filter) {
    return greater(with_heading(filter, FILTER_TURN) + with_heading(filter, FILTER_SWING), 1e-12);
}

// The deviation along the worst direction, once `known` has been taken out.
static double worst_spread(const PoseFilter *filter, Vec3 known) {
    double xx = filter->covariance[FILTER_X][FILTER_X] - known.x * known.x;
    double yy = filter->covariance[FILTER_Y][FILTER_Y] - known.y * known.y;
    double xy = filter->covariance[FILTER_X][FILTER_Y] - known.x * known.y;
    return sqrt(greater((xx + yy) / 2 + sqrt(square((xx - yy) / 2) + square(xy)), 0));
}

Uncertainty pose_filter_uncertainty(const PoseFilter *filter) {
    return (Uncertainty){worst_spread(filter, (Vec3){0, 0, 0}), sqrt(heading_variance(filter))};
}

double pose_filter_spread_given_heading(const PoseFilter *filter) {
    Vec3 shared = {with_heading(filter, FILTER_X), with_heading(filter, FILTER_Y), 0};
    return worst_spread(filter, vec_scale(shared, 1 / sqrt(heading_variance(filter))));
}

// A doubtful echo moves the belief little, and leaves it no surer.
static Verdict weigh_echoes(PoseFilter *filter, const WallMatch *wall, const Heard *heard) {
    double shared[FILTER_STATES];
    for (size_t i = 0; i < FILTER_STATES; i++)
        shared[i] = filter->covariance[i][FILTER_X] * wall->slope.x +
                    filter->covariance[i][FILTER_Y] * wall->slope.y +
                    with_heading(filter, i) * wall->slope.z;
    Vec3 of_pose = {shared[FILTER_X], shared[FILTER_Y], shared[FILTER_TURN] + shared[FILTER_SWING]};
    double variance = wall->variance + greater(vec_dot(of_pose, wall->slope), 0);
    double spread = variance;
    Blend blend = blend_echoes(heard, wall->range, variance);
    // Pings come thick and fast, so each may take a small step. One false echo then cannot drag the
    // belief away and make it sure before the true ones have come.
    if (heard->observation.kind == OBSERVATION_PING)
        variance += PING_CAUTION * square(variance) / (variance + square(CAUTIOUS_SPREAD));
    double miss = blend.miss;
    double shrink =
        greater(blend.match - (blend.miss_squared - square(miss)) / spread, 0) / variance;
    for (size_t i = 0; i < FILTER_STATES; i++) {
        filter->mean[i] += shared[i] * miss / variance;
        for (size_t j = 0; j < FILTER_STATES; j++)
            filter->covariance[i][j] -= shared[i] * shared[j] * shrink;
    }
    // Carrying the covariance along with the mean keeps a turn of the whole pool as unknown as it
    // was. Without this, a round pool would seem to give a heading.
    couple_position(filter, FILTER_TURN, to_the_right(vec_scale(of_pose, miss / variance)));
    // A run of pings that miss the wall may mean that the belief has strayed: let it come back.
    if (heard->observation.kind == OBSERVATION_PING && !blend.masked) {
        double missed = square(1 - blend.match);
        filter->covariance[FILTER_X][FILTER_X] += square(MISSED_PING_SHIFT) * missed;
        filter->covariance[FILTER_Y][FILTER_Y] += square(MISSED_PING_SHIFT) * missed;
        filter->covariance[FILTER_SWING][FILTER_SWING] += square(MISSED_PING_TURN) * missed;
    }
    return (Verdict){wall->normal, blend.match, blend.evidence, blend.masked};
}

Verdict pose_filter_observe(PoseFilter *filter, const Walls *walls, const Report *now,
                            const Heard *heard) {
    const Observation *observation = &heard->observation;
    Pose body = pose_filter_place(filter, now, observation->reported, observation->time);
    if (!pose_is_sane(body))
        return (Verdict){.evidence = log(NO_NEWS)};
    Uncertainty doubt = pose_filter_uncertainty(filter);
    if (walls->symmetry.round) { // turning about the centre brings no corner into view
        doubt.position = pose_filter_spread_given_heading(filter);
        doubt.heading = lesser(doubt.heading, doubt.position);
    }
    WallMatch wall = wall_match(walls, observation, body, doubt);
    if (!wall.expected)
        return (Verdict){.evidence = log(NO_NEWS)};
    Vec3 lever = {body.position.x - filter->mean[FILTER_X],
                  body.position.y - filter->mean[FILTER_Y], 0};
    wall.slope.z += vec_dot(wall.slope, to_the_right(lever));
    return weigh_echoes(filter, &wall, heard);
}
