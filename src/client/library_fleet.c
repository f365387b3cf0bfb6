// Exchanges orders for vehicles' states, and reads vehicles from snapshots.
#include "base/clock.h"
#include "client/controls.h"
#include "net/route.h"
#include "net/traffic.h"

#include <stdio.h>
#include <stdlib.h>

// A fast controller runs into its team's request rate, and is slowed to it.
static const double QUOTA_PAUSE = 0.01, LONGEST_QUOTA_WAIT = 1; // seconds

static Gpool__VehicleOrder *finish_order(Gathered *order) {
    Gpool__VehicleOrder *message = &order->message;
    message->vehicle = order->vehicle->asked;
    for (size_t i = 0; i < message->n_set; i++)
        order->input_list[i] = order->inputs[i];
    message->set = order->input_list;
    message->n_values = message->n_set;
    message->values = order->values;
    message->shares = message->points = order->numbers;
    message->leader = message->part = order->other;
    message->pose = order->has_pose ? &order->pose : NULL;
    return message;
}

static void take_report(Followed *followed, const Gpool__VehicleReport *report, double time) {
    gpool_vehicle *state = &followed->state;
    *state = (gpool_vehicle){.time = time,
                             .pose = pose_to_public(report->pose),
                             .collisions = report->collisions,
                             .diverged = report->diverged,
                             .charge = report->charge,
                             .waypoint = report->waypoint};
    snprintf(followed->name, NAME_SIZE, "%s", report->name);
    snprintf(followed->contact, NAME_SIZE, "%s", report->n_contacts ? report->contacts[0] : "");
    for (size_t i = 0; i < 6 && i < report->n_velocity; i++)
        (i < 3 ? state->velocity : state->spin)[i % 3] = report->velocity[i];
    for (size_t i = 0; i < report->n_readings && i < GPOOL_MOST_SENSORS;
         i++, state->sensor_count++) {
        const Gpool__VehicleReading *reading = report->readings[i];
        state->range_times[i] = reading->time;
        state->ranges[i] = NAN;
        for (size_t part = 0; part < reading->n_ranges; part++)
            state->ranges[i] = fmin(state->ranges[i], reading->ranges[part]);
    }
    followed->known = true;
}

static void take_reports(Controls *controls, const Gpool__Driven *driven) {
    size_t next = 0;
    for (; next < controls->order_count && next < driven->n_vehicles; next++)
        take_report(controls->orders[next].vehicle, driven->vehicles[next], driven->time);
    for (size_t i = 0; i < controls->count && next < driven->n_vehicles; i++)
        if (!controls->vehicles[i]->has_order)
            take_report(controls->vehicles[i], driven->vehicles[next++], driven->time);
}

static gpool_status call_within_quota(gpool_client *client, const Gpool__Drive *drive,
                                      double timeout) {
    for (double began = clock_now();; clock_sleep_until(clock_now() + QUOTA_PAUSE)) {
        gpool_status status = library_call(client, ASK(NULL, DRIVE, drive, DRIVEN), timeout);
        const Gpool__Reply *answer = client->connection.answer;
        if (!answer || answer->body_case != GPOOL__REPLY__BODY_REFUSAL ||
            answer->refusal->cause != CAUSE(QUOTA) ||
            clock_now() > began + lesser(timeout, LONGEST_QUOTA_WAIT))
            return status;
    }
}

// Or a name that the world does not know would spoil every later exchange.
static void forget_the_unknown(Controls *controls) {
    size_t kept = 0;
    for (size_t i = 0; i < controls->count; i++)
        if (controls->vehicles[i]->known)
            controls->vehicles[kept++] = controls->vehicles[i];
        else
            free(controls->vehicles[i]);
    controls->count = kept;
}

static gpool_status exchange(gpool_client *client, Gpool__Drive drive, double timeout) {
    Controls *self = client->connection.channel ? controls_of(client) : NULL;
    if (!self)
        return GPOOL_BAD_INPUT;
    drive.orders = calloc(self->order_count + 1, sizeof(void *));
    drive.observe = calloc(self->count + 1, sizeof(char *));
    gpool_status status = GPOOL_BAD_INPUT;
    if (drive.orders && drive.observe) {
        for (; drive.n_orders < self->order_count; drive.n_orders++)
            drive.orders[drive.n_orders] = finish_order(&self->orders[drive.n_orders]);
        for (size_t i = 0; i < self->count; i++)
            if (!self->vehicles[i]->has_order)
                drive.observe[drive.n_observe++] = self->vehicles[i]->asked;
        drive.timeout = self->patience > 0 ? self->patience : 1;
        drive.token = client->connection.session.token;
        client->connection.session.controls = true;
        status = call_within_quota(client, &drive, timeout);
    } else {
        error_set(&client->error, ERROR_INPUT, "out of memory");
    }
    if (status == GPOOL_OK)
        take_reports(self, client->connection.answer->driven);
    controls_forget_orders(self);
    if (status == GPOOL_BAD_INPUT)
        forget_the_unknown(self);
    free(drive.orders);
    free(drive.observe);
    return status;
}

gpool_status gpool_drive(gpool_client *client, double timeout) {
    return exchange(client, (Gpool__Drive)GPOOL__DRIVE__INIT, timeout);
}

gpool_status gpool_step(gpool_client *client, uint32_t steps, double timeout) {
    Gpool__Drive drive = GPOOL__DRIVE__INIT;
    drive.hold = true;
    drive.steps = steps;
    return exchange(client, drive, timeout);
}

gpool_status gpool_restart(gpool_client *client, int64_t seed, double timeout) {
    Gpool__Drive drive = GPOOL__DRIVE__INIT;
    drive.hold = drive.restart = true;
    drive.reseed_case = seed < 0 ? GPOOL__DRIVE__RESEED__NOT_SET : GPOOL__DRIVE__RESEED_SEED;
    drive.seed = (uint64_t)seed;
    return exchange(client, drive, timeout);
}

const gpool_vehicle *gpool_vehicle_state(gpool_client *client, const char *vehicle) {
    Controls *self = controls_of(client);
    Followed *followed = self ? controls_find(self, vehicle) : NULL;
    if (!followed || !followed->known)
        return NULL;
    followed->state.name = followed->name;
    followed->state.contact = followed->contact[0] ? followed->contact : NULL;
    return &followed->state;
}

const gpool_thing *gpool_snapshot_vehicle(gpool_client *client, size_t index) {
    static const char *const shapes[] = {"sphere", "capsule", "box", "mesh"};
    Controls *self = controls_of(client);
    Pose pose;
    if (!self || index >= client->snapshot.vehicle_count ||
        !traffic_read_pose(client->current->snapshot->traffic, index, &pose))
        return NULL;
    const Gpool__Snapshot *listing = client->listing->snapshot;
    const Gpool__VehicleGroup *group =
        traffic_find_group(listing->groups, listing->n_groups, index, self->shown_name);
    if (!group)
        return NULL;
    Gpool__Pose message = draft_pose(pose);
    client->thing = (gpool_thing){self->shown_name,
                                  shapes[(unsigned)group->shape < 3 ? group->shape : 3],
                                  pose_to_public(&message),
                                  {0}};
    for (size_t i = 0; i < 3 && i < group->n_size; i++)
        client->thing.size[i] = group->size[i];
    return &client->thing;
}
