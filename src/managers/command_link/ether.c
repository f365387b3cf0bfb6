// The modems' queues, and the order of events.
#include "base/memory.h"
#include "base/random.h"
#include "managers/command_link/ether_state.h"

#include <string.h>

static void add_modem(Ether *ether, uint32_t robot, const Device *device) {
    const Scene *scene = ether->setup.scene;
    const ModemSpec *spec = device->settings;
    ether->modems = memory_reserve(ether->modems, &ether->modem_capacity, ether->modem_count + 1,
                                   sizeof(Modem));
    ether->modems[ether->modem_count++] =
        (Modem){.spec = spec,
                .device = device,
                .robot = robot,
                .bit = 1U << (device - address_devices(scene, robot)->items),
                .busy_until = -INFINITY,
                .capture = power_of_decibels(spec->capture),
                .seed = random_mix_text(
                    random_mix_text(scene->seed, address_name(scene, robot).text), device->name)};
}

static void add_pinger(Ether *ether, uint32_t robot, const Device *device) {
    PingerSpec spec;
    if (!device_pings(device, &spec))
        return;
    ether->pingers = memory_reserve(ether->pingers, &ether->pinger_capacity,
                                    ether->pinger_count + 1, sizeof(Pinger));
    ether->pingers[ether->pinger_count++] = (Pinger){robot, spec, 1 / device->rate};
}

// A fleet's sonars are mostly far above every modem's band, and then cost nothing.
static void forget_unheard_pingers(Ether *ether) {
    double low = INFINITY, high = 0;
    for (size_t i = 0; i < ether->modem_count; i++) {
        const Modem *modem = &ether->modems[i];
        low = lesser(low, modem->spec->frequency - modem->spec->bandwidth / 2);
        high = greater(high, modem->spec->frequency + modem->spec->bandwidth / 2);
    }
    ModemSpec all = {.frequency = (low + high) / 2, .bandwidth = high - low};
    size_t kept = 0;
    for (size_t i = 0; i < ether->pinger_count; i++)
        if (modem_hears_band(&all, ether->pingers[i].spec.frequency,
                             ether->pingers[i].spec.bandwidth))
            ether->pingers[kept++] = ether->pingers[i];
    ether->pinger_count = kept;
}

Ether *ether_new(const EtherSetup *setup, double now) {
    const Scene *scene = setup->scene;
    Ether *ether = memory_new(1, sizeof *ether);
    *ether = (Ether){*setup,
                     .now = now,
                     .horizon = now,
                     .turn = 1,
                     .sorted_at = -INFINITY,
                     .first_modems = memory_new(address_count(scene), sizeof(uint32_t))};
    for (uint32_t robot = 0; robot < address_count(scene); robot++) {
        const Devices *devices = address_devices(scene, robot);
        ether->first_modems[robot] = (uint32_t)ether->modem_count;
        for (size_t i = 0; i < devices->count; i++)
            (devices->items[i].kind == &MODEM_DEVICE ? add_modem : add_pinger)(ether, robot,
                                                                               &devices->items[i]);
    }
    forget_unheard_pingers(ether);
    if (ether->modem_count > 0)
        return ether;
    ether_free(ether);
    return NULL;
}

void ether_free(Ether *ether) {
    agenda_clear(&ether->agenda);
    for (size_t i = 0; i < ether->modem_count; i++) {
        const Modem *modem = &ether->modems[i];
        for (Packet *packet = modem->first, *next = NULL; packet; packet = next) {
            next = packet->next;
            packet_release(packet);
        }
        free(modem->arrivals);
    }
    free(ether->modems);
    free(ether->first_modems);
    free(ether->pingers);
    free(ether->buckets);
    free(ether->found);
    free(ether);
}

Modem *ether_modem(Ether *ether, uint32_t robot, const Device *device) {
    Modem *modem = &ether->modems[ether->first_modems[robot]];
    while (modem->device != device)
        modem++;
    return modem;
}

Vec3 modem_position(Ether *ether, Modem *modem) {
    Presence *presence = &modem->presence;
    if (modem->located != ether->turn) {
        modem->located = ether->turn;
        *presence = ether->setup.locate(ether->setup.context, modem->robot);
        presence->pose.position = pose_apply(presence->pose, modem->device->mount.position);
    }
    return vec_along(presence->pose.position, presence->velocity, ether->now - ether->horizon);
}

Vec3 ether_position(Ether *ether, uint32_t robot) {
    Presence presence = ether->setup.locate(ether->setup.context, robot);
    return vec_along(presence.pose.position, presence.velocity, ether->now - ether->horizon);
}

Fate fate_at(const Ether *ether, const Modem *modem, FateKind kind, Loss cause, Packet *packet) {
    return (Fate){kind,
                  cause,
                  ether->now,
                  modem->robot,
                  modem->device,
                  packet,
                  .distance = NAN,
                  .snr = NAN,
                  .closing = NAN,
                  .fix = {{NAN, NAN, NAN}, NAN, NAN, NAN}};
}

