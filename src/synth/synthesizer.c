#include "synth/synthesizer.h"

#include "synth/bearings.h"
#include "synth/lookout.h"
#include "synth/pose_history.h"

#include <stdlib.h>

// A clock that steps back by more than this has been reset; less is only jitter.
static const double CLOCK_JITTER = 0.05;
// The velocity is the mean over this long.
static const double STRIDE = 0.5;
// A DVL's parts from here on are not measured, but estimated from its altitude.
enum { DVL_MEASURED_PARTS = 4 };

typedef struct {
    Result result;
    Recipient recipient;
    double submitted;
    bool settled;
    uint32_t placing;
} Pending;

typedef struct {
    double range, time;
    double stamp; // `time` moves when the clock steps back, and this does not
} Hit;

typedef struct {
    uint64_t readings;
    bool absent;
    Hit last_hits[MOST_PARTS];
    Rhythm rhythm;
} SensorState;

struct Synthesizer {
    RobotSpec robot;
    SynthesizerSetup setup;
    SynthesizerTotals totals;
    bool fusion_off, contact_untold;
    PoseHistory history;
    double pose_arrived; // on the caller's clock
    double last_time;    // on the robot's
    bool jumped;         // the world's last pose of the ghost does not lead to the next
    Bearings bearings;
    Lookout lookout;
    SensorState sensors[MOST_SENSORS];
    uint64_t first, next; // ids; those between are pending
    size_t first_slot;
    Pending pending[MOST_PENDING];
};

Synthesizer *synthesizer_new(const RobotSpec *robot, const SynthesizerSetup *setup) {
    Synthesizer *self = calloc(1, sizeof *self);
    if (!self)
        return NULL;
    self->robot = *robot;
    self->setup = *setup;
    self->totals.least_clearance = self->totals.least_pool_clearance = INFINITY;
    self->last_time = -INFINITY;
    self->first = self->next = 1;
    bearings_reset(&self->bearings);
    for (size_t i = 0; i < MOST_SENSORS; i++) {
        rhythm_start(&self->sensors[i].rhythm);
        for (size_t part = 0; part < MOST_PARTS; part++)
            self->sensors[i].last_hits[part].range = INFINITY;
    }
    return self;
}

void synthesizer_free(Synthesizer *synthesizer) {
    free(synthesizer);
}

static Pending *pending_of(Synthesizer *self, uint64_t id) {
    return &self->pending[(self->first_slot + (id - self->first)) % MOST_PENDING];
}

static void settle_stale(Pending *pending, StaleCause cause) {
    pending->settled = true;
    pending->result.stale = cause;
}

static void deliver(Synthesizer *self, Pending *pending, double now) {
    Result *result = &pending->result;
    result->waited = now - pending->submitted;
    result->fusion_off = self->fusion_off;
    result->contact = self->contact_untold || result->clearance < 0;
    self->contact_untold = false;
    if (self->fusion_off)
        result->echo.count = result->echo.pool_count = 0;
    result->wall_warning = lookout_warns(&self->lookout, now);
    for (size_t i = 0; i < result->count; i++) {
        FusedReading *reading = &result->readings[i];
        if (self->fusion_off)
            reading->fused = (Fused){reading->real, SOURCE_REAL};
        else if (result->stale && result->fusion == FUSION_VIRTUAL &&
                 !reading_is_hit(reading->real))
            reading->fused.range = READING_INVALID; // a bench's "clear" is only a placeholder
        self->totals.readings[reading->fused.source]++;
    }
    self->totals.stale[result->stale]++;
    if (pending->recipient.deliver)
        pending->recipient.deliver(pending->recipient.context, pending->recipient.tag, result);
    if (self->setup.observe)
        self->setup.observe(self->setup.context, result);
}

static void deliver_settled(Synthesizer *self, double now) {
    while (self->first < self->next && pending_of(self, self->first)->settled) {
        deliver(self, pending_of(self, self->first), now);
        self->first++;
        // Going back to the start when idle keeps the usual single sample in the cache.
        self->first_slot = self->first == self->next ? 0 : (self->first_slot + 1) % MOST_PENDING;
    }
}

void synthesizer_forget_poses(Synthesizer *synthesizer) {
    pose_history_clear(&synthesizer->history);
    synthesizer->jumped = true;
    bearings_reset(&synthesizer->bearings);
}

void synthesizer_describe_poses(Synthesizer *synthesizer, bool compass, bool no_position) {
    synthesizer->bearings.prior.compass = compass;
    synthesizer->bearings.prior.no_position = no_position;
    bearings_reset(&synthesizer->bearings);
}

