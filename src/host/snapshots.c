#include "host/snapshots.h"

#include "host/pacing.h"
#include "host/post_office.h"
#include "net/messages.h"

#include <stdio.h>

enum { CREDIT = 16 };

// A list of obstacles may still be on its way for this long, so it is not sent again.
static const double LONGEST_DELIVERY = 2;

void host_note_event(Host *host, const char *kind, const char *subject, const char *detail) {
    Event *event = &host->events[host->event_count++ % EVENTS_KEPT];
    event->time = world_time(host->world);
    event->kind = kind;
    snprintf(event->subject, sizeof event->subject, "%s", subject);
    snprintf(event->detail, sizeof event->detail, "%s", detail);
    recorder_event(host->recorder, kind, subject, detail);
}

void subscription_renew(Host *host, Agent *agent, const Gpool__Subscribe *asked, double now) {
    Subscription *subscription = &agent->subscription;
    if (subscription->period == 0)
        *subscription = (Subscription){.due = now, .next_event = host->event_count};
    subscription->period = asked->period > WORLD_STEP ? lesser(asked->period, 60) : WORLD_STEP;
    subscription->credit = CREDIT;
    subscription->watcher.detail = asked->detail;
    subscription->watcher.period = subscription->period;
    // A revision from before a restart may never have been stored, so only ours is believed.
    if (asked->revision != subscription->revision &&
        now > subscription->obstacles_sent + LONGEST_DELIVERY)
        subscription->revision = 0;
}

// Room for a list of messages of one type, and for the pointers that protobuf-c wants to them.
static void **list_new(Scratch *scratch, size_t count, size_t size) {
    void **items = scratch_new(scratch, count, sizeof(void *));
    char *room = scratch_new(scratch, count, size);
    for (size_t i = 0; i < count; i++)
        items[i] = room + i * size;
    return items;
}

typedef struct {
    Gpool__Obstacle message;
    Gpool__Pose pose;
    double size[3];
} ObstacleDraft;

static Gpool__Obstacle **draft_obstacles(const World *world, size_t count, Scratch *scratch) {
    void **list = list_new(scratch, count, sizeof(ObstacleDraft));
    for (size_t i = 0; i < count; i++) {
        const Obstacle *obstacle = &world->view->obstacles[i];
        ObstacleDraft *draft = list[i];
        *draft = (ObstacleDraft){GPOOL__OBSTACLE__INIT,
                                 draft_pose(obstacle_pose_at(obstacle, world_time(world))),
                                 {obstacle->size.x, obstacle->size.y, obstacle->size.z}};
        Gpool__Obstacle *message = &draft->message;
        message->id = world->view->bodies[i].id;
        message->name = (char *)obstacle->name;
        message->shape = (Gpool__Obstacle__Shape)obstacle->shape;
        message->pose = &draft->pose;
        message->n_size = 3;
        message->size = draft->size;
        message->file = obstacle->mesh.name;
        message->scale = obstacle->mesh.scale;
        for (size_t channel = 0; channel < 3; channel++)
            message->colour = message->colour << 8 | obstacle->colour[channel];
        message->reflectivity = obstacle->reflectivity;
    }
    return (Gpool__Obstacle **)list;
}

typedef struct {
    Gpool__Mover message;
    Gpool__Pose pose;
} MoverDraft;

static Gpool__Mover **draft_movers(const World *world, Scratch *scratch) {
    void **list = list_new(scratch, world->mover_count, sizeof(MoverDraft));
    for (size_t i = 0; i < world->mover_count; i++) {
        MoverDraft *draft = list[i];
        *draft = (MoverDraft){GPOOL__MOVER__INIT, draft_pose(world->moving[i].pose)};
        draft->message.id = world->moving[i].id;
        draft->message.pose = &draft->pose;
    }
    return (Gpool__Mover **)list;
}

