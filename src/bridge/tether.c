#include "bridge/tether.h"

#include "base/memory.h"
#include "client/session.h"
#include "host/navigation.h"
#include "net/messages.h"
#include "net/navigation_messages.h"

#include <string.h>

// The pose is asked for this often while no command comes, and the ghost follows at this pace.
static const double PERIOD = 0.02;
// A controller that is silent for this long has its thrusters stopped; and, in lockstep, no longer
// holds up the world.
static const double SILENCE = 1, LOCKSTEP_SILENCE = 5;
// After this long a request counts as lost.
static const double PATIENCE = 5;

#define FIRST_ID (FIRST_CALL_ID + (UINT64_C(3) << 56))

struct Tether {
    TetherSetup setup;
    Notifier notifier;
    Recorder *recorder;
    uint64_t id;
    bool awaits, has_next;
    Steering sent, next; // `sent.answer` is NULL if it only asked for the pose
    double asked, steered;
    bool holds;
    double step, owed; // the world's, 0 until it is known; and what lockstep has left over
    size_t actuators;
    Pose start;   // where it was first found
    double moved; // on the world's clock
    uint32_t collisions;
    bool touched, told_diverged, told_refusal;
    uint64_t drops, navigated[MOST_SENSORS];
    NavigationReading dvls[MOST_SENSORS]; // by beam sensor
};

Tether *tether_new(const TetherSetup *setup) {
    Tether *self = memory_new(1, sizeof *self);
    self->setup = *setup;
    self->notifier = setup->tracker->setup.notifier;
    self->id = FIRST_ID;
    self->asked = self->steered = self->moved = -INFINITY;
    setup->tracker->setup.stands_between_reports = true;
    return self;
}

void tether_record(Tether *tether, Recorder *recorder) {
    if (tether)
        tether->recorder = recorder;
}

bool tether_is_ready(const Tether *tether) {
    return !tether || tether->step > 0 || tether->told_refusal;
}

uint64_t tether_drops(const Tether *tether) {
    return tether->drops;
}

// At least one, and on average what was asked for.
static uint32_t steps_for(Tether *self, double seconds) {
    double steps = greater(1, round((seconds + self->owed) / self->step));
    self->owed = clamp(self->owed + seconds - steps * self->step, -self->step / 2, self->step / 2);
    return (uint32_t)steps;
}

static void ask(Tether *self, double now) {
    bool steers = self->has_next && self->step > 0;
    self->sent = steers ? self->next : (Steering){0};
    self->has_next &= !steers;
    char *name = (char *)self->setup.vehicle;
    Gpool__VehicleOrder order = GPOOL__VEHICLE_ORDER__INIT, *orders = &order;
    Gpool__Pose start = draft_pose(self->start);
    order.vehicle = name;
    order.n_shares = self->actuators;
    order.shares = self->sent.shares;
    order.pose = self->sent.afresh ? &start : NULL;
    Gpool__Drive drive = GPOOL__DRIVE__INIT;
    drive.n_orders = steers;
    drive.orders = &orders;
    drive.n_observe = !steers;
    drive.observe = &name;
    drive.timeout = steers ? SILENCE : 0; // asking for the pose must not put it off
    self->holds =
        steers ? self->sent.seconds > 0 : self->holds && now < self->steered + LOCKSTEP_SILENCE;
    drive.hold = self->holds;
    drive.steps = self->sent.seconds > 0 ? steps_for(self, self->sent.seconds) : 0;
    drive.describe = self->step == 0;
    Gpool__Request request = GPOOL__REQUEST__INIT;
    request.id = ++self->id;
    request.body_case = GPOOL__REQUEST__BODY_DRIVE;
    request.drive = &drive;
    self->asked = now;
    self->awaits = self->setup.send(self->setup.context, &request);
    self->drops += steers && !self->awaits;
}

void tether_steer(Tether *tether, const Steering *steering, double now) {
    bool afresh = tether->has_next && tether->next.afresh;
    tether->drops += tether->has_next;
    tether->has_next = true;
    tether->next = *steering;
    tether->next.afresh |= afresh;
    tether->steered = now;
    if (!tether->awaits)
        ask(tether, now);
}

double tether_tick(Tether *tether, double now) {
    if (tether->has_next && now >= tether->steered + LOCKSTEP_SILENCE) {
        tether->has_next = false;
        tether->drops++;
    }
    if (now >= tether->asked + (tether->awaits ? PATIENCE : PERIOD)) {
        tether->drops += tether->awaits && tether->sent.answer;
        ask(tether, now);
    }
    return tether->awaits ? now + PERIOD : tether->asked + PERIOD;
}

