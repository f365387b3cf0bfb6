// Gathers orders for virtual vehicles.
#include "client/controls.h"

#include <stdlib.h>
#include <string.h>

void controls_forget_orders(Controls *controls) {
    while (controls->order_count > 0) {
        Gathered *order = &controls->orders[--controls->order_count];
        order->vehicle->has_order = false;
        free(order->numbers);
    }
}

static void free_controls(LibraryPart *part) {
    Controls *controls = (Controls *)part;
    controls_forget_orders(controls);
    free(controls->orders);
    while (controls->count > 0)
        free(controls->vehicles[--controls->count]);
    free(controls->vehicles);
    free(controls);
}

Controls *controls_of(gpool_client *client) {
    return library_part(client, free_controls, sizeof(Controls));
}

// A controller mostly names its vehicles in the same order each time.
Followed *controls_find(Controls *controls, const char *vehicle) {
    for (size_t tried = 0; tried < controls->count; tried++) {
        size_t index = (controls->hint + tried) % controls->count;
        Followed *each = controls->vehicles[index];
        if (strcmp(each->asked, vehicle ? vehicle : "") == 0) {
            controls->hint = index;
            return each;
        }
    }
    return NULL;
}

// The array with room for one more, or NULL.
static void *grown(gpool_client *client, void *items, size_t count, size_t *capacity, size_t size) {
    void *larger = count < *capacity ? items : reallocarray(items, 2 * count + 1, size);
    if (!larger)
        library_misuse(client, "out of memory");
    else if (count == *capacity)
        *capacity = 2 * count + 1;
    return larger;
}

static Followed *follow(gpool_client *client, const char *vehicle) {
    Controls *self = controls_of(client);
    Followed *found = self ? controls_find(self, vehicle) : NULL, fresh = {0};
    if (found || !self)
        return found;
    if (vehicle && vehicle[0] && !name_copy(fresh.asked, vehicle)) {
        library_misuse(client, "that is not a vehicle's name");
        return NULL;
    }
    Followed **vehicles =
        grown(client, self->vehicles, self->count, &self->capacity, sizeof(Followed *));
    self->vehicles = vehicles ? vehicles : self->vehicles;
    if (!vehicles || !(found = malloc(sizeof *found))) {
        library_misuse(client, "out of memory");
        return NULL;
    }
    *found = fresh;
    return vehicles[self->count++] = found;
}

// A new order or, if `joins`, the last one if that only sets inputs of the same vehicle.
static Gathered *gather(gpool_client *client, const char *vehicle, bool joins) {
    Followed *followed = follow(client, vehicle);
    if (!followed)
        return NULL;
    Controls *self = controls_of(client);
    Gathered *last = self->order_count ? &self->orders[self->order_count - 1] : NULL;
    if (joins && last && last->vehicle == followed &&
        last->message.n_set % MOST_GATHERED_INPUTS > 0)
        return last;
    Gathered *orders =
        grown(client, self->orders, self->order_count, &self->order_capacity, sizeof *orders);
    if (!orders)
        return NULL;
    self->orders = orders;
    followed->has_order = true;
    orders[self->order_count] = (Gathered){GPOOL__VEHICLE_ORDER__INIT, .vehicle = followed};
    return &orders[self->order_count++];
}

static Gathered *gather_numbers(gpool_client *client, const char *vehicle, const double *numbers,
                                size_t count) {
    double *copy = numbers && count > 0 ? calloc(count, sizeof *copy) : NULL;
    Gathered *order = copy ? gather(client, vehicle, false) : NULL;
    if (order)
        order->numbers = memcpy(copy, numbers, count * sizeof *copy);
    else if (copy)
        free(copy);
    else
        library_misuse(client, "give at least one number, and no more than fit in memory");
    return order;
}

