// The sea, and the sensors that measure it.
#include "base/clock.h"
#include "client/library.h"
#include "net/sea_messages.h"
#include "synth/anomaly.h"

#include <stdlib.h>

enum { MOST_PLACES = 2048, MOST_VALUES = 16000 };

typedef struct {
    LibraryPart part;
    gpool_ctd ctd;
    gpool_magnetometer magnetometer;
    size_t count;
    gpool_conditions conditions[MOST_PLACES];
} Soundings;

static void free_soundings(LibraryPart *part) {
    free(part);
}

static Soundings *soundings_of(gpool_client *client) {
    return library_part(client, free_soundings, sizeof(Soundings));
}

static void copy_vector(double vector[3], const double *numbers, size_t count) {
    for (size_t i = 0; i < 3; i++)
        vector[i] = i < count ? numbers[i] : NAN;
}

static gpool_conditions read_conditions(const Gpool__Conditions *found, double time) {
    gpool_conditions conditions = {
        time,           (gpool_ground)found->ground, found->seabed,   found->ice,
        found->surface, found->temperature,          found->salinity, found->sound_speed,
        found->density, .pressure = found->pressure};
    copy_vector(conditions.current, found->current, found->n_current);
    copy_vector(conditions.wind, found->wind, found->n_wind);
    copy_vector(conditions.magnetic_field, found->magnetic_field, found->n_magnetic_field);
    return conditions;
}

gpool_status gpool_probe(gpool_client *client, const double *places, size_t count, double time,
                         double timeout) {
    Soundings *self = soundings_of(client);
    if (!self)
        return GPOOL_BAD_INPUT;
    self->count = 0;
    if (!places || count > MOST_PLACES)
        return library_misuse(client, "give up to %d places", MOST_PLACES);
    Gpool__Probe asked = GPOOL__PROBE__INIT;
    asked.n_places = 3 * count;
    asked.places = (double *)places;
    asked.when_case = isnan(time) ? GPOOL__PROBE__WHEN__NOT_SET : GPOOL__PROBE__WHEN_TIME;
    asked.time = time;
    gpool_status status = library_call(client, ASK(NULL, PROBE, &asked, PROBED), timeout);
    if (status != GPOOL_OK)
        return status;
    const Gpool__Probed *probed = client->connection.answer->probed;
    if (probed->n_places != count) {
        error_set(&client->error, ERROR_LINK, "the server's answer is incomplete");
        return GPOOL_REFUSED;
    }
    for (; self->count < count; self->count++)
        self->conditions[self->count] = read_conditions(probed->places[self->count], probed->time);
    return GPOOL_OK;
}

const gpool_conditions *gpool_probe_result(const gpool_client *client, size_t index) {
    const Soundings *self = library_find_part(client, free_soundings);
    return self && index < self->count ? &self->conditions[index] : NULL;
}

gpool_status gpool_supply(gpool_client *client, const gpool_field *field, double timeout) {
    gpool_field given = GPOOL_FIELD_DEFAULTS;
    if (!library_take_struct(client, &given, field, "GPOOL_FIELD_DEFAULTS"))
        return GPOOL_BAD_INPUT;
    Gpool__Supply asked = GPOOL__SUPPLY__INIT;
    asked.n_corner = asked.n_spacing = asked.n_counts = 3;
    asked.corner = given.corner;
    asked.spacing = given.spacing;
    asked.counts = given.counts;
    const float *const parts[] = {given.temperature, given.salinity, given.northward,
                                  given.eastward, given.downward};
    float **values[] = {&asked.temperature, &asked.salinity, &asked.northward, &asked.eastward,
                        &asked.downward};
    size_t *counts[] = {&asked.n_temperature, &asked.n_salinity, &asked.n_northward,
                        &asked.n_eastward, &asked.n_downward};
    double nodes = (double)given.counts[0] * given.counts[1] * given.counts[2], sum = 0;
    for (size_t i = 0; i < 5; i++) {
        *values[i] = (float *)parts[i];
        *counts[i] = parts[i] ? (size_t)lesser(nodes, MOST_VALUES) : 0;
        sum += parts[i] ? nodes : 0;
    }
    if (field && (sum == 0 || sum > MOST_VALUES))
        return library_misuse(client, "a field needs from 1 to %d values in all", MOST_VALUES);
    return library_call(client, ASK(NULL, SUPPLY, &asked, DONE), timeout);
}

