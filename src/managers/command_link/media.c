// What each medium does to one packet on its way to one modem.
#include "base/random.h"
#include "managers/command_link/ether_state.h"
#include "ocean/absorption.h"

#define LIGHT_SPEED 299792458.0

enum { PROFILE_SAMPLES = 129 };

static const double DRY_HEIGHT = 1;  // above the surface, in metres; a boat's modem hangs lower
static const double OPEN_SEA = 1000; // how deep rays are followed where there is no seabed

bool medium_is_shared(Medium medium) {
    return medium == MEDIUM_ACOUSTIC || medium == MEDIUM_OPTICAL;
}

static bool is_out(const Modem *modem, double time) {
    const Outages *outages = &modem->spec->outages;
    for (size_t i = 0; i < outages->count; i++)
        if (time >= outages->spans[i][0] && time < outages->spans[i][1])
            return true;
    if (outages->share == 0)
        return false;
    Random random = {random_mix(~modem->seed, (uint64_t)(greater(time, 0) / outages->length))};
    return random_between(&random, 0, 1) < outages->share;
}

Loss modem_hindrance(Ether *ether, Modem *modem) {
    Vec3 at = modem_position(ether, modem);
    Medium medium = modem->spec->medium;
    if (!modem->presence.present)
        return LOSS_ABSENT;
    if (modem->presence.silent & modem->bit)
        return LOSS_FAULT;
    if (medium == MEDIUM_ACOUSTIC)
        return at.z < -DRY_HEIGHT && at.z < sea_surface(ether->sea, at, ether->now) - DRY_HEIGHT
                   ? LOSS_DRY
                   : LOSS_NONE;
    if (medium != MEDIUM_RADIO && medium != MEDIUM_SATELLITE)
        return LOSS_NONE;
    if (at.z > sea_surface(ether->sea, at, ether->now) + modem->spec->surface)
        return LOSS_SUBMERGED;
    return is_out(modem, ether->now) ? LOSS_OUTAGE : LOSS_NONE;
}

// The water changes fastest near the surface, so the samples are closest there.
static SoundLayers layers_at(const Ether *ether, Vec3 at) {
    double seabed = ether->setup.seabed(ether->setup.context, at);
    double bottom =
        greater(isfinite(seabed) ? greater(seabed, ether->deepest) : ether->deepest + OPEN_SEA, 1);
    double depths[PROFILE_SAMPLES], speeds[PROFILE_SAMPLES];
    for (size_t i = 0; i < PROFILE_SAMPLES; i++) {
        double share = (double)i / (PROFILE_SAMPLES - 1);
        at.z = depths[i] = bottom * share * share;
        speeds[i] = sea_sound_speed(ether->sea, at, ether->now);
    }
    return sound_layers_fit(depths, speeds, PROFILE_SAMPLES, isfinite(seabed));
}

void emission_start(Ether *ether, Modem *modem, Packet *packet, Emission *emission) {
    const ModemSpec *spec = modem->spec;
    const Sea *sea = ether->sea;
    *emission =
        (Emission){.modem = modem, .packet = packet, .cause = modem_hindrance(ether, modem)};
    packet->origin = modem_position(ether, modem);
    packet->speed = spec->medium == MEDIUM_IDEAL ? INFINITY : LIGHT_SPEED;
    if (spec->medium != MEDIUM_ACOUSTIC)
        return;
    emission->layers = layers_at(ether, packet->origin);
    packet->speed = sound_layers_speed(&emission->layers, packet->origin.z);
    Water water = sea_water(sea, packet->origin, ether->now);
    AbsorbingWater absorbing = {water.temperature, water.salinity, greater(packet->origin.z, 0),
                                SEAWATER_PH};
    emission->absorption = absorption_francois_garrison(spec->frequency / 1000, absorbing) / 1000;
    emission->noise = ambient_noise(spec->frequency, spec->budget.shipping,
                                    vec_length(sea_wind(sea, ether->now))) +
                      decibels_of_power(spec->bandwidth);
}

static bool is_blocked(const Ether *ether, const Emission *emission, const Modem *receiver, Vec3 at,
                       double wavelength) {
    Sightline line = {
        emission->packet->origin, at, {emission->modem->robot, receiver->robot}, wavelength};
    return ether->setup.is_blocked(ether->setup.context, &line);
}

// Whether a sonar's pulse that is too loud to be overcome falls on the packet.
static bool is_jammed(Ether *ether, const Emission *emission, const Modem *receiver, Vec3 at,
                      const Arrival *arrival) {
    for (size_t i = 0; i < ether->pinger_count; i++) {
        const Pinger *each = &ether->pingers[i];
        const PingerSpec *pinger = &each->spec;
        if (!modem_hears_band(receiver->spec, pinger->frequency, pinger->bandwidth))
            continue;
        Presence presence = ether->setup.locate(ether->setup.context, each->robot);
        double distance = vec_distance(at, presence.pose.position);
        double delay = distance / emission->packet->speed;
        double last = floor((arrival->end - delay) / each->period) * each->period + delay;
        if (!presence.present || last < delay || last + pinger->pulse <= arrival->start)
            continue;
        double level =
            pinger->source_level -
            transmission_loss(distance, emission->modem->spec->spreading, emission->absorption);
        if (arrival->power < power_of_decibels(level) * receiver->capture)
            return true;
    }
    return false;
}

