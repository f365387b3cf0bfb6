// Which modems a packet reaches, and what it meets there. Two packets that overlap at a modem are
// both on their way before either has ended, so each pair is weighed once, when the later leaves.
#include "base/memory.h"
#include "managers/command_link/ether_state.h"

enum { MOST_ARRIVALS = 4096 };

// 1 or 0. In a crowd it is a toss-up, so a product is much quicker than a branch.
static int are_rivals(const Arrival *a, const Arrival *b) {
    return (a->start < b->end - INSTANT) * (b->start < a->end - INSTANT) * (a->sender != b->sender);
}

static void deafen(Modem *modem) {
    for (size_t i = 0; i < modem->arrival_count; i++)
        if (!modem->arrivals[i].cause && modem->arrivals[i].start < modem->busy_until - INSTANT)
            modem->arrivals[i].cause = LOSS_HALF_DUPLEX;
}

static void meet_rivals(const Ether *ether, Modem *modem, Arrival *arrival) {
    if (!arrival->cause && arrival->start < modem->busy_until - INSTANT)
        arrival->cause = LOSS_HALF_DUPLEX;
    for (size_t i = modem->arrival_count; i-- > 0;) {
        Arrival *other = &modem->arrivals[i];
        if (!other->packet && other->end < ether->now) {
            *other = modem->arrivals[--modem->arrival_count];
        } else {
            double share = are_rivals(other, arrival);
            other->rivals += share * arrival->power;
            arrival->rivals += share * other->power;
        }
    }
}

static void tell_fate(Ether *ether, const Modem *modem, Packet *packet, const Arrival *arrival) {
    Fate fate =
        fate_at(ether, modem, arrival->cause ? FATE_LOST : FATE_RECEIVED, arrival->cause, packet);
    fate.distance = arrival->distance;
    fate.turn = arrival->turn;
    fate.snr = arrival->snr;
    fate.closing = arrival->closing;
    ether->setup.tell(ether->setup.context, &fate);
}

static void expect(Ether *ether, Modem *modem, Packet *packet, Arrival arrival) {
    if (arrival.packet) {
        arrival.turn = packet->listeners++;
        packet->last_arrival = greater(packet->last_arrival, arrival.end);
    }
    if (medium_is_shared(modem->spec->medium))
        meet_rivals(ether, modem, &arrival);
    if (modem->arrival_count == MOST_ARRIVALS) {
        arrival.cause = LOSS_OVERFLOW;
        if (arrival.packet)
            tell_fate(ether, modem, packet, &arrival);
        return;
    }
    modem->arrivals = memory_reserve(modem->arrivals, &modem->arrival_capacity,
                                     modem->arrival_count + 1, sizeof arrival);
    modem->arrivals[modem->arrival_count++] = arrival;
    if (arrival.packet)
        agenda_add(&ether->agenda,
                   (Due){arrival.end, DUE_ARRIVAL, (uint32_t)(modem - ether->modems),
                         packet_retain(packet), 0});
}

// One that the packet names is told its fate however far away it is.
static bool is_named(const Ether *ether, const Packet *packet, const Modem *modem) {
    return (packet->purpose == PURPOSE_LBL ? question_is_for(packet, modem->robot)
                                           : packet->to == modem->robot) &&
           modem->device == (packet->question ? packet->question->modem
                                              : address_listener(ether->setup.scene, modem->robot,
                                                                 packet->modem->settings));
}

static void reach_named(Ether *ether, const Emission *emission, Packet *packet, uint32_t robot) {
    for (Modem *modem = &ether->modems[ether->first_modems[robot]];; modem++) {
        if (is_named(ether, packet, modem)) {
            expect(ether, modem, packet, emission_reach(ether, emission, modem, true));
            return;
        }
    }
}

static void reach_neighbours(Ether *ether, const Emission *emission, Packet *packet, size_t count) {
    const Modem *sender = emission->modem;
    const ModemSpec *spec = sender->spec;
    bool broadcast = packet->to == EVERYONE && packet->purpose == PURPOSE_DATA;
    for (size_t i = 0; i < count; i++) {
        Modem *modem = &ether->modems[ether->found[i]];
        bool wanted = broadcast && modem->robot != sender->robot && modems_match(spec, modem->spec);
        if (!wanted && (!medium_is_shared(spec->medium) || modem->spec->channel != spec->channel ||
                        !modem_hears_band(modem->spec, spec->frequency, spec->bandwidth) ||
                        is_named(ether, packet, modem)))
            continue;
        if (vec_distance(packet->origin, modem_position(ether, modem)) > spec->range ||
            !modem->presence.present)
            continue;
        expect(ether, modem, packet, emission_reach(ether, emission, modem, wanted));
    }
}

void launch(Ether *ether, Modem *modem, Packet *packet) {
    const ModemSpec *spec = modem->spec;
    size_t neighbours = find_neighbours(ether, modem);
    Emission emission;
    emission_start(ether, modem, packet, &emission);
    if (medium_is_shared(spec->medium))
        deafen(modem);
    Fate sent = fate_at(ether, modem, FATE_SENT, LOSS_NONE, packet);
    ether->setup.tell(ether->setup.context, &sent);
    if (packet->purpose == PURPOSE_USBL || packet->purpose == PURPOSE_LBL)
        fix_begin(ether, modem, packet);
    if (!emission.cause)
        reach_neighbours(ether, &emission, packet, neighbours);
    if (packet->to != EVERYONE) {
        reach_named(ether, &emission, packet, packet->to);
    } else if (packet->purpose == PURPOSE_LBL) {
        for (size_t i = 0; i < spec->beacons.count; i++)
            reach_named(ether, &emission, packet, question_beacon(packet, i));
    } else if (packet->listeners == 0) {
        Fate lost =
            fate_at(ether, modem, FATE_LOST, emission.cause ? emission.cause : LOSS_RANGE, packet);
        ether->setup.tell(ether->setup.context, &lost);
    }
}

void land(Ether *ether, Modem *modem, Packet *packet) {
    Arrival *kept = modem->arrivals;
    while (kept->packet != packet)
        kept++;
    Arrival arrival = *kept;
    *kept = modem->arrivals[--modem->arrival_count];
    if (!arrival.cause && arrival.power < arrival.rivals * modem->capture)
        arrival.cause = LOSS_COLLISION;
    if (!arrival.cause)
        arrival.cause = modem_hindrance(ether, modem);
    tell_fate(ether, modem, packet, &arrival);
    if (!arrival.cause && packet->purpose != PURPOSE_DATA)
        fix_hear(ether, modem, packet, &arrival);
}
