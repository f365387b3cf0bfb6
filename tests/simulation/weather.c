#include "simulation/weather.h"

static const double LONGEST_DELAY = 1.5, LONGEST_DETOUR = 0.4;

bool weather_has(const Weather *weather, Spell spell) {
    return true_time() < weather->spells[spell].until;
}

static bool strikes(const Weather *weather, Spell spell) {
    return weather_has(weather, spell) && chance(weather->spells[spell].strength);
}

static double within_spell(const Weather *weather, Spell spell, double seconds) {
    return lesser(seconds, weather->spells[spell].until - true_time());
}

static double arrival(Way *way) {
    const Weather *weather = way->weather;
    double due = true_time() + weather->latency * between(1, 1.2);
    if (weather_has(weather, DELAY)) { // most often by about a deadline
        due +=
            within_spell(weather, DELAY, LONGEST_DELAY * pow(weather->spells[DELAY].strength, 4));
        count(MESSAGE_DELAYED);
    }
    if (weather_has(weather, HOLDING)) {
        due = greater(due, weather->spells[HOLDING].until);
        count(MESSAGE_HELD);
    }
    due = way->last_due = greater(due, way->last_due);
    if (!way->orderly && strikes(weather, REORDERING))
        due += within_spell(weather, REORDERING, between(0, LONGEST_DETOUR));
    return due;
}

void way_send(Way *way, Lane *lane, void *subject, uint64_t number, const void *bytes,
              size_t size) {
    const Weather *weather = way->weather;
    if (task_is_dead(this_task()))
        return;
    hash_in(bytes, size);
    if (weather_has(weather, OUTAGE) || strikes(weather, LOSS)) {
        count(weather_has(weather, OUTAGE) ? MESSAGE_IN_OUTAGE : MESSAGE_LOST);
        return;
    }
    double due = arrival(way);
    Message *message = lane_post(lane, due, subject, number, bytes, size);
    if (!message)
        return;
    if (message->next && message->next->subject == subject && weather_has(weather, REORDERING))
        count(MESSAGE_OVERTAKEN);
    message->damaged = way->fragile && strikes(weather, DAMAGE);
    if (!way->orderly && strikes(weather, REPEATS)) {
        lane_post(lane, due + within_spell(weather, REPEATS, between(0, LONGEST_DETOUR)), subject,
                  number, bytes, size);
        count(MESSAGE_REPEATED);
    }
}

Machine *machine_new(double latency) {
    Machine *machine = RUN_NEW(Machine);
    machine->ahead = between(100, 1e6);
    machine->network.latency = latency;
    return machine;
}
