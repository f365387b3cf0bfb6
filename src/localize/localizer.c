#include "localize/localizer.h"

#define COMPASS_SWING (14 * DEGREE)

#define LOST_SPREAD 1.0 // metres
// A diver may block half of the fixed beams that face one way, but hides little from a scan.
#define LOST_AGREEMENT 0.35
#define LOST_SCAN_AGREEMENT 0.55
#define LOST_TURN (40 * DEGREE) // from the steady one
#define FASTEST_DRIFT (15 * DEGREE / 60)
#define LONGEST_SILENCE 20.0 // seconds; a Ping360 may face open water for much of a turn

// Observations that come faster than this, in seconds, count for less in deciding what is lost or
// found: a diver is in the way of many pings in a row.
#define FULL_WEIGHT_SPACING 0.5

// Every rival of a search hears each observation, so this bounds the time of a call.
enum { MOST_SEARCHED = 8 };

// The pose shown closes on the belief this fast, and no faster than these rates.
#define GLIDE_SECONDS 0.3
#define GLIDE_SPEED 0.3
#define GLIDE_TURN_RATE (10 * DEGREE)

const char *const LOST_CAUSE_NAMES[] = {"not lost", "uncertain", "no walls heard",
                                        "contradicted by the walls", "bad report"};

static double pool_span(const Pool *pool) {
    Vec3 size = bounds_size(pool->bounds);
    return pool->side_count > 0 ? hypot(size.x, size.y) : WORLD_REACH;
}

void localizer_start(Localizer *localizer, const Pool *pool, LocalizerStart start) {
    Uncertainty *doubt = &start.uncertainty; // fmin also mends a NaN
    doubt->position = fmin(fabs(doubt->position), pool_span(pool));
    doubt->heading = fmin(fabs(doubt->heading), PI);
    if (!pose_is_sane(correction_apply(start.correction, POSE_IDENTITY))) {
        start.correction = (Correction){0, 0, 0};
        *doubt = (Uncertainty){pool_span(pool), ROUGH_START.heading};
    }
    *localizer = (Localizer){.walls = {pool, symmetry_of_pool(pool)}, .start = start};
    localizer->fix = (Fix){.pose = POSE_IDENTITY,
                           .correction = start.correction,
                           .uncertainty = *doubt,
                           .rotation_unobservable = localizer->walls.symmetry.round};
}

static double swing_of(const Localizer *localizer, const Report *report) {
    return localizer->start.compass || !report->has_position ? COMPASS_SWING : 0;
}

static void get_lost(Localizer *localizer, LostCause cause) {
    localizer->lost = cause;
    if (cause == LOST_CONTRADICTED &&
        !localizer->walls.symmetry.round) // it may have been led astray on the way here
        pose_filter_forget(&localizer->belief.filter, localizer->steady_turn);
    pose_search_start(&localizer->search, &localizer->walls, &localizer->belief.filter,
                      localizer->report.pose.position.z, swing_of(localizer, &localizer->report));
}

static void begin(Localizer *localizer, const Report *report) {
    const LocalizerStart *start = &localizer->start;
    localizer->begun = true;
    localizer->report = *report;
    localizer->matched_at = report->time;
    localizer->steady_turn = start->correction.yaw;
    localizer->observed_at = -INFINITY;
    localizer->belief.filter =
        pose_filter_start(correction_apply(start->correction, report->pose).position,
                          start->correction.yaw, start->uncertainty, swing_of(localizer, report));
    if (localizer->walls.pool->side_count == 0)
        get_lost(localizer, LOST_NO_WALLS);
    else if (start->uncertainty.position > FOUND_SPREAD)
        get_lost(localizer, LOST_UNCERTAIN);
}

static double unsteady_turn(const Localizer *localizer) {
    return pose_filter_turn(&localizer->belief.filter) - localizer->steady_turn;
}

static void move(Localizer *localizer, const Report *report) {
    double swing = swing_of(localizer, report);
    pose_filter_move(&localizer->belief.filter, &localizer->report, report, swing);
    if (localizer->lost)
        pose_search_move(&localizer->search, &localizer->report, report, swing);
    double most = FASTEST_DRIFT * greater(report->time - localizer->report.time, 0);
    if (!localizer->lost)
        localizer->steady_turn += clamp(unsteady_turn(localizer), -most, most);
    localizer->report = *report;
    // A clock that was set back must not hide a silence.
    localizer->matched_at = lesser(localizer->matched_at, report->time);
}

static void observe(Localizer *localizer, const Observation *observations, size_t count) {
    const Report *now = &localizer->report;
    Heard heard[MOST_READINGS];
    size_t heard_count = 0;
    for (size_t i = 0; i < count && i < MOST_READINGS; i++) {
        const Observation *one = &observations[i];
        heard[heard_count] = clutter_sift(&localizer->clutter, localizer->walls.pool, one,
                                          localizer_place(localizer, one->reported, one->time));
        heard_count += heard[heard_count].observation.echoes.count > 0;
    }
    double weight = clamp((now->time - localizer->observed_at) / FULL_WEIGHT_SPACING, 0.02, 1);
    if (count > 0) {
        localizer->observed_at = now->time;
        localizer->scanning = observations[0].kind == OBSERVATION_PING;
    }
    if (localizer->lost) {
        size_t searched = heard_count < MOST_SEARCHED ? heard_count : MOST_SEARCHED;
        for (size_t i = 0; i < searched; i++)
            pose_search_observe(&localizer->search, &localizer->walls, now,
                                &heard[i * heard_count / searched], weight);
        return;
    }
    for (size_t i = 0; i < heard_count; i++)
        if (hypothesis_observe(&localizer->belief, &localizer->walls, now, &heard[i], weight))
            localizer->matched_at = now->time;
}