Gpool__Ghost *draft_ghost(GhostDraft *draft, const Ghost *ghost) {
    *draft = (GhostDraft){GPOOL__GHOST__INIT, draft_pose(ghost->pose)};
    draft->message.name = (char *)ghost->spec.name;
    draft->message.pose = &draft->pose;
    draft->message.radius = ghost->spec.radius;
    return &draft->message;
}

static Gpool__Ghost **draft_ghosts(const Host *host, size_t *count, Scratch *scratch) {
    void **list = list_new(scratch, host->agent_count, sizeof(GhostDraft));
    for (size_t i = 0; i < host->agent_count; i++) {
        Agent *agent = host->agents[i];
        if (agent->ghost && agent->ghost->placed)
            draft_ghost(list[(*count)++], agent->ghost)->driver = agent->route.badge.who;
    }
    return (Gpool__Ghost **)list;
}

static Gpool__Event **draft_events(Host *host, size_t count, Scratch *scratch) {
    void **list = list_new(scratch, count, sizeof(Gpool__Event));
    for (size_t i = 0; i < count; i++) {
        Gpool__Event *message = list[i];
        gpool__event__init(message);
        message->number = host->event_count - count + i;
        Event *event = &host->events[message->number % EVENTS_KEPT];
        message->time = event->time;
        message->kind = (char *)event->kind;
        message->subject = event->subject;
        message->detail = event->detail;
    }
    return (Gpool__Event **)list;
}

static void send_snapshot(Host *host, Agent *agent, double now) {
    const World *world = host->world;
    Subscription *subscription = &agent->subscription;
    Gpool__Snapshot snapshot = GPOOL__SNAPSHOT__INIT;
    snapshot.time = world_time(world);
    snapshot.paused = world->paused;
    snapshot.has_obstacles = subscription->revision != world->view->revision;
    Watcher *watcher = &subscription->watcher;
    bool for_replica = watcher->detail == GPOOL__DETAIL__DETAIL_REPLICA;
    bool by_edits = watcher->detail == GPOOL__DETAIL__DETAIL_EDITS || for_replica;
    snapshot.n_obstacles = snapshot.has_obstacles && !by_edits ? world->view->count : 0;
    snapshot.n_movers = by_edits ? 0 : world->mover_count;
    Scratch scratch = {0};
    watcher->afresh = subscription->revision == 0;
    if (watcher->detail != GPOOL__DETAIL__DETAIL_POSES && !for_replica)
        watch_draft(&host->watch, world, watcher, &snapshot, &scratch, now);
    if (by_edits && snapshot.has_obstacles)
        snapshot.edits = draft_edits(host, &scratch);
    snapshot_add_fleet(host, &snapshot, &subscription->traffic_due, &scratch, now);
    post_office_draft(host, &subscription->next_fate, &snapshot, &scratch);
    uint64_t untold = host->event_count - subscription->next_event;
    snapshot.n_events = untold < EVENTS_KEPT ? untold : EVENTS_KEPT;
    snapshot.obstacles = draft_obstacles(world, snapshot.n_obstacles, &scratch);
    snapshot.movers = draft_movers(world, &scratch);
    snapshot.ghosts = draft_ghosts(host, &snapshot.n_ghosts, &scratch);
    snapshot.events = draft_events(host, snapshot.n_events, &scratch);
    Gpool__Reply reply = GPOOL__REPLY__INIT;
    reply.body_case = GPOOL__REPLY__BODY_SNAPSHOT;
    reply.snapshot = &snapshot;
    call_answer(&(Call){.host = host, .route = &agent->route}, &reply);
    scratch_clear(&scratch);
    if (snapshot.has_obstacles)
        subscription->obstacles_sent = now;
    subscription->revision = world->view->revision;
    subscription->next_event = host->event_count;
}

double subscription_advance(Host *host, Agent *agent, double now) {
    Subscription *subscription = &agent->subscription;
    if (subscription->credit > 0 && now >= subscription->due) {
        send_snapshot(host, agent, now);
        subscription->credit--;
        subscription->due =
            greater(subscription->due + subscription->period, now + subscription->period / 2);
    }
    return subscription->credit > 0 ? subscription->due : INFINITY;
}