Packet *packet_new(Ether *ether, Modem *modem, const Envelope *envelope, const uint8_t *bytes) {
    size_t kept = envelope->purpose == PURPOSE_DATA ? envelope->size : 0;
    Packet *packet = memory_new(1, sizeof *packet + kept);
    *packet = (Packet){.references = 1,
                       .id = ++ether->packets,
                       .purpose = envelope->purpose,
                       .from = modem->robot,
                       .to = envelope->to,
                       .modem = modem->device,
                       .posted = ether->now,
                       .size = kept ? kept : question_size(modem->spec),
                       .sender = (uint32_t)(modem - ether->modems),
                       .seed = random_mix(modem->seed, modem->packets)};
    packet->number = modem->packets++;
    if (kept && bytes)
        memcpy(packet->bytes, bytes, kept);
    return packet;
}

// Where packets compete, the latency is spent before they leave, so that it moves no collision.
static double ready_at(const Modem *modem, const Packet *packet) {
    return packet->posted + (medium_is_shared(modem->spec->medium) ? modem->spec->latency : 0);
}

static void plan_launch(Ether *ether, const Modem *modem) {
    double time = greater(modem->busy_until, ready_at(modem, modem->first));
    agenda_add(&ether->agenda,
               (Due){.time = time, .kind = DUE_LAUNCH, .index = modem->first->sender});
}

// Takes the reference.
static bool enqueue(Ether *ether, Modem *modem, Packet *packet) {
    packet->posted = ether->now;
    if (modem->queued >= (size_t)modem->spec->queue) {
        Fate refused = fate_at(ether, modem, FATE_REFUSED, LOSS_QUEUE_FULL, packet);
        ether->setup.tell(ether->setup.context, &refused);
        packet_release(packet);
        return false;
    }
    *(modem->first ? &modem->last->next : &modem->first) = packet;
    modem->last = packet;
    modem->clear_at = greater(modem->clear_at, ready_at(modem, packet)) +
                      modem_airtime(modem->spec, packet->size);
    if (modem->queued++ == 0)
        plan_launch(ether, modem);
    return true;
}

bool ether_send(Ether *ether, const Envelope *envelope, const uint8_t *bytes, double delay,
                Receipt *receipt, Error *error) {
    *receipt = (Receipt){0};
    const Device *device = envelope_modem(ether->setup.scene, envelope, error);
    if (!device)
        return false;
    Modem *modem = ether_modem(ether, envelope->from, device);
    Packet *packet = packet_new(ether, modem, envelope, bytes);
    receipt->id = packet->id;
    if (delay > 0)
        agenda_add(&ether->agenda,
                   (Due){ether->now + delay, DUE_POSTING, packet->sender, packet, 0});
    else
        receipt->full = !enqueue(ether, modem, packet);
    receipt->clear_in = greater(modem->clear_at - ether->now, 0);
    return !receipt->full || FAIL(error, ERROR_INPUT,
                                  "the queue of '%s' is full with %d packets; it empties in %.1f s",
                                  device->name, modem->spec->queue, receipt->clear_in);
}

static void launch_next(Ether *ether, Modem *modem) {
    Packet *packet = modem->first;
    packet->start = ether->now;
    packet->end = modem->busy_until = ether->now + modem_airtime(modem->spec, packet->size);
    modem->first = packet->next;
    if (--modem->queued > 0)
        plan_launch(ether, modem);
    launch(ether, modem, packet);
    packet_release(packet);
}

void ether_set_alarm(Ether *ether, double time, uint32_t alarm) {
    agenda_add(&ether->agenda,
               (Due){.time = greater(time, ether->now), .kind = DUE_ALARM, .index = alarm});
}

double ether_next_due(const Ether *ether) {
    return ether->agenda.count > 0 ? ether->agenda.heap[0].time : INFINITY;
}

void ether_stir(Ether *ether) {
    ether->sorted_at = -INFINITY;
}

void ether_advance(Ether *ether, const Sea *sea, double time) {
    ether->sea = sea;
    ether->horizon = time;
    ether->turn++;
    for (Due due; agenda_take(&ether->agenda, time + INSTANT, &due);) {
        ether->now = due.time;
        if (due.kind == DUE_ALARM)
            ether->setup.ring(ether->setup.context, due.index, due.time);
        else if (due.kind == DUE_POSTING)
            enqueue(ether, &ether->modems[due.index], packet_retain(due.packet));
        else if (due.kind == DUE_LAUNCH)
            launch_next(ether, &ether->modems[due.index]);
        else
            (due.kind == DUE_ARRIVAL ? land : fix_conclude)(ether, &ether->modems[due.index],
                                                            due.packet);
        packet_release(due.packet);
    }
    ether->now = time;
}