static Gathered *gather_named(gpool_client *client, const char *vehicle, const char *other) {
    char name[NAME_SIZE] = "";
    if (!other || !name_copy(name, other)) {
        library_misuse(client, "give the name of a leader, or of a part");
        return NULL;
    }
    Gathered *order = gather(client, vehicle, false);
    if (order)
        memcpy(order->other, name, NAME_SIZE);
    return order;
}

static gpool_status status_after(const void *gathered) {
    return gathered ? GPOOL_OK : GPOOL_BAD_INPUT;
}

gpool_status gpool_vehicle_set(gpool_client *client, const char *vehicle, const char *input,
                               double value) {
    if (!input || strlen(input) >= INPUT_NAME_SIZE)
        return library_misuse(client, "that is not an input's name");
    Gathered *order = gather(client, vehicle, true);
    if (order) {
        memcpy(order->inputs[order->message.n_set], input, strlen(input) + 1);
        order->values[order->message.n_set++] = value;
    }
    return status_after(order);
}

gpool_status gpool_vehicle_shares(gpool_client *client, const char *vehicle, const double *shares,
                                  size_t count) {
    Gathered *order = gather_numbers(client, vehicle, shares, count);
    if (order)
        order->message.n_shares = count;
    return status_after(order);
}

gpool_status gpool_vehicle_go(gpool_client *client, const char *vehicle, gpool_course course,
                              const double *points, size_t count) {
    Gathered *order = gather_numbers(client, vehicle, points, 3 * count);
    if (order) {
        order->message.course = (Gpool__VehicleOrder__Course)course;
        order->message.n_points = 3 * count;
    }
    return status_after(order);
}

gpool_status gpool_vehicle_follow(gpool_client *client, const char *vehicle, const char *leader,
                                  double distance) {
    Gathered *order = gather_named(client, vehicle, leader);
    if (order) {
        order->message.course = GPOOL__VEHICLE_ORDER__COURSE__FOLLOW;
        order->message.distance = distance;
    }
    return status_after(order);
}

gpool_status gpool_vehicle_avoid(gpool_client *client, const char *vehicle, double distance) {
    Gathered *order = gather(client, vehicle, false);
    if (order)
        order->message.avoid = distance == 0 ? -1 : distance;
    return status_after(order);
}

gpool_status gpool_vehicle_stop(gpool_client *client, const char *vehicle) {
    Gathered *order = gather(client, vehicle, false);
    if (order)
        order->message.course = GPOOL__VEHICLE_ORDER__COURSE__STOP;
    return status_after(order);
}

gpool_status gpool_vehicle_motion(gpool_client *client, const char *vehicle, gpool_motion motion) {
    Gathered *order = gather(client, vehicle, false);
    if (order)
        order->message.motion = (Gpool__Motion)motion;
    return status_after(order);
}

gpool_status gpool_vehicle_place(gpool_client *client, const char *vehicle,
                                 const gpool_pose *pose) {
    if (!pose)
        return library_misuse(client, "give a pose");
    Gathered *order = gather(client, vehicle, false);
    if (order) {
        order->has_pose = true;
        order->pose = draft_pose(pose_from_public(pose));
    }
    return status_after(order);
}

gpool_status gpool_vehicle_fault(gpool_client *client, const char *vehicle, gpool_fault fault,
                                 const char *part) {
    Gathered *order = gather_named(client, vehicle, part);
    if (order)
        order->message.fault = (Gpool__VehicleOrder__Fault)fault;
    return status_after(order);
}

gpool_status gpool_vehicle_release(gpool_client *client, const char *vehicle) {
    Gathered *order = gather(client, vehicle, false);
    if (order)
        order->message.release = true;
    return status_after(order);
}

gpool_status gpool_vehicle_observe(gpool_client *client, const char *vehicle) {
    return status_after(follow(client, vehicle));
}

gpool_status gpool_set_patience(gpool_client *client, double seconds) {
    if (!(seconds > 0))
        return library_misuse(client, "the patience must be above zero");
    Controls *self = controls_of(client);
    if (self)
        self->patience = seconds;
    return status_after(self);
}
