// The sea, and the sensors that measure it.
#include "base/clock.h"
#include "client/library.h"
#include "net/sea_messages.h"
#include "synth/anomaly.h"

enum { MOST_PLACES = 2048, MOST_VALUES = 16000 };

static gpool_status refuse(gpool_client *client, const char *text) {
    if (client->connection.channel) // else the error still says why it did not open
        error_set(&client->error, ERROR_INPUT, "%s", text);
    return GPOOL_BAD_INPUT;
}

static void copy_vector(double vector[3], const double *numbers, size_t count) {
    for (size_t i = 0; i < 3; i++)
        vector[i] = i < count ? numbers[i] : NAN;
}

gpool_status gpool_probe(gpool_client *client, const double *places, size_t count, double time,
                         gpool_conditions *conditions, double timeout) {
    if (!client->connection.channel || !places || !conditions || count > MOST_PLACES)
        return refuse(client, "give up to 2048 places, and room for their conditions");
    Gpool__Probe asked = GPOOL__PROBE__INIT;
    asked.n_places = 3 * count;
    asked.places = (double *)places;
    asked.when_case = isnan(time) ? GPOOL__PROBE__WHEN__NOT_SET : GPOOL__PROBE__WHEN_TIME;
    asked.time = time;
    gpool_status status = library_call(client, ASK(NULL, PROBE, &asked, PROBED), timeout);
    const Gpool__Probed *probed = status == GPOOL_OK ? client->connection.answer->probed : NULL;
    for (size_t i = 0; probed && i < count && i < probed->n_places; i++) {
        const Gpool__Conditions *found = probed->places[i];
        conditions[i] = (gpool_conditions){
            probed->time,   (gpool_ground)found->ground, found->seabed,   found->ice,
            found->surface, found->temperature,          found->salinity, found->sound_speed,
            found->density, .pressure = found->pressure};
        copy_vector(conditions[i].current, found->current, found->n_current);
        copy_vector(conditions[i].wind, found->wind, found->n_wind);
        copy_vector(conditions[i].magnetic_field, found->magnetic_field, found->n_magnetic_field);
    }
    return status;
}

gpool_status gpool_supply(gpool_client *client, const gpool_field *field, double timeout) {
    gpool_field given = field ? *field : (gpool_field){0};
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
    if (!client->connection.channel || (field && (sum == 0 || sum > MOST_VALUES)))
        return refuse(client, "a field needs from 1 to 16000 values in all");
    return library_call(client, ASK(NULL, SUPPLY, &asked, DONE), timeout);
}

static gpool_status fetch(gpool_client *client, const char *robot, const char *sensor,
                          SeaSensorType type, SeaReading *reading, double timeout) {
    if (!client->connection.channel || !robot)
        return refuse(client, "name a robot");
    Gpool__Taste asked = GPOOL__TASTE__INIT;
    asked.robot = (char *)robot;
    gpool_status status = library_call(client, ASK(NULL, TASTE, &asked, SEA_READINGS), timeout);
    if (status != GPOOL_OK)
        return status;
    Anomalies all;
    read_sea_readings(client->connection.answer->sea_readings, 0, &all);
    const SeaReading *found = anomalies_find(&all, type, sensor, 0);
    if (!found)
        return refuse(client, "that robot has no such sensor; add it to the scene");
    *reading = *found;
    return GPOOL_OK;
}

gpool_status gpool_read_ctd(gpool_client *client, const char *robot, const char *sensor,
                            gpool_ctd *reading, double timeout) {
    SeaReading got = {0};
    gpool_status status = fetch(client, robot, sensor, SEA_CTD, &got, timeout);
    const double *values = got.values;
    if (status == GPOOL_OK)
        *reading = (gpool_ctd){got.number,
                               got.time,
                               values[CTD_TEMPERATURE],
                               values[CTD_SALINITY],
                               values[CTD_CONDUCTIVITY],
                               values[CTD_SOUND_SPEED],
                               values[CTD_DEPTH]};
    return status;
}

gpool_status gpool_read_magnetometer(gpool_client *client, const char *robot, const char *sensor,
                                     gpool_magnetometer *reading, double timeout) {
    SeaReading got = {0};
    gpool_status status = fetch(client, robot, sensor, SEA_MAGNETOMETER, &got, timeout);
    const double *values = got.values;
    if (status == GPOOL_OK)
        *reading =
            (gpool_magnetometer){got.number,
                                 got.time,
                                 {values[MAGNETIC_X], values[MAGNETIC_Y], values[MAGNETIC_Z]},
                                 values[MAGNETIC_TOTAL]};
    return status;
}

// Any of the places may be NULL.
static gpool_source fuse(gpool_client *client, SeaSensorType type, const char *sensor,
                         double *const *places, size_t count) {
    if (!client->synthesizer)
        return GPOOL_STALE;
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
