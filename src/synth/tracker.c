#include "synth/tracker.h"

// A step is a jump if it is longer than a correction and the fastest swim in that time together.
static const double LONGEST_CORRECTION = 0.5, TOP_SPEED = 3;
static const double WIDEST_CORRECTION = 30 * DEGREE, TOP_TURN_RATE = 360 * DEGREE;
// A stamp that is older than the last by less than this was overtaken; by more, the source
// restarted.
static const double LONGEST_OVERTAKING = 0.5;
// A counter that falls from this near its top has wrapped.
static const double LONGEST_WRAP = 60;

static const Sighting UNSEEN = {-INFINITY, -INFINITY, -INFINITY};

void tracker_start(Tracker *tracker, const TrackerSetup *setup) {
    *tracker = (Tracker){.setup = *setup,
                         .frame = POSE_IDENTITY,
                         .pose = POSE_IDENTITY,
                         .position = UNSEEN,
                         .attitude = UNSEEN,
                         .clock = stamp_clock_start(setup->wrap)};
    synthesizer_describe_poses(setup->synthesizer, setup->compass, setup->no_position);
}

void tracker_do_without_position(Tracker *tracker) {
    tracker->setup.no_position = true;
    synthesizer_describe_poses(tracker->setup.synthesizer, tracker->setup.compass, true);
}

double tracker_time(const Tracker *tracker, double now) {
    return tracker->setup.stands_between_reports ? greater(tracker->position.stamp, 0)
                                                 : now - tracker->setup.epoch;
}

// When a pose was measured, on the samples' clock.
static double time_of(const Tracker *self, Sighting sighting) {
    return self->setup.keeps_stamps ? sighting.stamp : tracker_time(self, sighting.measured);
}

static Pose in_pool(const Tracker *self) {
    return pose_compose(self->frame, self->pose);
}

static void pass_on(const Tracker *self, bool position, bool attitude, double now) {
    PoseReport moved = {time_of(self, self->position), true, false, in_pool(self)};
    PoseReport turned = {time_of(self, self->attitude), false, true, moved.pose};
    if (position)
        synthesizer_take_pose(self->setup.synthesizer, &moved, now);
    if (attitude)
        synthesizer_take_pose(self->setup.synthesizer, &turned, now);
}

static double yaw_of(Pose pose) {
    return quat_to_rpy(pose.attitude).z;
}

// Sources know which way is down, so their frames are only turned about the vertical.
static Pose frame_on_mark(const TrackerSetup *setup, Pose pose) {
    Quat turn = quat_from_rpy((Vec3){0, 0, yaw_of(setup->mark) - yaw_of(pose)});
    Vec3 shift = vec_sub(setup->mark.position, quat_rotate(turn, pose.position));
    return (Pose){{shift.x, shift.y, setup->places_depth ? shift.z : 0}, turn};
}

Pose tracker_first_frame(const TrackerSetup *setup, Pose first) {
    Pose frame = setup->frame, on_mark = frame_on_mark(setup, first);
    if (setup->starts_on_mark)
        return on_mark;
    frame.position.z = on_mark.position.z;
    if (setup->no_position && !setup->aligned)
        frame.position = (Vec3){setup->mark.position.x, setup->mark.position.y, frame.position.z};
    return frame;
}

static void set_frame(Tracker *self, Pose frame, double now) {
    self->frame = frame;
    self->state = TRACKER_PLACED;
    synthesizer_forget_poses(self->setup.synthesizer);
    pass_on(self, true, true, now);
}

double tracker_age(const Tracker *tracker, double now) {
    return now - lesser(tracker->position.arrived, tracker->attitude.arrived);
}

bool tracker_place(Tracker *tracker, double now) {
    if (tracker_age(tracker, now) >= tracker->setup.pose_timeout)
        return false;
    set_frame(tracker, frame_on_mark(&tracker->setup, tracker->pose), now);
    return true;
}

void tracker_lose(Tracker *tracker, const char *why) {
    tracker->position = tracker->attitude = UNSEEN;
    if (tracker->state != TRACKER_PLACED)
        return;
    tracker->state = TRACKER_LOST;
    tracker->jumps++;
    synthesizer_forget_poses(tracker->setup.synthesizer);
    notify(&tracker->setup.notifier, "warning: %s, so readings are stale; %s", why,
           tracker->setup.remedy);
}

// By either clock: reports may come in a burst, and some sources leave their stamps at 0.
static double time_between(Sighting earlier, Sighting later) {
    return greater(later.stamp - earlier.stamp, later.arrived - earlier.arrived);
}

static bool jumps(const Tracker *self, const PoseReport *report, Sighting seen) {
    if (report->has_position &&
        vec_distance(report->pose.position, self->pose.position) >
            LONGEST_CORRECTION + TOP_SPEED * time_between(self->position, seen))
        return true;
    Quat turn = quat_multiply(quat_inverse(self->pose.attitude), report->pose.attitude);
    return report->has_attitude &&
           2 * acos(lesser(1, fabs(turn.w))) >
               WIDEST_CORRECTION + TOP_TURN_RATE * time_between(self->attitude, seen);
}

bool tracker_report(Tracker *tracker, const PoseReport *report, double now) {
    Tracker *self = tracker;
    if (!pose_is_sane(report->pose) || !isfinite(report->stamp))
        return false;
    PoseReport depth_only = *report;
    depth_only.pose.position.x = depth_only.pose.position.y = 0;
    if (self->setup.no_position)
        report = &depth_only;
    Sighting seen = {report->stamp, now, now};
    double behind = (report->has_position ? self->position : self->attitude).stamp - seen.stamp;
    if (self->setup.wrap > 0 && behind > self->setup.wrap - LONGEST_WRAP)
        behind -= self->setup.wrap;
    if (behind > 0 && behind <= LONGEST_OVERTAKING)
        return false;
    if (behind > 0)
        self->clock = stamp_clock_start(self->setup.wrap);
    // Poses that stay too late to be fresh until the next would leave readings stale, and nobody
    // told.
    if (behind < 0)
        self->clock.sync.bearable =
            greater(self->setup.pose_timeout + behind, self->setup.pose_timeout / 2);
    ClockReading clock = stamp_clock_read(&self->clock, seen.stamp, now);
    seen.measured = clock.time;
    if (behind > 0 || (clock.rebooted && !self->setup.keeps_stamps))
        tracker_lose(self, "the pose source restarted");
    else if (jumps(self, report, seen))
        tracker_lose(self, "the pose jumped");
    if (report->has_position) {
        self->pose.position = report->pose.position;
        self->position = seen;
    }
    if (report->has_attitude) {
        self->pose.attitude = report->pose.attitude;
        self->attitude = seen;
    }
    if (self->state == TRACKER_PLACED)
        pass_on(self, report->has_position, report->has_attitude, now);
    else if (self->state == TRACKER_WAITING && tracker_age(self, now) < self->setup.pose_timeout)
        set_frame(self, tracker_first_frame(&self->setup, self->pose), now);
    return self->state == TRACKER_PLACED;
}