static gpool_status fetch(gpool_client *client, const char *robot, const char *sensor,
                          SeaSensorType type, SeaReading *reading, double timeout) {
    if (!robot)
        return library_misuse(client, "name a robot");
    Gpool__Taste asked = GPOOL__TASTE__INIT;
    asked.robot = (char *)robot;
    gpool_status status = library_call(client, ASK(NULL, TASTE, &asked, SEA_READINGS), timeout);
    if (status != GPOOL_OK)
        return status;
    Anomalies all;
    read_sea_readings(client->connection.answer->sea_readings, 0, &all);
    const SeaReading *found = anomalies_find(&all, type, sensor, 0);
    if (!found)
        return library_misuse(client, "that robot has no such sensor; add it to the scene");
    *reading = *found;
    return GPOOL_OK;
}

gpool_status gpool_read_ctd(gpool_client *client, const char *robot, const char *sensor,
                            double timeout, const gpool_ctd **reading) {
    Soundings *self = soundings_of(client);
    SeaReading got = {0};
    gpool_status status =
        self ? fetch(client, robot, sensor, SEA_CTD, &got, timeout) : GPOOL_BAD_INPUT;
    const double *values = got.values;
    if (status == GPOOL_OK)
        self->ctd = (gpool_ctd){got.number,
                                got.time,
                                values[CTD_TEMPERATURE],
                                values[CTD_SALINITY],
                                values[CTD_CONDUCTIVITY],
                                values[CTD_SOUND_SPEED],
                                values[CTD_DEPTH]};
    *reading = status == GPOOL_OK ? &self->ctd : NULL;
    return status;
}

gpool_status gpool_read_magnetometer(gpool_client *client, const char *robot, const char *sensor,
                                     double timeout, const gpool_magnetometer **reading) {
    Soundings *self = soundings_of(client);
    SeaReading got = {0};
    gpool_status status =
        self ? fetch(client, robot, sensor, SEA_MAGNETOMETER, &got, timeout) : GPOOL_BAD_INPUT;
    const double *values = got.values;
    if (status == GPOOL_OK)
        self->magnetometer =
            (gpool_magnetometer){got.number,
                                 got.time,
                                 {values[MAGNETIC_X], values[MAGNETIC_Y], values[MAGNETIC_Z]},
                                 values[MAGNETIC_TOTAL]};
    *reading = status == GPOOL_OK ? &self->magnetometer : NULL;
    return status;
}

// Any of the places may be NULL.
static gpool_source fuse(gpool_client *client, SeaSensorType type, const char *sensor,
                         double *const *places, size_t count) {
    if (!client->synthesizer)
        return GPOOL_SOURCE_STALE;
    double values[SEA_VALUES] = {0};
    for (size_t i = 0; i < count; i++)
        values[i] = places[i] ? *places[i] : NAN;
    Source source = anomaly_fuse(
        anomalies_find(&client->connection.session.anomalies, type, sensor, clock_now()),
        synthesizer_robot_mode(client->synthesizer), count, values);
    for (size_t i = 0; i < count; i++)
        if (places[i])
            *places[i] = values[i];
    return (gpool_source)source;
}

gpool_source gpool_fuse_ctd(gpool_client *client, const char *sensor, double *temperature,
                            double *salinity) {
    return fuse(client, SEA_CTD, sensor, (double *[]){temperature, salinity}, 2);
}

gpool_source gpool_fuse_magnetometer(gpool_client *client, const char *sensor, double field[3],
                                     double *total) {
    return fuse(client, SEA_MAGNETOMETER, sensor,
                (double *[]){field, field ? field + 1 : NULL, field ? field + 2 : NULL, total},
                MAGNETIC_VALUES);
}
