#include "bridge/pose_source.h"

#include "base/memory.h"
#include "bridge/frame_reader.h"
#include "protocols/dvl.h"
#include "protocols/lines.h"
#include "protocols/mavlink_messages.h"
#include "protocols/text_readings.h"

// The rate that a vehicle is asked for. A ground station may lower it, so it is checked now and
// then.
static const double WANTED_INTERVAL = 0.05, ASKING_PERIOD = 2;
// The ghost follows a faster source at this pace; its readings still use every pose.
static const double SHORTEST_MOVE = 0.02;
// Before the person is told that no pose comes.
static const double PATIENCE = 2.5;
// Before a vehicle that is heard is taken to have no position to give.
static const double POSITION_PATIENCE = 1.5;

struct PoseSource {
    PoseSourceSetup setup;
    Notifier notifier;
    double moved, next_fixed;
    double first_heard; // INFINITY until then
    bool told_missing, told_misfit;
    uint8_t system; // MAVLink
    double asked;
    double camera_tilt;
    bool has_position;
    unsigned positions, attitudes, depths; // since it asked
    Pose last_reckoned;                    // DVL
    LineReader lines[LINK_MOST_PEERS];
    FrameReader reader;
};

static void report(PoseSource *self, const PoseReport *pose, double now) {
    Tracker *tracker = self->setup.tracker;
    if (!tracker_report(tracker, pose, now) || !pose->has_position ||
        now < self->moved + SHORTEST_MOVE)
        return;
    self->moved = now;
    synthesizer_move(tracker->setup.synthesizer, tracker_time(tracker, now), now);
}

static void ask_if_slow(PoseSource *self, uint32_t id, unsigned *count, double now) {
    if (*count < 0.5 * (now - self->asked) / WANTED_INTERVAL) {
        MavlinkMessage request = mavlink_ask_for(self->system, id, WANTED_INTERVAL);
        uint8_t frame[MAVLINK_LARGEST_FRAME];
        self->setup.sender->system = self->system;
        wire_broadcast(&self->setup.wire, frame,
                       mavlink_encode_own(self->setup.sender, &request, frame));
    }
    *count = 0;
}

// Only the walls can place a vehicle with no position, so it is given up on only if they are used.
static bool takes_depth(PoseSource *self, double now) {
    Tracker *tracker = self->setup.tracker;
    if (self->setup.uses_walls && !tracker->setup.no_position && !self->has_position &&
        now >= self->first_heard + POSITION_PATIENCE) {
        notify(&self->notifier, "the vehicle sends no position, so the walls alone will place it");
        tracker_do_without_position(tracker);
    }
    return tracker->setup.no_position;
}

// Changing over would move the ghost in the middle of a trial.
static bool takes_position(PoseSource *self) {
    bool takes = !self->setup.tracker->setup.no_position;
    if (!takes && !self->has_position && !self->setup.rig->no_position)
        notify(&self->notifier,
               "the vehicle now sends a position; start the bridge again to use it");
    self->has_position = true;
    return takes;
}

static void take_mavlink(PoseSource *self, const uint8_t *frame, double now) {
    MavlinkMessage message;
    PoseReport pose;
    mavlink_decode(frame, &message);
    if (!mavlink_from_vehicle(&message, &self->system))
        return;
    self->first_heard = lesser(self->first_heard, now);
    if (message.id == MAVLINK_NAMED_VALUE && memcmp(message.payload + 8, "CamTilt", 8) == 0)
        self->camera_tilt = get_f32(message.payload + 4);
    if (now >= self->asked + ASKING_PERIOD) {
        ask_if_slow(self, MAVLINK_LOCAL_POSITION, &self->positions, now);
        ask_if_slow(self, MAVLINK_ATTITUDE, &self->attitudes, now);
        if (self->setup.uses_walls &&
            (!self->has_position || self->setup.tracker->setup.no_position))
            ask_if_slow(self, MAVLINK_GLOBAL_POSITION, &self->depths, now);
        self->asked = now;
    }
    if (mavlink_read_depth(&message, &pose)) {
        self->depths++;
        if (takes_depth(self, now))
            report(self, &pose, now);
        return;
    }
    if (!mavlink_read_pose(&message, &pose) || (pose.has_position && !takes_position(self)))
        return;
    self->positions += pose.has_position;
    self->attitudes += pose.has_attitude;
    report(self, &pose, now);
}

// A reset near where it began is too short a step to be seen as a jump, but it lands on zero.
static bool has_zeroed(Pose before, Pose after) {
    double yaw = fabs(quat_to_rpy(after.attitude).z),
           yaw_before = fabs(quat_to_rpy(before.attitude).z);
    return vec_length(after.position) < 0.03 && yaw < 1 * DEGREE &&
           (vec_length(before.position) > 0.25 || yaw_before > 15 * DEGREE);
}

// It reckons where it is itself, which is not the body's origin.
static Pose body_under_dvl(const RobotSpec *robot, Pose pose) {
    for (size_t i = 0; i < robot->sensor_count; i++)
        if (robot->sensors[i].type == SENSOR_DVL)
            return (Pose){pose_apply(pose, vec_scale(robot->sensors[i].mount.position, -1)),
                          pose.attitude};
    return pose;
}

