#include "synth/plotter.h"

// A clock that steps back by more than this has been reset; less is only jitter.
static const double CLOCK_JITTER = 0.05;
// The velocity is the mean over this long.
static const double STRIDE = 0.5;
// A DVL's parts from here on are not measured, but estimated from its altitude.
enum { DVL_MEASURED_PARTS = 4 };

void plotter_start(Plotter *plotter, const RobotSpec *robot, const SynthesizerSetup *setup) {
    plotter->robot = robot;
    plotter->setup = setup;
    plotter->last_time = -INFINITY;
    bearings_reset(&plotter->bearings);
    for (size_t i = 0; i < MOST_SENSORS; i++) {
        rhythm_start(&plotter->sensors[i].rhythm);
        for (size_t part = 0; part < MOST_PARTS; part++)
            plotter->sensors[i].last_hits[part].range = INFINITY;
    }
}

void plotter_forget_poses(Plotter *plotter) {
    pose_history_clear(&plotter->history);
    plotter->jumped = true;
    bearings_reset(&plotter->bearings);
}

void plotter_take_pose(Plotter *plotter, const PoseReport *report, double now) {
    if (report->has_position)
        pose_history_add_position(&plotter->history, report->stamp, report->pose.position);
    if (report->has_attitude)
        pose_history_add_attitude(&plotter->history, report->stamp, report->pose.attitude);
    plotter->pose_arrived = now;
    plotter->positions += report->has_position;
}

// After a reboot the old poses mean nothing, and the last real hits count as just made.
static void follow_clock(Plotter *self, double time) {
    if (time < self->last_time - CLOCK_JITTER) {
        plotter_forget_poses(self);
        for (size_t i = 0; i < self->robot->sensor_count; i++)
            for (size_t part = 0; part < MOST_PARTS; part++)
                self->sensors[i].last_hits[part].time += time - self->last_time;
    }
    self->last_time = time;
}

static StaleCause take_pose(Plotter *self, const Sample *sample, double now) {
    if (!isfinite(sample->time))
        return STALE_BAD_POSE;
    follow_clock(self, sample->time);
    if (sample->has_pose) {
        if (!pose_is_sane(sample->pose))
            return STALE_BAD_POSE;
        plotter_take_pose(self, &(PoseReport){sample->time, true, true, sample->pose}, now);
    }
    double age =
        greater(sample->time - pose_history_known_until(&self->history), now - self->pose_arrived);
    return age < self->setup->pose_timeout ? STALE_NOT : STALE_NO_POSE;
}

static void take_readings(Plotter *self, const Sample *sample, Result *result) {
    for (size_t i = 0; i < sample->count; i++) {
        RealReading real = sample->readings[i];
        SensorMemory *sensor = &self->sensors[real.sensor];
        sensor->readings++;
        LastHit *last = &sensor->last_hits[real.aim.part];
        if (reading_is_hit(real.range))
            *last = (LastHit){real.range, self->last_time, self->last_time};
        // One damaged time looks like a reboot and then a long wait, and must not age a hit.
        bool recent = !(self->last_time - last->time >= HIT_MEMORY) ||
                      fabs(self->last_time - last->stamp) < HIT_MEMORY;
        result->readings[i] = (FusedReading){.sensor = real.sensor,
                                             .real = real.range,
                                             .ghost = READING_INVALID,
                                             .fused = {real.range, SOURCE_STALE},
                                             .pool = READING_INVALID,
                                             .aim = real.aim,
                                             .guard = self->setup->guard,
                                             .number = sensor->readings - 1,
                                             .recent_hit = recent ? last->range : INFINITY};
    }
}

static Pose pose_before(const Plotter *self, const Sample *sample, double delay) {
    if (sample->has_pose && delay == 0)
        return sample->pose;
    double time = sample->is_position ? pose_history_last_position(&self->history) : sample->time;
    return pose_history_at(&self->history, time - delay, 2 * self->setup->pose_timeout);
}

