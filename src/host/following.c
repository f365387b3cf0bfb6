#include "host/following.h"

#include "base/memory.h"
#include "host/far_edits.h"
#include "host/loader.h"
#include "net/messages.h"
#include "net/traffic.h"
#include "world/fleet.h"
#include "world/reckoning.h"

#include <string.h>

enum { MOST_STRANGERS = 1024 };

// Late news may only have been held up, so the clock gives way to it by this share each time,
// and by no more than the time since the news before, up to the most, so that it never goes back.
static const double YIELDING = 0.1, MOST_YIELDED = 0.1;
static const double LONGEST_RUN = 1e10; // seconds

// Another bridge's robot.
typedef struct {
    Ghost *ghost;
    Reckoning reckoning;
    bool listed;
} Stranger;

typedef struct Following {
    double heard; // when the last news came
    double due;
    double far_time;
    bool running;  // the far clock
    double steady; // the last news's time, on a clock that never pauses or goes back
    double lag;    // how old it was when it came
    double leap;   // of the clock, with edits that have yet to be made
    FarEdits edits;
    size_t stranger_count;
    Stranger strangers[MOST_STRANGERS];
    Reckoning vehicles[];
} Following;

void following_open(Host *host, bool follows) {
    if (!follows)
        return;
    host->world->follows = true;
    host->following =
        memory_new(1, sizeof(Following) + host->world->fleet->count * sizeof(Reckoning));
    host->following->heard = host->following->far_time = -INFINITY;
}

void following_close(Host *host) {
    if (host->following)
        far_edits_clear(&host->following->edits);
    free(host->following);
}

const View *following_far_view(const Host *host) {
    return host->following ? host->following->edits.view : NULL;
}

static void set_clock(Host *host, double time, double now) {
    host->started = now - time;
    world_set_tick(host->world, (uint64_t)(time / host->world->step + 1e-6));
}

// A far clock that stands, as in lockstep, counts as paused.
static void follow_clock(Host *host, const Gpool__Follow *follow, double now) {
    Following *self = host->following;
    bool fresh = now < self->heard + LONGEST_RECKONING;
    bool went_on = follow->time > self->far_time;
    bool running = !follow->paused && follow->time != self->far_time;
    // Whatever sets a clock comes with edits. Without, old news is from a line that was stalled.
    bool smooth = (fresh || !follow->edits) && went_on && running && self->running;
    double far_now = follow->time + (running ? follow->age : 0), ours = now - host->started;
    if (smooth && ours > far_now)
        host->started +=
            lesser(YIELDING * (ours - far_now), lesser(now - self->heard, MOST_YIELDED));
    else
        set_clock(host, far_now, now);
    host->world->paused = !running;
    self->steady +=
        smooth ? follow->time - self->far_time : lesser(now - self->heard, 2 * LONGEST_RECKONING);
    self->lag = running ? now - host->started - follow->time : follow->age;
    self->far_time = follow->time;
    self->running = running;
    self->heard = now;
}

static Stranger *stranger_named(Host *host, const Gpool__Ghost *told, size_t hint) {
    Following *self = host->following;
    for (size_t i = 0; i < self->stranger_count; i++) {
        Stranger *stranger = &self->strangers[(hint + i) % self->stranger_count];
        if (strcmp(stranger->ghost->spec.name, told->name) == 0 &&
            stranger->ghost->spec.radius == told->radius)
            return stranger;
    }
    RobotSpec spec = {.radius = told->radius};
    Ghost *ghost = NULL;
    if (self->stranger_count == MOST_STRANGERS || !name_copy(spec.name, told->name) ||
        !(spec.radius > 0 && spec.radius < WORLD_REACH) ||
        !(ghost = world_add_ghost(host->world, &spec, &(Error){0})))
        return NULL;
    self->strangers[self->stranger_count] = (Stranger){.ghost = ghost};
    return &self->strangers[self->stranger_count++];
}