static void take_dvl(PoseSource *self, const uint8_t *frame, size_t size, double now) {
    TextFrame line;
    PoseReport pose;
    bool accepted = false;
    text_frame_set(&line, frame, size);
    if (frame[0] == '{' && dvl_read_answer(&line, "reset_dead_reckoning", &accepted) && accepted)
        tracker_lose(self->setup.tracker, "the DVL's dead reckoning was reset");
    if (!dvl_read_pose(&line, &pose))
        return;
    if (has_zeroed(self->last_reckoned, pose.pose))
        tracker_lose(self->setup.tracker, "the DVL's dead reckoning was reset");
    self->last_reckoned = pose.pose;
    pose.pose = body_under_dvl(self->setup.rig->robot, pose.pose);
    report(self, &pose, now);
}

static void take_piece(void *context, const uint8_t *bytes, size_t size, bool is_frame,
                       double now) {
    PoseSource *self = context;
    if (is_frame && self->setup.rig->pose == POSE_MAVLINK)
        take_mavlink(self, bytes, now);
    else if (is_frame)
        take_dvl(self, bytes, size, now);
}

static void take_line(PoseSource *self, char *line, double now) {
    if (!line)
        return;
    Sample sample;
    bool checksummed = false;
    TextLayout layout = {.robot = self->setup.rig->robot, .frame = self->setup.frame};
    LineStatus status = text_read_line(&layout, line, &sample, &checksummed);
    if (status == LINE_OK && sample.has_pose)
        report(self, &(PoseReport){sample.time, true, true, sample.pose}, now);
    if (status == LINE_BAD_COUNT && !self->told_misfit)
        notify(&self->notifier,
               "warning: a pose line has the wrong number of fields; send t,x,y,z,roll,pitch,yaw");
    self->told_misfit |= status == LINE_BAD_COUNT;
}

static void on_text(void *context, int peer, const uint8_t *bytes, size_t size, bool datagram,
                    double now) {
    PoseSource *self = context;
    for (size_t i = 0; i < size + datagram; i++)
        take_line(self, line_reader_take(&self->lines[peer], i < size ? bytes[i] : '\n'), now);
}

static void on_text_peer(void *context, int peer, bool present, double now) {
    (void)present, (void)now;
    ((PoseSource *)context)->lines[peer] = (LineReader){0};
}

PoseSource *pose_source_new(const PoseSourceSetup *setup) {
    PoseSource *self = memory_new(1, sizeof *self);
    self->setup = *setup;
    self->notifier = setup->tracker->setup.notifier;
    self->moved = self->asked = self->next_fixed = -INFINITY;
    self->first_heard = INFINITY;
    self->camera_tilt = NAN;
    self->system = (uint8_t)setup->rig->system;
    self->last_reckoned = POSE_IDENTITY;
    frame_reader_start(&self->reader,
                       setup->rig->pose == POSE_MAVLINK ? &MAVLINK_FRAMING : &DVL_FRAMING,
                       setup->wire.seconds_per_byte, take_piece, self);
    return self;
}

Listener pose_source_listener(PoseSource *source) {
    if (source->setup.rig->pose == POSE_TEXT)
        return (Listener){on_text, on_text_peer, source};
    return frame_reader_listener(&source->reader);
}

double pose_source_camera_tilt(const PoseSource *source) {
    return source->camera_tilt;
}

const char *pose_source_advice(const PoseSource *source) {
    const Tracker *tracker = source->setup.tracker;
    if (isfinite(tracker->attitude.arrived) && isinf(tracker->position.arrived))
        return MAVLINK_NO_POSITION;
    if (isfinite(source->first_heard))
        return "the vehicle is heard, but sends no fresh pose, so nothing is fused; check that it "
               "can hear our requests on this link, and that its position source has a lock";
    return "no pose comes, so nothing is fused; check the rig's 'pose' link, and that its source "
           "is on";
}

double pose_source_tick(PoseSource *source, double now) {
    PoseSource *self = source;
    const Tracker *tracker = self->setup.tracker;
    if (self->setup.rig->pose == POSE_FIXED) {
        if (now >= self->next_fixed) {
            report(self, &(PoseReport){now, true, true, self->setup.rig->robot->start}, now);
            self->next_fixed = now + lesser(0.1, tracker->setup.pose_timeout / 2);
        }
        return self->next_fixed;
    }
    double due = frame_reader_expire(&self->reader, now);
    double newest = now - tracker_age(tracker, now);
    double since = isfinite(newest)              ? newest
                   : isfinite(self->first_heard) ? self->first_heard
                                                 : tracker->setup.epoch;
    double missing = since + greater(PATIENCE, isfinite(newest) ? tracker->setup.pose_timeout : 0);
    if (now >= missing && !self->told_missing && tracker->state != TRACKER_LOST)
        notify(&self->notifier, "warning: %s", pose_source_advice(self));
    self->told_missing = now >= missing;
    return self->told_missing ? due : lesser(due, missing);
}