// A packet that would have got through on a straight path was lost to the shadow.
static Loss draw_bit_errors(const Emission *emission, const Modem *receiver, double snr,
                            double shadow) {
    const ModemSpec *spec = emission->modem->spec;
    Random random = {random_mix(emission->packet->seed, receiver->seed)};
    double luck = random_between(&random, 0, 1);
    double bits = 8 * ((double)emission->packet->size + spec->overhead);
    if (luck >= packet_error_rate(spec->budget.modulation, modem_bit_energy(spec, snr), bits))
        return LOSS_NONE;
    return shadow > 3 && luck >= packet_error_rate(spec->budget.modulation,
                                                   modem_bit_energy(spec, snr + shadow), bits)
               ? LOSS_SHADOW_ZONE
               : LOSS_NOISE;
}

// The receiver moves on while the sound travels, and both ends while the packet lasts.
static void carry_sound(Ether *ether, const Emission *emission, Modem *receiver, Vec3 at,
                        Arrival *arrival) {
    const Packet *packet = emission->packet;
    const ModemSpec *spec = emission->modem->spec;
    Vec3 velocity = receiver->presence.velocity, way = vec_unit(vec_sub(at, packet->origin));
    double leaving = lesser(vec_dot(velocity, way), packet->speed / 2);
    double chasing = lesser(vec_dot(emission->modem->presence.velocity, way), packet->speed / 2);
    at = vec_along(at, velocity, arrival->distance / (packet->speed - leaving));
    Vec3 apart = vec_sub(at, packet->origin);
    SoundPath path = sound_path(&emission->layers, packet->origin.z, at.z,
                                sqrt(apart.x * apart.x + apart.y * apart.y));
    arrival->distance = vec_length(apart);
    arrival->closing = chasing - leaving;
    arrival->dip = path.dip;
    arrival->start = packet->start + path.time;
    arrival->end = arrival->start + (packet->end - packet->start) * (packet->speed - chasing) /
                                        (packet->speed - leaving);
    if (is_blocked(ether, emission, receiver, at, packet->speed / spec->frequency)) {
        arrival->cause = LOSS_TERRAIN;
        return;
    }
    double shadow = spec->budget.applies ? path.loss : 0;
    double level = spec->source_level - shadow -
                   transmission_loss(arrival->distance, spec->spreading, emission->absorption);
    arrival->power = power_of_decibels(level);
    if (!arrival->packet)
        return;
    if (spec->budget.applies)
        arrival->snr = level - emission->noise;
    if (fabs(arrival->closing) > receiver->spec->doppler)
        arrival->cause = LOSS_DOPPLER;
    else if (spec->budget.applies)
        arrival->cause = draw_bit_errors(emission, receiver, arrival->snr, shadow);
    if (!arrival->cause && is_jammed(ether, emission, receiver, at, arrival))
        arrival->cause = LOSS_INTERFERENCE;
}

static bool faces(const Modem *modem, Vec3 way) {
    Quat attitude = quat_multiply(modem->presence.pose.attitude, modem->device->mount.attitude);
    return vec_dot(quat_rotate(attitude, (Vec3){1, 0, 0}), way) >=
           cos(modem->spec->beam / 2) - 1e-9;
}

static double brightness(double distance, double fading) {
    distance = greater(distance, 0.01);
    return exp(-fading * distance) / (distance * distance);
}

// A light's range is that in clear water.
static void carry_light(Ether *ether, const Emission *emission, Modem *receiver, Vec3 at,
                        Arrival *arrival) {
    Vec3 way = vec_unit(vec_sub(at, emission->packet->origin));
    double power = brightness(arrival->distance, ether->setup.fading);
    if (!faces(emission->modem, way) || !faces(receiver, vec_scale(way, -1)) ||
        is_blocked(ether, emission, receiver, at, 0))
        arrival->cause = LOSS_LINE_OF_SIGHT;
    else if (power < brightness(emission->modem->spec->range, ether->setup.clear_fading))
        arrival->cause = LOSS_TURBIDITY;
    else
        arrival->power = power;
}

Arrival emission_reach(Ether *ether, const Emission *emission, Modem *receiver, bool wanted) {
    const Packet *packet = emission->packet;
    const ModemSpec *spec = emission->modem->spec;
    Vec3 at = modem_position(ether, receiver);
    double distance = vec_distance(packet->origin, at);
    double delay = lesser(distance, spec->range) / packet->speed +
                   (medium_is_shared(spec->medium) ? 0 : spec->latency);
    Arrival arrival = {.start = packet->start + delay,
                       .end = packet->end + delay,
                       .sender = packet->sender,
                       .cause = emission->cause,
                       .packet = wanted ? packet : NULL,
                       .distance = distance,
                       .snr = NAN,
                       .closing = NAN};
    if (!arrival.cause && distance > spec->range)
        arrival.cause = receiver->presence.present ? LOSS_RANGE : LOSS_ABSENT;
    if (arrival.cause)
        return arrival;
    if (spec->medium == MEDIUM_ACOUSTIC)
        carry_sound(ether, emission, receiver, at, &arrival);
    else if (spec->medium == MEDIUM_OPTICAL)
        carry_light(ether, emission, receiver, at, &arrival);
    return arrival;
}
