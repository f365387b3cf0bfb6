// Reading navigation sensors.
#include "client/library.h"
#include "net/navigation_messages.h"

#include <stdio.h>
#include <stdlib.h>

typedef struct {
    LibraryPart part;
    size_t count;
    gpool_navigation readings[MOST_SENSORS];
    char names[MOST_SENSORS][NAME_SIZE];
} Navigator;

static void ignore_reply(LibraryPart *part, const Gpool__Reply *reply) {
    (void)part, (void)reply;
}

static double never_due(LibraryPart *part, double now) {
    (void)part, (void)now;
    return INFINITY;
}

static void free_navigator(LibraryPart *part) {
    free(part);
}

static Navigator *navigator_of(const gpool_client *client) {
    LibraryPart *part = client->parts;
    while (part && part->free != free_navigator)
        part = part->next;
    return (Navigator *)part;
}

static void publish(const Gpool__NavigationReading *message, gpool_navigation *out) {
    NavigationReading reading = read_navigation_reading(message);
    double *const fields[INSTRUMENTS][MOST_NAVIGATION_VALUES] = {
        {out->force, out->force + 1, out->force + 2, out->spin, out->spin + 1, out->spin + 2,
         out->rpy, out->rpy + 1, out->rpy + 2},
        {&out->depth, &out->pressure},
        {&out->heading, out->field, out->field + 1, out->field + 2},
        {&out->north, &out->east, &out->latitude, &out->longitude},
        {out->velocity, out->velocity + 1, out->velocity + 2, &out->altitude}};
    out->type = (gpool_instrument)message->type;
    out->number = reading.number;
    out->time = reading.time;
    out->valid = reading.valid;
    for (int type = 0; type < INSTRUMENTS; type++)
        for (size_t i = 0; i < instrument_values((Instrument)type); i++)
            *fields[type][i] = type == (int)message->type ? reading.values[i] : NAN;
}

gpool_status gpool_navigate(gpool_client *client, const char *robot, double timeout) {
    if (!client->connection.channel)
        return GPOOL_BAD_INPUT;
    Navigator *self = navigator_of(client);
    if (!self && (self = calloc(1, sizeof *self))) {
        self->part = (LibraryPart){ignore_reply, never_due, free_navigator, client->parts};
        client->parts = &self->part;
    }
    if (!self || !robot) {
        error_set(&client->error, ERROR_INPUT, self ? "name a robot" : "out of memory");
        return GPOOL_BAD_INPUT;
    }
    Gpool__Navigate asked = GPOOL__NAVIGATE__INIT;
    asked.robot = (char *)robot;
    self->count = 0;
    gpool_status status = library_call(client, ASK(NULL, NAVIGATE, &asked, NAVIGATION), timeout);
    if (status != GPOOL_OK)
        return status;
    const Gpool__Navigation *answer = client->connection.answer->navigation;
    for (size_t i = 0; i < answer->n_readings && i < MOST_SENSORS; i++, self->count++) {
        snprintf(self->names[i], NAME_SIZE, "%s", answer->readings[i]->sensor);
        self->readings[i].sensor = self->names[i];
        publish(answer->readings[i], &self->readings[i]);
    }
    return GPOOL_OK;
}

const gpool_navigation *gpool_navigation_reading(const gpool_client *client, size_t index) {
    const Navigator *self = navigator_of(client);
    return self && index < self->count ? &self->readings[index] : NULL;
}
