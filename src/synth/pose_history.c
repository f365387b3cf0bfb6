#include "synth/pose_history.h"

// Faster sources are thinned to this, so that a track always spans a few seconds.
static const double CLOSEST_SPACING = 0.006;
// Speed is taken over at least this long, or jitter in the times would be multiplied.
static const double SHORTEST_BASELINE = 0.05;

static size_t slot(const Track *track, size_t age) {
    return (track->newest + TRACK_LENGTH - age) % TRACK_LENGTH;
}

static double time_of(const Track *track, size_t age) {
    return track->times[slot(track, age)];
}

static void track_add(Track *track, double time, Pose pose) {
    bool crowded = track->count > 1 && time_of(track, 0) - time_of(track, 1) < CLOSEST_SPACING;
    if (track->count > 0 && time <= time_of(track, 0)) {
        time = time_of(track, 0);
    } else if (!crowded) {
        track->newest = (track->newest + 1) % TRACK_LENGTH;
        track->count += track->count < TRACK_LENGTH;
    }
    track->times[track->newest] = time;
    track->poses[track->newest] = pose;
}

void pose_history_clear(PoseHistory *history) {
    history->positions.count = history->attitudes.count = 0;
}

void pose_history_add_position(PoseHistory *history, double time, Vec3 position) {
    track_add(&history->positions, time, (Pose){.position = position});
}

void pose_history_add_attitude(PoseHistory *history, double time, Quat attitude) {
    track_add(&history->attitudes, time, (Pose){.attitude = attitude});
}

double pose_history_last_position(const PoseHistory *history) {
    return time_of(&history->positions, 0);
}

double pose_history_known_until(const PoseHistory *history) {
    if (history->positions.count == 0 || history->attitudes.count == 0)
        return -INFINITY;
    return lesser(time_of(&history->positions, 0), time_of(&history->attitudes, 0));
}

// The pose at a time lies `share` of the way from one sample to another.
typedef struct {
    const Pose *from, *to;
    double share;
} Blend;

static Blend track_blend(const Track *track, double time, double widest_gap) {
    size_t oldest = track->count - 1, from = 0;
    while (from < oldest && time_of(track, from) > time)
        from++;
    size_t to = from;
    if (time > time_of(track, 0)) {
        while (to < oldest && time_of(track, 0) - time_of(track, to) < SHORTEST_BASELINE)
            to++;
    } else if (time != time_of(track, from)) {
        while (to > 0 && time_of(track, to) - time_of(track, from) <
                             (time < time_of(track, from) ? SHORTEST_BASELINE : 1e-12))
            to--;
    }
    double start = time_of(track, from), span = time_of(track, to) - start;
    double reached = clamp(time, time_of(track, oldest) - LONGEST_EXTRAPOLATION,
                           time_of(track, 0) + LONGEST_EXTRAPOLATION);
    double share = to == from ? 0 : (reached - start) / span;
    if (fabs(span) > widest_gap || (share < 0 && fabs(span) < SHORTEST_BASELINE))
        share = share > 0.5;
    return (Blend){&track->poses[slot(track, from)], &track->poses[slot(track, to)], share};
}

Pose pose_history_at(const PoseHistory *history, double time, double widest_gap) {
    Blend moved = track_blend(&history->positions, time, widest_gap);
    Blend turned = track_blend(&history->attitudes, time, widest_gap);
    return (Pose){vec_between(moved.from->position, moved.to->position, moved.share),
                  turned.share == 0
                      ? turned.from->attitude
                      : quat_between(turned.from->attitude, turned.to->attitude, turned.share)};
}