void synthesizer_take_pose(Synthesizer *synthesizer, const PoseReport *report, double now) {
    if (report->has_position)
        pose_history_add_position(&synthesizer->history, report->stamp, report->pose.position);
    if (report->has_attitude)
        pose_history_add_attitude(&synthesizer->history, report->stamp, report->pose.attitude);
    synthesizer->pose_arrived = now;
    synthesizer->totals.poses += report->has_position;
}

// After a reboot the old poses mean nothing, and the last real hits count as just made.
static void follow_clock(Synthesizer *self, double time) {
    if (time < self->last_time - CLOCK_JITTER) {
        synthesizer_forget_poses(self);
        for (size_t i = 0; i < self->robot.sensor_count; i++)
            for (size_t part = 0; part < MOST_PARTS; part++)
                self->sensors[i].last_hits[part].time += time - self->last_time;
    }
    self->last_time = time;
}

static StaleCause take_pose(Synthesizer *self, const Sample *sample, double now) {
    if (!isfinite(sample->time))
        return STALE_BAD_POSE;
    follow_clock(self, sample->time);
    if (sample->has_pose) {
        if (!pose_is_sane(sample->pose))
            return STALE_BAD_POSE;
        synthesizer_take_pose(self, &(PoseReport){sample->time, true, true, sample->pose}, now);
    }
    double age =
        greater(sample->time - pose_history_known_until(&self->history), now - self->pose_arrived);
    return age < self->setup.pose_timeout ? STALE_NOT : STALE_NO_POSE;
}

static void take_readings(Synthesizer *self, const Sample *sample, Pending *pending) {
    pending->result.fusion =
        sample->count > 0 ? synthesizer_mode(self, sample->readings[0].sensor) : self->setup.mode;
    bool scans =
        sample->count > 0 && self->robot.sensors[sample->readings[0].sensor].type == SENSOR_PING360;
    pending->result.ping = scans ? sample->ping : (Ping){0};
    pending->result.echo.count = pending->result.echo.pool_count = 0;
    for (size_t i = 0; i < sample->count; i++) {
        RealReading real = sample->readings[i];
        SensorState *sensor = &self->sensors[real.sensor];
        sensor->readings++;
        Hit *last = &sensor->last_hits[real.aim.part];
        if (reading_is_hit(real.range))
            *last = (Hit){real.range, self->last_time, self->last_time};
        // One damaged time looks like a reboot and then a long wait, and must not age a hit.
        bool recent = !(self->last_time - last->time >= HIT_MEMORY) ||
                      fabs(self->last_time - last->stamp) < HIT_MEMORY;
        pending->result.readings[i] = (FusedReading){.sensor = real.sensor,
                                                     .real = real.range,
                                                     .ghost = READING_INVALID,
                                                     .fused = {real.range, SOURCE_STALE},
                                                     .pool = READING_INVALID,
                                                     .aim = real.aim,
                                                     .guard = self->setup.guard,
                                                     .number = sensor->readings - 1,
                                                     .recent_hit = recent ? last->range : INFINITY};
    }
}

static Pose pose_before(const Synthesizer *self, const Sample *sample, double delay) {
    if (sample->has_pose && delay == 0)
        return sample->pose;
    double time = sample->is_position ? pose_history_last_position(&self->history) : sample->time;
    return pose_history_at(&self->history, time - delay, 2 * self->setup.pose_timeout);
}

static Echoes heard_on(const Synthesizer *self, const Sample *sample, size_t index) {
    const RealReading *real = &sample->readings[index];
    SensorType type = self->robot.sensors[real->sensor].type;
    if (!self->robot.localize || (type == SENSOR_DVL && real->aim.part >= DVL_MEASURED_PARTS))
        return (Echoes){0};
    if (type == SENSOR_PING360)
        return index == 0 ? sample->ping.echoes : (Echoes){0};
    return (Echoes){reading_is_hit(real->range), {real->range}};
}

static SenseBeam beam_of(Synthesizer *self, const Sample *sample, size_t index, double speed,
                         FusedReading *reading) {
    const RealReading *real = &sample->readings[index];
    const SensorSpec *spec = &self->robot.sensors[real->sensor];
    SensorState *sensor = &self->sensors[real->sensor];
    double age = spec->latency + real->age;
    double gap = rhythm_note(&sensor->rhythm, spec, real, sample->time);
    reading->guard = guard_widened(self->setup.guard, speed, age + gap);
    bool as_before = index > 0 && real[-1].sensor == real->sensor && real[-1].age == real->age;
    reading->cast = reading->reported =
        as_before ? reading[-1].reported : pose_before(self, sample, age);
    return (SenseBeam){real->sensor,
                       reading->number,
                       reading->reported,
                       real->aim,
                       age,
                       heard_on(self, sample, index),
                       real->range,
                       reading->recent_hit,
                       reading->guard};
}