static Echoes heard_on(const Plotter *self, const Sample *sample, size_t index) {
    const RealReading *real = &sample->readings[index];
    SensorType type = self->robot->sensors[real->sensor].type;
    if (!self->robot->localize || (type == SENSOR_DVL && real->aim.part >= DVL_MEASURED_PARTS))
        return (Echoes){0};
    if (type == SENSOR_PING360)
        return index == 0 ? sample->ping.echoes : (Echoes){0};
    return (Echoes){reading_is_hit(real->range), {real->range}};
}

static SenseBeam beam_of(Plotter *self, const Sample *sample, size_t index, double speed,
                         FusedReading *reading) {
    const RealReading *real = &sample->readings[index];
    const SensorSpec *spec = &self->robot->sensors[real->sensor];
    SensorMemory *sensor = &self->sensors[real->sensor];
    double age = spec->latency + real->age;
    double gap = rhythm_note(&sensor->rhythm, spec, real, sample->time);
    reading->guard = guard_widened(self->setup->guard, speed, age + gap);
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

static Vec3 velocity_at(const Plotter *self, const Sample *sample, Pose pose) {
    if (self->setup->mode == FUSION_MIN)
        return (Vec3){0};
    Vec3 stride = vec_sub(pose.position, pose_before(self, sample, STRIDE).position);
    return isfinite(vec_length(stride)) ? vec_scale(stride, 1 / STRIDE) : (Vec3){0};
}

Placement plotter_place(const Plotter *plotter, double time, double now) {
    const Plotter *self = plotter;
    double apart = fabs(time - pose_history_known_until(&self->history));
    if (!(apart < self->setup->pose_timeout &&
          now - self->pose_arrived < self->setup->pose_timeout))
        return (Placement){.stale = STALE_NO_POSE};
    Sample sample;
    sample_start(&sample, time);
    Result placed; // too large to zero for these few fields
    placed.pose = pose_before(self, &sample, 0);
    placed.to_walls = (Uncertainty){0};
    placed.count = 0;
    double speed = vec_length(velocity_at(self, &sample, placed.pose)) + self->bearings.speed;
    FusionMode fusion = self->setup->mode;
    if (self->robot->localize) {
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
                       self->setup->guard,
                       speed};
}

static bool draft_request(Plotter *self, const Sample *sample, Result *result,
                          SenseRequest *request) {
    request->time = sample->time;
    request->pose = pose_before(self, sample, 0);
    request->jumped = result->jumped = self->jumped;
    request->fusion = result->fusion;
    request->velocity = velocity_at(self, sample, request->pose);
    request->prior =
        self->robot->localize ? bearings_prior(&self->bearings, sample->time) : (Prior){0};
    request->beam_count = sample->count;
    double speed = vec_length(request->velocity) + self->bearings.speed;
    bool sane = pose_is_sane(request->pose);
    for (size_t i = 0; i < sample->count; i++) {
        request->beams[i] = beam_of(self, sample, i, speed, &result->readings[i]);
        sane = sane && pose_is_sane(request->beams[i].pose);
    }
    return sane;
}

StaleCause plotter_plot(Plotter *plotter, const Sample *sample, double now, Result *result,
                        SenseRequest *request) {
    Plotter *self = plotter;
    StaleCause cause = take_pose(self, sample, now);
    take_readings(self, sample, result);
    if (cause != STALE_NOT) {
        double unplaced_for = self->last_time - pose_history_known_until(&self->history);
        self->jumped |= self->positions > 0 && unplaced_for > self->setup->pose_timeout;
        return cause;
    }
    if (!draft_request(self, sample, result, request))
        return STALE_BAD_POSE;
    result->placed = true;
    result->pose = request->pose;
    if (self->robot->localize)
        bearings_apply(&self->bearings, result);
    return STALE_NOT;
}
