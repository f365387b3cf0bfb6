// A scene's `send` commands, each at its exact time.
#include "base/memory.h"
#include "base/random.h"
#include "managers/command_link/link_state.h"
#include "protocols/drone_words.h"
#include "scene/send.h"

#include <string.h>

static const double WATCH_PERIOD = 0.25; // seconds between looks at the water, for `when`

typedef struct TimedSend {
    const Cue *cue;
    uint32_t from, to;
    double first;
    uint64_t round;
    Random random;
} TimedSend;

static void set_next(CommandLink *link, uint32_t alarm, double from) {
    TimedSend *errand = &link->errands[alarm];
    const Send *send = errand->cue->settings;
    ether_set_alarm(link->ether, from + random_between(&errand->random, 0, send->jitter), alarm);
}

static void add_cue(CommandLink *link, AddressRun senders, const Cue *cue, size_t number) {
    const World *world = link->world;
    uint32_t to = EVERYONE;
    address_find(world->scene, ((const Send *)cue->settings)->to, &to, &(Error){0});
    for (uint32_t from = senders.first; from < senders.first + senders.count; from++) {
        if (from == to)
            continue;
        link->errands = memory_reserve(link->errands, &link->errand_capacity,
                                       link->errand_count + 1, sizeof(TimedSend));
        uint64_t seed = random_mix_text(world->scene->seed, command_link_name(world, from));
        TimedSend errand = {
            cue, from, to, world_time(world) + cue->at, 0, {random_mix(seed, number)}};
        link->errands[link->errand_count] = errand;
        set_next(link, (uint32_t)link->errand_count++, errand.first);
    }
}

void timed_sends_start(CommandLink *link) {
    const Scene *scene = link->world->scene;
    // A vehicle's sends are always made by the world whose scene has it, wherever it is.
    size_t entries = scene->robot_count + scene->group_count - scene->guest_count;
    for (size_t entry = 0; entry < entries; entry++)
        for (size_t i = 0; i < scene->scripts[entry].count; i++)
            if (scene->scripts[entry].cues[i].kind == &SEND_CUE)
                add_cue(link, address_run(scene, entry), &scene->scripts[entry].cues[i], i);
}

static bool is_met(const CommandLink *link, const TimedSend *errand, double time) {
    const Send *send = errand->cue->settings;
    Water water = sea_water(link->world->sea, ether_position(link->ether, errand->from), time);
    double value = send->when <= WHEN_SALINITY_ABOVE ? water.salinity : water.temperature;
    bool below = send->when == WHEN_SALINITY_BELOW || send->when == WHEN_TEMPERATURE_BELOW;
    return below ? value < send->threshold : value > send->threshold;
}

// A position may make a text too long for one packet, which no check of the scene can foresee.
static void post(CommandLink *link, const TimedSend *errand) {
    const Send *send = errand->cue->settings;
    Envelope envelope = {errand->from, errand->to, send->modem, send->purpose, send->size};
    const char *text = (const char *)send->bytes;
    const char *here = send->is_text ? strstr(text, SEND_HERE) : NULL;
    if (!here) {
        ether_send(link->ether, &envelope, send->bytes, 0, &(Receipt){0}, &(Error){0});
        return;
    }
    char place[DRONE_PLACE_SIZE];
    drone_write_place(
        frame_convert(link->world->scene->frame, ether_position(link->ether, errand->from)), place);
    char *whole =
        string_format("%.*s%s%s\n", (int)(here - text), text, place, here + strlen(SEND_HERE));
    envelope.size = strlen(whole);
    link_send_text(link, envelope, (const uint8_t *)whole, 0);
    free(whole);
}

void timed_send_ring(CommandLink *link, uint32_t alarm, double time) {
    TimedSend *errand = &link->errands[alarm];
    const Send *send = errand->cue->settings;
    const Vehicle *vehicle = link_vehicle(link, errand->from);
    if (send->when && drone_is_under_orders(link, errand->from))
        return;
    if (send->when && !is_met(link, errand, time)) {
        ether_set_alarm(link->ether, time + WATCH_PERIOD, alarm);
        return;
    }
    if (!vehicle || !vehicle->driver)
        post(link, errand);
    double every = errand->cue->every;
    if (every > 0)
        set_next(link, alarm,
                 send->when ? time + every : errand->first + (double)++errand->round * every);
}
