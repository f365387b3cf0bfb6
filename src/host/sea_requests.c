#include "host/sea_requests.h"

#include "base/memory.h"
#include "host/errands.h"
#include "managers/disturbance/disturbance.h"
#include "net/sea_messages.h"
#include "world/conditions.h"
#include "world/fleet.h"

#include <stdio.h>

// Up to QUICK_PLACES are answered at once, and more beside the loop.
enum { MOST_PLACES = 2048, QUICK_PLACES = 8, MOST_SUPPLIED = 16000 };

typedef struct {
    Vec3 at;
    Conditions found;
    Gpool__Conditions message;
} ProbedPlace;

typedef struct {
    HeavyErrand heavy;
    View *view;
    Sea *sea;
    double time;
    size_t count;
    ProbedPlace *places;
} ProbeErrand;

static void describe_place(ProbedPlace *place) {
    Conditions *found = &place->found;
    Gpool__Conditions *message = &place->message;
    gpool__conditions__init(message);
    message->ground = (Gpool__Conditions__Ground)found->ground;
    message->seabed = found->seabed;
    message->ice = found->ice;
    message->surface = found->surface;
    message->temperature = found->water.temperature;
    message->salinity = found->water.salinity;
    message->sound_speed = found->water.sound_speed;
    message->density = found->water.density;
    message->pressure = found->water.pressure * 1e5;
    message->n_current = message->n_wind = message->n_magnetic_field = 3;
    message->current = (double *)&found->current;
    message->wind = (double *)&found->wind;
    message->magnetic_field = (double *)&found->magnetic_field;
    const char *trouble = ground_trouble(found->ground);
    trouble = trouble ? trouble : gap_trouble(found->gap);
    if (trouble)
        message->trouble = (char *)trouble;
}

static void probe_places(HeavyErrand *heavy, Crew *crew) {
    (void)crew;
    ProbeErrand *errand = (ProbeErrand *)heavy;
    for (ProbedPlace *place = errand->places; place < errand->places + errand->count; place++) {
        place->found = conditions_at(errand->view, errand->sea, place->at, errand->time);
        describe_place(place);
    }
}

static void finish_probe(HeavyErrand *heavy, const Call *call) {
    ProbeErrand *errand = (ProbeErrand *)heavy;
    Gpool__Probed probed = GPOOL__PROBED__INIT;
    probed.time = errand->time;
    probed.places = memory_new(probed.n_places = errand->count, sizeof(void *));
    for (size_t i = 0; i < errand->count; i++)
        probed.places[i] = &errand->places[i].message;
    Gpool__Reply reply = GPOOL__REPLY__INIT;
    reply.body_case = GPOOL__REPLY__BODY_PROBED;
    reply.probed = &probed;
    if (call)
        call_answer(call, &reply);
    free(probed.places);
    view_release(errand->view);
    sea_release(errand->sea);
    free(errand->places);
    free(errand);
}

static bool are_within(const double *numbers, size_t count, double low, double high) {
    for (size_t i = 0; i < count; i++)
        if (!(numbers[i] >= low && numbers[i] <= high))
            return false;
    return true;
}

void answer_probe(const Call *call, const Gpool__Probe *probe) {
    World *world = call->host->world;
    double time = probe->when_case == GPOOL__PROBE__WHEN_TIME ? probe->time : world_time(world);
    size_t count = probe->n_places / 3;
    if (probe->n_places % 3 || count > MOST_PLACES || !are_within(&time, 1, 0, 1e9) ||
        !are_within(probe->places, probe->n_places, -WORLD_REACH, WORLD_REACH)) {
        call_refuse(
            call, CAUSE(BAD_INPUT),
            "give up to 2048 places of three finite numbers within 1000 km, and a time from 0 on");
        return;
    }
    ProbeErrand *errand = memory_new(1, sizeof *errand);
    *errand = (ProbeErrand){{.work = probe_places, .finish = finish_probe},
                            view_retain(world->view),
                            sea_retain(world->sea),
                            time,
                            count,
                            memory_new(count, sizeof(ProbedPlace))};
    for (size_t i = 0; i < count; i++)
        errand->places[i].at =
            (Vec3){probe->places[3 * i], probe->places[3 * i + 1], probe->places[3 * i + 2]};
    if (count > QUICK_PLACES) {
        errand_begin(call, &errand->heavy);
        return;
    }
    probe_places(&errand->heavy, NULL);
    finish_probe(&errand->heavy, call);
}

static bool read_supplied_field(const Gpool__Supply *supply, FieldKind kind, size_t count,
                                const float *values, Fields *fields, Error *error) {
    static const char *const NAMES[] = {"temperature", "salinity", "northward", "eastward",
                                        "downward"};
    static const double LOW[] = {-3, 0, -20, -20, -20}, HIGH[] = {60, 70, 20, 20, 20};
    if (count == 0)
        return true;
    if (supply->n_corner != 3 || supply->n_spacing != 3 || supply->n_counts != 3 ||
        !are_within(supply->corner, 3, -WORLD_REACH, WORLD_REACH) ||
        !are_within(supply->spacing, 3, 1e-6, WORLD_REACH))
        return FAIL(error, ERROR_INPUT,
                    "a field needs a corner, a spacing above zero and counts, each of three finite "
                    "numbers");
    const uint32_t *counts = supply->counts;
    double nodes = (double)counts[0] * counts[1] * counts[2];
    if (nodes != (double)count || count > MOST_SUPPLIED)
        return FAIL(error, ERROR_INPUT,
                    "'%s' has %zu values for %.0f nodes; give one for each, and no more than %d",
                    NAMES[kind], count, nodes, MOST_SUPPLIED);
    for (size_t i = 0; i < count; i++)
        if (values[i] < LOW[kind] || values[i] > HIGH[kind])
            return FAIL(error, ERROR_INPUT,
                        "'%s' has the value %g; each must be from %g to %g, or NaN", NAMES[kind],
                        values[i], LOW[kind], HIGH[kind]);
    fields->of[kind] = memory_new(1, sizeof(SeaField));
    *fields->of[kind] = (SeaField){1,
                                   ruler_even(1, 0, 0),
                                   ruler_even(counts[2], supply->corner[2], supply->spacing[2]),
                                   ruler_even(counts[0], supply->corner[0], supply->spacing[0]),
                                   ruler_even(counts[1], supply->corner[1], supply->spacing[1]),
                                   NULL,
                                   memory_copy(values, count * sizeof *values)};
    return true;
}

