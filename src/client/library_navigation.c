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

static void free_navigator(LibraryPart *part) {
    free(part);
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
    if (!robot)
        return library_misuse(client, "name a robot");
    Navigator *self = library_part(client, free_navigator, sizeof *self);
    if (!self)
        return GPOOL_BAD_INPUT;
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
    const Navigator *self = library_find_part(client, free_navigator);
    return self && index < self->count ? &self->readings[index] : NULL;
}