static Vec3 velocity_at(const Synthesizer *self, const Sample *sample, Pose pose) {
    if (self->setup.mode == FUSION_MIN)
        return (Vec3){0};
    Vec3 stride = vec_sub(pose.position, pose_before(self, sample, STRIDE).position);
    return isfinite(vec_length(stride)) ? vec_scale(stride, 1 / STRIDE) : (Vec3){0};
}

Placement synthesizer_place(const Synthesizer *synthesizer, double time, double now) {
    const Synthesizer *self = synthesizer;
    double apart = fabs(time - pose_history_known_until(&self->history));
    if (!(apart < self->setup.pose_timeout && now - self->pose_arrived < self->setup.pose_timeout))
        return (Placement){.stale = STALE_NO_POSE};
    const Sample sample = {.time = time};
    Result placed = {.pose = pose_before(self, &sample, 0)};
    double speed = vec_length(velocity_at(self, &sample, placed.pose)) + self->bearings.speed;
    FusionMode fusion = self->setup.mode;
    if (self->robot.localize) {
        if (self->bearings.where.lost)
            return (Placement){.stale = STALE_LOST};
        bearings_apply(&self->bearings, &placed);
        if (fusion == FUSION_OPEN && !whereabouts_are_sure(&self->bearings.where))
            fusion = FUSION_MIN;
    }
    return (Placement){pose_is_sane(placed.pose) ? STALE_NOT : STALE_BAD_POSE,
                       placed.pose,
                       placed.to_walls,
                       fusion,
                       self->setup.guard,
                       speed};
}

static StaleCause ask_world(Synthesizer *self, const Sample *sample, uint64_t id) {
    Pending *pending = pending_of(self, id);
    Result *result = &pending->result;
    SenseRequest request;
    request.time = sample->time;
    request.pose = pose_before(self, sample, 0);
    request.jumped = result->jumped = self->jumped;
    request.fusion_off = self->fusion_off;
    request.fusion = pending->result.fusion;
    request.velocity = velocity_at(self, sample, request.pose);
    request.prior =
        self->robot.localize ? bearings_prior(&self->bearings, sample->time) : (Prior){0};
    request.beam_count = sample->count;
    pending->placing = request.prior.placing;
    double speed = vec_length(request.velocity) + self->bearings.speed;
    bool sane = pose_is_sane(request.pose);
    for (size_t i = 0; i < sample->count; i++) {
        request.beams[i] = beam_of(self, sample, i, speed, &result->readings[i]);
        sane = sane && pose_is_sane(request.beams[i].pose);
    }
    if (!sane)
        return STALE_BAD_POSE;
    result->placed = true;
    result->pose = request.pose;
    if (self->robot.localize)
        bearings_apply(&self->bearings, result);
    // After an outage the straight line from the last pose is not the way that the robot went.
    self->jumped = !self->setup.ask(self->setup.context, id, &request);
    return self->jumped ? STALE_NO_WORLD : STALE_NOT;
}

void synthesizer_submit(Synthesizer *synthesizer, const Sample *sample, double now,
                        Recipient recipient) {
    Synthesizer *self = synthesizer;
    if (synthesizer_pending(self) == MOST_PENDING) {
        settle_stale(pending_of(self, self->first), STALE_OVERFLOW);
        deliver_settled(self, now);
    }
    uint64_t id = self->next++;
    Pending *pending = pending_of(self, id);
    pending->recipient = recipient;
    pending->submitted = now;
    pending->settled = false;
    Result *result = &pending->result;
    result->time = sample->time;
    result->count = sample->count;
    result->placed = result->jumped = false;
    result->stale = STALE_NOT;
    result->correction = (Correction){0};
    result->uncertainty = result->to_walls = (Uncertainty){0};
    result->rotation_unobservable = result->walls_back = false;
    result->clearance = result->pool_clearance = NAN;
    result->tick = result->revision = 0;
    self->totals.samples++;

    StaleCause cause = take_pose(self, sample, now);
    take_readings(self, sample, pending);
    double unplaced_for = self->last_time - pose_history_known_until(&self->history);
    self->jumped |=
        cause != STALE_NOT && self->totals.poses > 0 && unplaced_for > self->setup.pose_timeout;
    if (cause == STALE_NOT)
        cause = ask_world(self, sample, id);
    if (cause != STALE_NOT) {
        settle_stale(pending, cause);
        deliver_settled(self, now);
    }
}