void answer_supply(const Call *call, const Gpool__Supply *supply) {
    const size_t counts[] = {supply->n_temperature, supply->n_salinity, supply->n_northward,
                             supply->n_eastward, supply->n_downward};
    const float *values[] = {supply->temperature, supply->salinity, supply->northward,
                             supply->eastward, supply->downward};
    Host *host = call->host;
    Fields fields = {0};
    Error error;
    bool good = true, was_supplied = sea_is_supplied(host->world->sea);
    for (FieldKind kind = 0; good && kind < FIELD_KINDS; kind++)
        good = read_supplied_field(supply, kind, counts[kind], values[kind], &fields, &error);
    if (good) {
        disturbance_supply(host->world, &fields);
        if (was_supplied != sea_is_supplied(host->world->sea))
            host_note_event(host, was_supplied ? "withdrawn" : "supplied", "sea",
                            call->route->badge.who);
        recorder_message(host->recorder, "/sea/supply", &supply->base);
        call_answer(call, reply_done(&(PlainReply){0}, ""));
    } else {
        call_refuse(call, CAUSE(BAD_INPUT), error.text);
    }
    fields_release(&fields);
}

static Gpool__SeaReadings *draft_readings(SeaDraft *draft, const World *world,
                                          const WorldRobot *robot) {
    Gpool__SeaReadings *message = &draft->message;
    gpool__sea_readings__init(message);
    message->readings = draft->pointers;
    for (size_t i = 0; i < robot->devices->count && message->n_readings < MOST_SEA_SENSORS; i++) {
        if (robot->devices->items[i].kind != &SEA_SENSOR)
            continue;
        size_t next = message->n_readings++;
        draft->readings[next] = disturbance_reading(world, robot, i);
        draft->parts[next] =
            draft_sea_reading(robot->devices->items[i].name, &draft->readings[next]);
        draft->pointers[next] = &draft->parts[next];
    }
    return message;
}

void answer_taste(const Call *call, const Gpool__Taste *taste) {
    WorldRobot robot;
    SeaDraft draft;
    Error error;
    if (!world_robot_named(call->host->world, taste->robot, &robot)) {
        error_set(&error, ERROR_INPUT,
                  "'%s' is neither a virtual vehicle nor a real robot that has joined",
                  taste->robot);
        call_refuse(call, CAUSE(BAD_INPUT), error.text);
        return;
    }
    Gpool__Reply reply = GPOOL__REPLY__INIT;
    reply.body_case = GPOOL__REPLY__BODY_SEA_READINGS;
    reply.sea_readings = draft_readings(&draft, call->host->world, &robot);
    call_answer(call, &reply);
}

Gpool__SeaReadings *draft_sensed_sea(SeaDraft *draft, const World *world, const Ghost *ghost,
                                     const SenseReply *sensed) {
    WorldRobot robot;
    if ((!devices_find(ghost->devices, &SEA_SENSOR, NULL) && !scene_has_edges(world->scene)) ||
        (sensed->localized && sensed->where.lost) || !world_robot_with_id(world, ghost->id, &robot))
        return NULL;
    Gpool__SeaReadings *message = draft_readings(draft, world, &robot);
    const char *trouble =
        place_trouble(world->view, world->sea, robot.pose.position, world_time(world));
    if (trouble)
        message->trouble = (char *)trouble;
    return trouble || message->n_readings > 0 ? message : NULL;
}

void record_sea_reading(Recorder *recorder, const char *robot, const Gpool__SeaReading *reading) {
    char plain_robot[NAME_SIZE], plain_sensor[NAME_SIZE], topic[2 * NAME_SIZE + 16];
    name_make_plain(plain_robot, robot, "-");
    name_make_plain(plain_sensor, reading->sensor, "-");
    snprintf(topic, sizeof topic, "/%s/sea/%s", plain_robot, plain_sensor);
    recorder_message(recorder, topic, &reading->base);
}

void record_sea_readings(Recorder *recorder, const World *world, const WorldRobot *robot) {
    for (size_t i = 0; i < robot->devices->count; i++) {
        const Device *device = &robot->devices->items[i];
        if (device->kind != &SEA_SENSOR || !fleet_samples_now(world, device->rate))
            continue;
        SeaReading reading = disturbance_reading(world, robot, i);
        Gpool__SeaReading message = draft_sea_reading(device->name, &reading);
        if (reading.number == fleet_samples_by(world, device->rate, world->tick)) // not silent
            record_sea_reading(recorder, robot->name, &message);
    }
}