static void see_strangers(Host *host, Gpool__Ghost *const *told, size_t count) {
    Following *self = host->following;
    for (size_t i = 0; i < count; i++) {
        Pose pose;
        Stranger *stranger = told[i]->pose && read_pose_message(told[i]->pose, &pose)
                                 ? stranger_named(host, told[i], i)
                                 : NULL;
        if (!stranger)
            continue;
        stranger->listed = true;
        reckoning_see(&stranger->reckoning, pose, self->steady);
    }
    size_t kept = 0;
    for (size_t i = 0; i < self->stranger_count; i++) {
        Stranger stranger = self->strangers[i];
        if (stranger.listed)
            self->strangers[kept++] = (Stranger){stranger.ghost, stranger.reckoning, false};
        else
            world_remove_ghost(host->world, stranger.ghost);
    }
    self->stranger_count = kept;
}

static void see_vehicles(const Host *host, const Gpool__Traffic *traffic) {
    Following *self = host->following;
    size_t count = traffic_count(traffic);
    for (size_t i = 0; i < count && traffic->first + i < host->world->fleet->count; i++) {
        Reckoning *vehicle = &self->vehicles[traffic->first + i];
        Pose pose;
        vehicle->seen &= self->running;
        if (traffic_read_pose(traffic, i, &pose))
            reckoning_see(vehicle, pose, self->steady);
    }
}

static void say_what_is_held(const Call *call) {
    call_answer(call, reply_done(&(PlainReply){0}, call->host->following->edits.note));
}

static void make_edits(const Call *call, const EditSite *site, const Gpool__Witness *edits) {
    Following *self = call->host->following;
    double was = world_time(site->world) - self->leap;
    self->leap = 0;
    Error error;
    if (far_edits_take(&self->edits, call->host, site, edits, was, &error))
        say_what_is_held(call);
    else
        call_refuse(call, CAUSE(BAD_INPUT), error.text);
}

void answer_follow(const Call *call, const Gpool__Follow *follow) {
    Host *host = call->host;
    if (!host->following) {
        call_refuse(call, CAUSE(MALFORMED), "only a bridge's replica follows another world");
        return;
    }
    if (!(follow->time >= 0 && follow->time < LONGEST_RUN && fabs(follow->age) < LONGEST_RUN)) {
        call_refuse(call, CAUSE(MALFORMED), "the far world's clock makes no sense");
        return;
    }
    double was = world_time(host->world);
    if (follow->age >= 0) {
        follow_clock(host, follow, call->now);
        see_strangers(host, follow->ghosts, follow->n_ghosts);
        see_vehicles(host, follow->traffic);
        host->following->due = call->now;
    } else if (follow->edits) {
        host->world->paused = follow->paused;
        set_clock(host, follow->time, call->now);
    }
    if (!follow->edits) {
        say_what_is_held(call);
        return;
    }
    host->following->leap += world_time(host->world) - was;
    loader_submit(call, (Revision){host->world, follow->edits, make_edits, say_what_is_held});
}

static void move_others(const Host *host, double now) {
    const Following *self = host->following;
    double steady_now = self->steady + self->lag + now - self->heard;
    for (size_t i = 0; i < self->stranger_count; i++) {
        const Stranger *stranger = &self->strangers[i];
        Pose pose = reckoning_pose(&stranger->reckoning, steady_now);
        if (pose_is_sane(pose))
            world_place_ghost(host->world, stranger->ghost, pose);
    }
    Fleet *fleet = host->world->fleet;
    Crowd *crowd = fleet->count > 0 ? fleet_own_crowd(fleet) : NULL;
    for (size_t i = 0; i < fleet->count; i++) {
        Pose pose = reckoning_pose(&self->vehicles[i], steady_now);
        if (self->vehicles[i].seen && pose_is_sane(pose)) {
            fleet->states[i].pose = pose;
            fleet_show(fleet, i, crowd);
        } else {
            crowd->cubes[i].reach = -1;
        }
    }
}

double following_advance(Host *host, double now) {
    Following *self = host->following;
    if (!self)
        return INFINITY;
    far_edits_release(&self->edits, host);
    if (now < self->due)
        return self->due;
    size_t vehicles = host->world->fleet->count;
    bool fresh = now < self->heard + LONGEST_RECKONING;
    if (!fresh) {
        see_strangers(host, NULL, 0);
        memset(self->vehicles, 0, vehicles * sizeof(Reckoning));
    }
    move_others(host, now);
    self->due = fresh && vehicles + self->stranger_count > 0 ? now + host->world->step : INFINITY;
    return self->due;
}