// Even a reply that comes too late for its readings tells of contacts.
static void take_contacts(Synthesizer *self, const SenseReply *reply, double time) {
    SynthesizerTotals *totals = &self->totals;
    totals->least_clearance = fmin(totals->least_clearance, reply->clearance);
    if (!reply->localized || !reply->where.lost)
        totals->least_pool_clearance = fmin(totals->least_pool_clearance, reply->pool_clearance);
    totals->contacts += reply->contact_count;
    self->contact_untold |= reply->contact_count > 0;
    for (size_t i = 0; i < reply->contact_count; i++)
        notify(&self->setup.notifier, "collision with %s at t = %.3f", reply->contacts[i], time);
}

// False if the robot is lost.
static bool take_whereabouts(Synthesizer *self, Pending *pending, const SenseReply *reply) {
    Result *result = &pending->result;
    if (!self->robot.localize)
        return true;
    if (!reply->localized)
        return false;
    if (pending->placing == self->bearings.prior.placing)
        bearings_take(&self->bearings, &reply->where, result->time, &self->setup.notifier);
    result_locate(result, reply);
    return !reply->where.lost;
}

// Whatever the world says, the walls stay unless this side is sure of the pose.
static void fuse_readings(const Synthesizer *self, Pending *pending, const SenseReply *reply) {
    Result *result = &pending->result;
    bool opens = pending->result.fusion == FUSION_OPEN &&
                 (!self->robot.localize || whereabouts_are_sure(&reply->where));
    for (size_t i = 0; i < result->count; i++) {
        FusedReading *reading = &result->readings[i];
        GhostReading ghost = reply->readings[i];
        ghost.wall = reading->wall = opens ? ghost.wall : (Stretch){0};
        reading->ghost = ghost.ghost;
        reading->pool = ghost.pool;
        reading->fused =
            fuse_reading(reading->real, ghost,
                         &(FusionRules){pending->result.fusion, self->robot.pool.shape != POOL_NONE,
                                        reading->recent_hit, reading->guard});
    }
    if (result->ping.count > 0)
        result->echo = reply->echo;
    result->walls_back = pending->result.fusion == FUSION_OPEN && !opens;
    if (!opens)
        result->echo.pool_count = 0;
}

void synthesizer_take_reply(Synthesizer *synthesizer, uint64_t id, const SenseReply *reply,
                            double now) {
    Synthesizer *self = synthesizer;
    Pending *pending = id >= self->first && id < self->next ? pending_of(self, id) : NULL;
    double time = pending ? pending->result.time : self->last_time;
    take_contacts(self, reply, time);
    if (self->setup.mode != FUSION_MIN)
        lookout_take(&self->lookout, reply, time, now, &self->setup.notifier);
    if (!pending || pending->settled || reply->reading_count != pending->result.count)
        return;
    if (!take_whereabouts(self, pending, reply)) {
        settle_stale(pending, STALE_LOST);
        deliver_settled(self, now);
        return;
    }
    Result *result = &pending->result;
    fuse_readings(self, pending, reply);
    result->clearance = reply->clearance;
    result->pool_clearance = reply->pool_clearance;
    result->tick = reply->tick;
    result->revision = reply->revision;
    pending->settled = true;
    deliver_settled(self, now);
}

double synthesizer_expire(Synthesizer *synthesizer, double now) {
    while (synthesizer_pending(synthesizer) > 0) {
        Pending *oldest = pending_of(synthesizer, synthesizer->first);
        double due = oldest->submitted + synthesizer->setup.deadline;
        if (now < due)
            return due;
        settle_stale(oldest, STALE_LATE);
        deliver_settled(synthesizer, now);
    }
    return INFINITY;
}

void synthesizer_give_up(Synthesizer *synthesizer, double now) {
    while (synthesizer_pending(synthesizer) > 0) {
        settle_stale(pending_of(synthesizer, synthesizer->first), STALE_LATE);
        deliver_settled(synthesizer, now);
    }
}

void synthesizer_set_fusion(Synthesizer *synthesizer, bool on) {
    synthesizer->fusion_off = !on;
}

FusionMode synthesizer_robot_mode(const Synthesizer *synthesizer) {
    return synthesizer->setup.mode;
}

bool synthesizer_fusion_is_on(const Synthesizer *synthesizer) {
    return !synthesizer->fusion_off;
}

void synthesizer_set_absent(Synthesizer *synthesizer, size_t sensor) {
    synthesizer->sensors[sensor].absent = true;
}

FusionMode synthesizer_mode(const Synthesizer *synthesizer, size_t sensor) {
    return synthesizer->sensors[sensor].absent ? FUSION_VIRTUAL : synthesizer->setup.mode;
}

size_t synthesizer_pending(const Synthesizer *synthesizer) {
    return synthesizer->next - synthesizer->first;
}

const RobotSpec *synthesizer_robot(const Synthesizer *synthesizer) {
    return &synthesizer->robot;
}

const SynthesizerTotals *synthesizer_totals(const Synthesizer *synthesizer) {
    return &synthesizer->totals;
}