// The world is trusted, so nothing that it says counts as a jump that needs a mark.
static void follow(Tether *self, const BodyMotion *motion, double now) {
    Tracker *tracker = self->setup.tracker;
    Synthesizer *synthesizer = tracker->setup.synthesizer;
    bool afresh = motion->time < tracker->position.stamp || self->sent.afresh;
    if (afresh)
        synthesizer_forget_poses(synthesizer);
    tracker->state = TRACKER_PLACED;
    tracker->frame = POSE_IDENTITY;
    tracker->pose = motion->pose;
    tracker->position = tracker->attitude = (Sighting){motion->time, now, now};
    synthesizer_take_pose(synthesizer, &(PoseReport){motion->time, true, true, motion->pose}, now);
    if (!afresh && motion->time < self->moved + PERIOD - 1e-9)
        return;
    self->moved = motion->time;
    synthesizer_move(synthesizer, motion->time, now);
}

static bool read_news(Tether *self, const Gpool__Driven *driven, VehicleNews *news) {
    const Gpool__VehicleReport *report = driven->n_vehicles > 0 ? driven->vehicles[0] : NULL;
    if (!report || report->n_velocity < 6 || !read_pose_message(report->pose, &news->motion.pose) ||
        !(driven->step > 0 && driven->time >= 0 && isfinite(driven->time)))
        return false;
    if (report->group < driven->n_groups) {
        size_t count = driven->groups[report->group]->n_actuators;
        self->actuators = count < GPFW_MAX_ACTUATORS ? count : GPFW_MAX_ACTUATORS;
        if (count == 0)
            notify(&self->notifier, "warning: '%s' has no actuators, so commands will not move it",
                   report->name);
    }
    const double *v = report->velocity;
    self->start = self->step > 0 ? self->start : news->motion.pose;
    self->step = driven->step;
    self->touched |= report->n_contacts > 0 || report->collisions > self->collisions;
    self->collisions = report->collisions;
    news->report = report;
    news->motion.time = driven->time;
    news->motion.velocity = (Vec3){v[0], v[1], v[2]};
    news->motion.spin = (Vec3){v[3], v[4], v[5]};
    news->motion.flags = (uint8_t)((self->touched ? GPFW_MOTION_CONTACT : 0) |
                                   (report->diverged ? GPFW_MOTION_DIVERGED : 0));
    return true;
}

const NavigationReading *tether_dvl(const Tether *tether, size_t sensor) {
    return tether ? &tether->dvls[sensor] : NULL;
}

static void keep_dvls(Tether *self, const Gpool__Navigation *navigation) {
    const RobotSpec *robot = synthesizer_robot(self->setup.tracker->setup.synthesizer);
    for (size_t i = 0; navigation && i < robot->sensor_count; i++)
        for (size_t j = 0; robot->sensors[i].type == SENSOR_DVL && j < navigation->n_readings; j++)
            if (strcmp(navigation->readings[j]->sensor, robot->sensors[i].name) == 0)
                self->dvls[i] = read_navigation_reading(navigation->readings[j]);
}

static void take_driven(Tether *self, const Gpool__Driven *driven, double now) {
    VehicleNews news;
    if (!read_news(self, driven, &news))
        return;
    if (news.report->diverged && !self->told_diverged)
        notify(&self->notifier, "warning: '%s' has diverged, and is stopped", self->setup.vehicle);
    self->told_diverged = news.report->diverged;
    keep_dvls(self, news.report->navigation);
    follow(self, &news.motion, now);
    if (self->sent.answer) {
        self->sent.answer(self->sent.context, self->sent.tag, &news);
        self->touched = self->told_refusal = false;
    }
    record_navigation(self->recorder, self->setup.vehicle, news.report->navigation,
                      self->navigated);
}

void tether_take_reply(Tether *tether, const Gpool__Reply *reply, double now) {
    Tether *self = tether;
    if (!self || !self->awaits || reply->id != self->id)
        return;
    if (reply->body_case == GPOOL__REPLY__BODY_DRIVEN) {
        take_driven(self, reply->driven, now);
    } else if (reply->body_case == GPOOL__REPLY__BODY_REFUSAL) {
        self->drops += self->sent.answer != NULL;
        if (!self->told_refusal)
            notify(&self->notifier, "warning: the vehicle cannot be driven: %s",
                   reply->refusal->text);
        self->told_refusal = true;
    }
    self->awaits = false;
    if (self->has_next && self->step > 0)
        ask(self, now);
}
