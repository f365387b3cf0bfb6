#include "synth/bearings.h"

// How fast a correction goes bad while nothing renews it, a second.
static const double DRIFT = 0.02, TURN_DRIFT = 0.1 * DEGREE;
// A robot that reports no position is never taken to be slower than this.
static const double UNSEEN_SPEED = 0.2;
static const double PACE_TIME = 2;

void bearings_reset(Bearings *bearings) {
    bearings->prior.placing++;
    bearings->known = false;
    bearings->where = (Whereabouts){.uncertainty = ROUGH_START, .lost = true};
    bearings->speed = bearings->prior.no_position ? UNSEEN_SPEED : 0;
    bearings->paced_at = NAN;
}

Prior bearings_prior(const Bearings *bearings, double time) {
    Prior prior = bearings->prior;
    const Whereabouts *where = &bearings->where;
    double since = bearings->known ? fabs(time - bearings->time) : 0;
    Uncertainty least = where->lost ? ROUGH_START : (Uncertainty){0};
    prior.correction = where->correction;
    prior.uncertainty = (Uncertainty){
        greater(least.position, where->uncertainty.position + since * (DRIFT + bearings->speed)),
        greater(least.heading, where->uncertainty.heading + since * TURN_DRIFT)};
    return prior;
}

static void pace(Bearings *self, Vec3 position, double time) {
    double span = time - self->paced_at;
    if (span < PACE_TIME)
        return;
    self->speed = fmax(UNSEEN_SPEED, vec_distance(position, self->paced_from) / span);
    self->paced_at = time;
    self->paced_from = position;
}

static void tell(Bearings *self, const Whereabouts *where, double time, const Notifier *notifier) {
    if (where->lost && self->told_found && !self->told_lost)
        notify(notifier,
               "warning: lost at t = %.3f: the walls do not say where the robot is, so readings "
               "are stale until they do",
               time);
    else if (!where->lost && (self->told_lost || !self->told_found))
        notify(notifier, "located by the walls at t = %.3f, to %.2f m and %.1f degrees", time,
               where->uncertainty.position, where->uncertainty.heading / DEGREE);
    if (where->rotation_unobservable && !self->told_round)
        notify(notifier, "warning: the pool is round, so rotation about its centre is "
                         "unobservable; only the distance from the centre is corrected");
    self->told_round |= where->rotation_unobservable;
    self->told_found |= !where->lost;
    self->told_lost = where->lost;
}

void bearings_take(Bearings *bearings, const Whereabouts *where, double time,
                   const Notifier *notifier) {
    tell(bearings, where, time, notifier);
    bearings->known = true;
    bearings->where = *where;
    bearings->time = time;
    if (where->lost)
        bearings->paced_at = NAN;
    else if (bearings->prior.no_position)
        pace(bearings, where->pose.position, time);
}

void bearings_apply(const Bearings *bearings, Result *result) {
    Correction by = result->correction = bearings->where.correction;
    result->uncertainty = bearings->where.uncertainty;
    result->to_walls = bearings->where.to_walls;
    result->rotation_unobservable = bearings->where.rotation_unobservable;
    Pose shift = (Pose){{by.x, by.y, 0}, quat_from_rpy((Vec3){0, 0, by.yaw})};
    result->pose = pose_compose(shift, result->pose);
    for (size_t i = 0; i < result->count; i++)
        result->readings[i].cast = pose_compose(shift, result->readings[i].reported);
}
