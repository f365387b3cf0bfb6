#include "synth/lookout.h"

static const double NOTICE = 3, LEAST_CLEARANCE = 0.1;
// So that a warning neither flickers nor ends with one late reply.
static const double HOLD = 1;

bool lookout_warns(const Lookout *lookout, double now) {
    return lookout->raised && fabs(now - lookout->raised_at) < HOLD;
}

void lookout_take(Lookout *lookout, const SenseReply *reply, double time, double now,
                  const Notifier *notifier) {
    bool near = reply->pool_clearance < LEAST_CLEARANCE;
    if (!near && !(reply->wall_time < NOTICE))
        return;
    if (!lookout_warns(lookout, now) && near)
        notify(notifier, "warning: REAL WALL or floor %.2f m from the hull at t = %.3f",
               greater(0, reply->pool_clearance), time);
    else if (!lookout_warns(lookout, now))
        notify(notifier, "warning: REAL WALL or floor in %.1f s at t = %.3f", reply->wall_time,
               time);
    *lookout = (Lookout){true, now};
}
