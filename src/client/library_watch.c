// Snapshots.
#include "client/library.h"
#include "net/traffic.h"

#include <string.h>

static void free_reply(Gpool__Reply *reply) {
    if (reply)
        gpool__reply__free_unpacked(reply, NULL);
}

static Gpool__Reply *take_oldest(gpool_client *client) {
    Gpool__Reply *oldest = client->waiting[0];
    memmove(client->waiting, client->waiting + 1, --client->waiting_count * sizeof(Gpool__Reply *));
    return oldest;
}

// When the oldest must go, its list of obstacles passes to the next.
static void drop_oldest(gpool_client *client) {
    Gpool__Reply *oldest = take_oldest(client);
    Gpool__Snapshot *from = oldest->snapshot, *to = client->waiting[0]->snapshot;
    if (from->has_obstacles && !to->has_obstacles && to->n_obstacles == 0) {
        to->has_obstacles = true;
        to->n_obstacles = from->n_obstacles;
        to->obstacles = from->obstacles;
        from->n_obstacles = 0;
        from->obstacles = NULL;
    }
    if (to->n_groups == 0 && from->n_groups > 0) {
        to->n_groups = from->n_groups;
        to->groups = from->groups;
        from->n_groups = 0;
        from->groups = NULL;
    }
    free_reply(oldest);
}

void library_take_snapshot(void *context, const Gpool__Reply *reply, const uint8_t *bytes,
                           size_t size) {
    (void)reply;
    gpool_client *client = context;
    Gpool__Reply *kept = gpool__reply__unpack(NULL, size, bytes);
    if (kept && client->waiting_count == SNAPSHOTS_KEPT)
        drop_oldest(client);
    if (kept)
        client->waiting[client->waiting_count++] = kept;
}

static void let_go_of_current(gpool_client *client) {
    if (client->current != client->listing)
        free_reply(client->current);
    client->current = NULL;
    client->snapshot = (gpool_snapshot){0};
}

void library_forget_snapshots(gpool_client *client) {
    while (client->waiting_count > 0)
        free_reply(take_oldest(client));
    let_go_of_current(client);
    free_reply(client->listing);
}

static bool has_snapshot(const void *client) {
    return ((const gpool_client *)client)->waiting_count > 0;
}

gpool_status gpool_subscribe(gpool_client *client, double period, double timeout) {
    if (!client->connection.channel)
        return GPOOL_BAD_INPUT;
    session_watch(&client->connection.session, period > 0.02 ? period : 0.02);
    gpool_status status = library_wait(client, has_snapshot, timeout);
    if (status != GPOOL_OK)
        client->connection.session.period = 0;
    return status;
}

static void move_obstacles(Gpool__Snapshot *listing, const Gpool__Snapshot *current) {
    for (size_t i = 0, m = 0; i < listing->n_obstacles && m < current->n_movers; i++) {
        Gpool__Obstacle *obstacle = listing->obstacles[i];
        const Gpool__Mover *mover = current->movers[m]; // both lists are in the order of their ids
        if (obstacle->id != mover->id)
            continue;
        if (obstacle->pose && mover->pose) {
            Gpool__Pose moved = *mover->pose;
            moved.base = obstacle->pose->base;
            *obstacle->pose = moved;
        }
        m++;
    }
}

const gpool_snapshot *gpool_next_snapshot(gpool_client *client, double timeout) {
    if (!library_process_until(client, has_snapshot, client, timeout))
        return NULL;
    let_go_of_current(client);
    client->current = take_oldest(client);
    const Gpool__Snapshot *current = client->current->snapshot;
    if (current->has_obstacles || !client->listing) {
        free_reply(client->listing);
        client->listing = client->current;
    }
    move_obstacles(client->listing->snapshot, current);
    client->snapshot = (gpool_snapshot){current->time,
                                        current->paused,
                                        client->current->revision,
                                        current->n_ghosts,
                                        client->listing->snapshot->n_obstacles,
                                        traffic_count(current->traffic),
                                        current->n_events,
                                        current->n_fates};
    return &client->snapshot;
}

const gpool_thing *gpool_snapshot_ghost(gpool_client *client, size_t index) {
    if (index >= client->snapshot.ghost_count)
        return NULL;
    const Gpool__Ghost *ghost = client->current->snapshot->ghosts[index];
    double across = 2 * ghost->radius;
    client->thing =
        (gpool_thing){ghost->name, "sphere", pose_to_public(ghost->pose), {across, across, across}};
    return &client->thing;
}

const gpool_thing *gpool_snapshot_obstacle(gpool_client *client, size_t index) {
    static const char *const shapes[] = {"sphere", "box", "cylinder", "mesh"};
    if (index >= client->snapshot.obstacle_count)
        return NULL;
    const Gpool__Obstacle *obstacle = client->listing->snapshot->obstacles[index];
    client->thing = (gpool_thing){obstacle->name,
                                  shapes[(unsigned)obstacle->shape < 3 ? obstacle->shape : 3],
                                  pose_to_public(obstacle->pose),
                                  {0}};
    for (size_t i = 0; i < 3 && i < obstacle->n_size; i++)
        client->thing.size[i] = obstacle->size[i];
    return &client->thing;
}

const gpool_event *gpool_snapshot_event(gpool_client *client, size_t index) {
    if (index >= client->snapshot.event_count)
        return NULL;
    const Gpool__Event *event = client->current->snapshot->events[index];
    client->event =
        (gpool_event){event->number, event->time, event->kind, event->subject, event->detail};
    return &client->event;
}