// The walls show only the sum of the lasting turn and the compass's swing, so a search can end with
// a huge one of each. That swing would be taken for a spin, and lose the robot just as it is found.
static void settle_swing(PoseFilter *filter) {
    double swing = clamp(filter->mean[FILTER_SWING], -2 * COMPASS_SWING, 2 * COMPASS_SWING);
    filter->mean[FILTER_TURN] += filter->mean[FILTER_SWING] - swing;
    filter->mean[FILTER_SWING] = swing;
}

static void judge(Localizer *localizer) {
    const Report *now = &localizer->report;
    if (localizer->lost) {
        if (pose_search_judge(&localizer->search, &localizer->walls, now->pose.position.z,
                              &localizer->belief)) {
            localizer->lost = LOST_NOT;
            settle_swing(&localizer->belief.filter);
            localizer->steady_turn = localizer->belief.filter.mean[FILTER_TURN];
            localizer->matched_at = now->time;
        }
        return;
    }
    bool spun = fabs(unsteady_turn(localizer)) > LOST_TURN && !localizer->walls.symmetry.round;
    double least = localizer->scanning ? LOST_SCAN_AGREEMENT : LOST_AGREEMENT;
    if (spun || hypothesis_agreement(&localizer->belief) < least)
        get_lost(localizer, LOST_CONTRADICTED);
    else if (now->time - localizer->matched_at > LONGEST_SILENCE)
        get_lost(localizer, LOST_NO_WALLS);
    else if (hypothesis_spread(&localizer->belief, &localizer->walls) > LOST_SPREAD)
        get_lost(localizer, LOST_UNCERTAIN);
}

static Vec3 believed(const Localizer *localizer) {
    const PoseFilter *filter = &localizer->belief.filter;
    return (Vec3){filter->mean[FILTER_X], filter->mean[FILTER_Y], pose_filter_turn(filter)};
}

static Vec3 glide(Vec3 lag, double seconds) {
    double share = 1 - exp(-seconds / GLIDE_SECONDS);
    double shift = lesser(share, GLIDE_SPEED * seconds / greater(hypot(lag.x, lag.y), 1e-9));
    double turn = lesser(share, GLIDE_TURN_RATE * seconds / greater(fabs(lag.z), 1e-9));
    return (Vec3){lag.x * (1 - shift), lag.y * (1 - shift), lag.z * (1 - turn)};
}

// A guess is no surer than the belief that the search set out from.
static Uncertainty uncertainty_while_lost(const Localizer *localizer) {
    const PoseSearch *search = &localizer->search;
    Uncertainty doubt = pose_filter_uncertainty(&search->anchor);
    Vec3 guess = believed(localizer);
    doubt.position = hypot(doubt.position, hypot(guess.x - search->anchor.mean[FILTER_X],
                                                 guess.y - search->anchor.mean[FILTER_Y]));
    doubt.heading = hypot(doubt.heading, guess.z - pose_filter_turn(&search->anchor));
    if (localizer->lost != LOST_CONTRADICTED && search->round == 0)
        return doubt;
    return (Uncertainty){greater(doubt.position, pool_span(localizer->walls.pool) / 2),
                         greater(doubt.heading, ROUGH_START.heading)};
}

static Uncertainty uncertainty_shown(const Localizer *localizer) {
    Uncertainty doubt = localizer->lost ? uncertainty_while_lost(localizer)
                                        : pose_filter_uncertainty(&localizer->belief.filter);
    double span = pool_span(localizer->walls.pool);
    Vec3 lag = localizer->lag;
    return (Uncertainty){lesser(hypot(doubt.position, hypot(lag.x, lag.y)), span),
                         lesser(hypot(doubt.heading, lag.z), PI)};
}

Uncertainty localizer_doubt_of_walls(const Localizer *localizer) {
    if (!localizer->fix.rotation_unobservable || localizer->lost)
        return localizer->fix.uncertainty;
    Vec3 lag = localizer->lag;
    return (Uncertainty){
        hypot(hypothesis_spread(&localizer->belief, &localizer->walls), hypot(lag.x, lag.y)),
        fabs(lag.z)};
}

Pose localizer_place(const Localizer *localizer, Pose reported, double time) {
    if (!localizer->begun)
        return correction_apply(localizer->start.correction, reported);
    Pose pose = pose_filter_place(&localizer->belief.filter, &localizer->report, reported, time);
    Vec3 lag = localizer->lag;
    return (Pose){vec_add(pose.position, (Vec3){lag.x, lag.y, 0}),
                  quat_multiply((Quat){cos(lag.z / 2), 0, 0, sin(lag.z / 2)}, pose.attitude)};
}

Fix localizer_update(Localizer *localizer, Report report, const Observation *observations,
                     size_t count) {
    Fix *fix = &localizer->fix;
    if (!isfinite(report.time) || !pose_is_sane(report.pose)) {
        fix->lost = LOST_BAD_REPORT;
        fix->jumped = false;
        return *fix;
    }
    if (!localizer->begun)
        begin(localizer, &report);
    double seconds = greater(report.time - localizer->report.time, 0);
    move(localizer, &report);
    Vec3 before = believed(localizer);
    observe(localizer, observations, count);
    Vec3 lag = vec_add(localizer->lag, vec_sub(before, believed(localizer)));
    fix->jumped = localizer->lost != LOST_NOT;
    judge(localizer);
    localizer->lag = fix->jumped ? (Vec3){0, 0, 0} : glide(lag, seconds);
    fix->pose = localizer_place(localizer, report.pose, report.time);
    fix->correction = correction_between(report.pose.position, fix->pose.position,
                                         believed(localizer).z + localizer->lag.z);
    fix->uncertainty = uncertainty_shown(localizer);
    fix->lost = localizer->lost;
    return *fix;
}
