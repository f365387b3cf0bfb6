#include "synth/synthesizer.h"

#include "synth/lookout.h"
#include "synth/plotter.h"

#include <stdlib.h>

typedef struct {
    Result result;
    Recipient recipient;
    double submitted;
    bool settled;
    uint32_t placing;
} Pending;

struct Synthesizer {
    RobotSpec robot;
    SynthesizerSetup setup;
    SynthesizerTotals totals;
    bool fusion_off, contact_untold;
    Plotter plotter;
    Lookout lookout;
    uint64_t first, next; // ids; those between are pending
    size_t first_slot;
    Pending pending[MOST_PENDING];
};

void sample_start(Sample *sample, double time) {
    sample->time = time;
    sample->has_pose = sample->is_position = false;
    sample->pose = POSE_IDENTITY;
    sample->count = 0;
    sample->ping = (Ping){0};
}

Synthesizer *synthesizer_new(const RobotSpec *robot, const SynthesizerSetup *setup) {
    Synthesizer *self = calloc(1, sizeof *self);
    if (!self)
        return NULL;
    self->robot = *robot;
    self->setup = *setup;
    self->totals.least_clearance = self->totals.least_pool_clearance = INFINITY;
    self->first = self->next = 1;
    plotter_start(&self->plotter, &self->robot, &self->setup);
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
    plotter_forget_poses(&synthesizer->plotter);
}

void synthesizer_describe_poses(Synthesizer *synthesizer, bool compass, bool no_position) {
    Bearings *bearings = &synthesizer->plotter.bearings;
    bearings->prior.compass = compass;
    bearings->prior.no_position = no_position;
    bearings_reset(bearings);
}

void synthesizer_take_pose(Synthesizer *synthesizer, const PoseReport *report, double now) {
    plotter_take_pose(&synthesizer->plotter, report, now);
    synthesizer->totals.poses = synthesizer->plotter.positions;
}

Placement synthesizer_place(const Synthesizer *synthesizer, double time, double now) {
    return plotter_place(&synthesizer->plotter, time, now);
}

// Field by field, since zeroing a whole result would cost more than all the rest.
static void begin_result(const Synthesizer *self, const Sample *sample, Result *result) {
    bool scans =
        sample->count > 0 && self->robot.sensors[sample->readings[0].sensor].type == SENSOR_PING360;
    result->time = sample->time;
    result->count = sample->count;
    result->placed = result->jumped = false;
    result->stale = STALE_NOT;
    result->correction = (Correction){0};
    result->uncertainty = result->to_walls = (Uncertainty){0};
    result->rotation_unobservable = result->walls_back = false;
    result->clearance = result->pool_clearance = NAN;
    result->tick = result->revision = 0;
    result->ping = scans ? sample->ping : (Ping){0};
    result->echo.count = result->echo.pool_count = 0;
}

static StaleCause ask_world(Synthesizer *self, const Sample *sample, uint64_t id, double now) {
    Pending *pending = pending_of(self, id);
    SenseRequest request;
    StaleCause cause = plotter_plot(&self->plotter, sample, now, &pending->result, &request);
    self->totals.poses = self->plotter.positions;
    if (cause != STALE_NOT)
        return cause;
    request.fusion_off = self->fusion_off;
    pending->placing = request.prior.placing;
    // After an outage the straight line from the last pose is not the way that the robot went.
    self->plotter.jumped = !self->setup.ask(self->setup.context, id, &request);
    return self->plotter.jumped ? STALE_NO_WORLD : STALE_NOT;
}

static void submit(Synthesizer *self, const Sample *sample, FusionMode mode, double now,
                   Recipient recipient) {
    if (synthesizer_pending(self) == MOST_PENDING) {
        settle_stale(pending_of(self, self->first), STALE_OVERFLOW);
        deliver_settled(self, now);
    }
    uint64_t id = self->next++;
    Pending *pending = pending_of(self, id);
    pending->recipient = recipient;
    pending->submitted = now;
    pending->settled = false;
    begin_result(self, sample, &pending->result);
    pending->result.fusion = mode;
    self->totals.samples++;
    StaleCause cause = ask_world(self, sample, id, now);
    if (cause != STALE_NOT) {
        settle_stale(pending, cause);
        deliver_settled(self, now);
    }
}

void synthesizer_submit(Synthesizer *synthesizer, const Sample *sample, double now,
                        Recipient recipient) {
    submit(synthesizer, sample, synthesizer->setup.mode, now, recipient);
}

void synthesizer_submit_played(Synthesizer *synthesizer, const Sample *sample, double now,
                               Recipient recipient) {
    submit(synthesizer, sample, FUSION_VIRTUAL, now, recipient);
}

void synthesizer_move(Synthesizer *synthesizer, double time, double now) {
    Sample sample;
    sample_start(&sample, time);
    synthesizer_submit(synthesizer, &sample, now, (Recipient){0});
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
    if (pending->placing == self->plotter.bearings.prior.placing)
        bearings_take(&self->plotter.bearings, &reply->where, result->time, &self->setup.notifier);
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
    double time = pending ? pending->result.time : self->plotter.last_time;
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

size_t synthesizer_pending(const Synthesizer *synthesizer) {
    return synthesizer->next - synthesizer->first;
}

const RobotSpec *synthesizer_robot(const Synthesizer *synthesizer) {
    return &synthesizer->robot;
}

const SynthesizerTotals *synthesizer_totals(const Synthesizer *synthesizer) {
    return &synthesizer->totals;
}
