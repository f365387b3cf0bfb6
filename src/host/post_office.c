#include "host/post_office.h"

#include "base/memory.h"
#include "base/random.h"
#include "host/border.h"
#include "host/fate_messages.h"
#include "host/mailbox.h"
#include "host/pacing.h"
#include "world/fleet.h"

#include <string.h>

enum { FATES_KEPT = 256, FLIGHTS_KEPT = 256, MOST_MAILBOXES = 4096 };

// Seconds. Mail outlasts its agent, which may only have lost its connection.
static const double MAIL_KEPT = 60, LONGEST_FLIGHT = 60;

typedef struct PostOffice {
    Random random;
    size_t mailbox_count, mailbox_capacity;
    Mailbox **mailboxes;
    uint64_t counts[FATE_KINDS];
    uint64_t tick; // the world's, when it was last looked at
    uint64_t fate_count, flight_count;
    Fate fates[FATES_KEPT];
    Packet *flights[FLIGHTS_KEPT];
} PostOffice;

static void forget_flights(PostOffice *office) {
    for (size_t i = 0; i < FLIGHTS_KEPT; i++) {
        packet_release(office->flights[i]);
        office->flights[i] = NULL;
    }
}

static void forget_mailbox(PostOffice *office, size_t index) {
    mailbox_free(office->mailboxes[index]);
    office->mailboxes[index] = office->mailboxes[--office->mailbox_count];
}

// A robot's driver has a token that outlasts its socket. A vehicle's is known by its connection.
static uint64_t token_of(const Agent *agent) {
    uint64_t token = agent->route.badge.connection;
    for (size_t i = 0; !agent->token && i < agent->route.size; i++)
        token = random_mix(token, agent->route.peer[i]);
    return agent->token ? agent->token : token;
}

static Mailbox *find_mailbox(const PostOffice *office, const Agent *agent) {
    uint64_t token = token_of(agent);
    for (size_t i = 0; i < office->mailbox_count; i++)
        if (office->mailboxes[i]->token == token &&
            office->mailboxes[i]->person == agent->route.badge.person)
            return office->mailboxes[i];
    return NULL;
}

static Mailbox *mailbox_of(PostOffice *office, const Agent *agent) {
    Mailbox *box = find_mailbox(office, agent);
    if (box)
        return box;
    size_t oldest = 0;
    for (size_t i = 1; i < office->mailbox_count; i++)
        oldest = office->mailboxes[i]->seen < office->mailboxes[oldest]->seen ? i : oldest;
    if (office->mailbox_count == MOST_MAILBOXES)
        forget_mailbox(office, oldest);
    box = memory_new(1, sizeof *box);
    *box = (Mailbox){token_of(agent),
                     agent->route.badge.person,
                     random_bits(&office->random) | 1,
                     agent->heard,
                     agent->witness,
                     .fates = NULL};
    office->mailboxes = memory_reserve(office->mailboxes, &office->mailbox_capacity,
                                       office->mailbox_count + 1, sizeof(Mailbox *));
    return office->mailboxes[office->mailbox_count++] = box;
}

static bool drives(const Host *host, const Agent *agent, uint32_t robot) {
    const World *world = host->world;
    size_t real = world->scene->robot_count;
    if (robot < real)
        return agent->ghost && agent->ghost->devices == &world->scene->devices[robot];
    if (robot == EVERYONE)
        return false;
    size_t vehicle = robot - real;
    return (agent->ghost && agent->ghost->id == world->fleet->first_id + vehicle) || // it rides it
           (world->fleet->vehicles[vehicle].driver && driver_owns(host, agent, vehicle));
}

// False if the mailbox of the robot that it is for is full. A vehicle may have both a rider and a
// controller.
static bool deliver(Host *host, const Fate *fate) {
    bool room = true;
    for (size_t i = 0; i < host->agent_count; i++)
        if (drives(host, host->agents[i], fate->robot))
            room &= mailbox_add(mailbox_of(host->post_office, host->agents[i]), fate, true);
    return room;
}

static void show_witnesses(Host *host, const Fate *fate, bool was_mail) {
    for (size_t i = 0; i < host->agent_count; i++) {
        const Agent *agent = host->agents[i];
        bool own = drives(host, agent, fate->robot);
        if (own ? was_mail
                : !drives(host, agent, fate->packet->from) &&
                      !drives(host, agent, fate->packet->to))
            continue;
        Mailbox *box = mailbox_of(host->post_office, agent);
        if (box->witness)
            mailbox_add(box, fate, false);
    }
}

static void hear(void *context, const Fate *told) {
    Host *host = context;
    PostOffice *office = host->post_office;
    Fate fate = *told;
    border_hear(host, told);
    bool is_mail = fate_is_mail(&fate);
    if (is_mail && !deliver(host, &fate)) {
        fate.kind = fate.kind == FATE_RECEIVED ? FATE_LOST : FATE_NO_FIX;
        fate.cause = LOSS_OVERFLOW;
    }
    show_witnesses(host, &fate, is_mail);
    record_fate(host->recorder, host->world, &fate);
    office->counts[fate.kind]++;
    Fate *kept = &office->fates[office->fate_count++ % FATES_KEPT];
    packet_release(kept->packet);
    *kept = fate;
    packet_retain(fate.packet);
    if (fate.kind != FATE_SENT)
        return;
    Packet **flight = &office->flights[office->flight_count++ % FLIGHTS_KEPT];
    packet_release(*flight);
    *flight = packet_retain(fate.packet);
}

void post_office_open(Host *host, double now) {
    host->post_office = memory_new(1, sizeof(PostOffice));
    host->post_office->random.state = (uint64_t)(now * 1e9);
    host->world->eavesdropper = (Eavesdropper){hear, host};
}

void post_office_close(Host *host) {
    PostOffice *office = host->post_office;
    host->world->eavesdropper = (Eavesdropper){0};
    while (office->mailbox_count > 0)
        forget_mailbox(office, 0);
    for (size_t i = 0; i < FATES_KEPT; i++)
        packet_release(office->fates[i].packet);
    forget_flights(office);
    free(office->mailboxes);
    free(office);
}

static bool find_sender(const Call *call, const char *name, uint32_t *robot) {
    const World *world = call->host->world;
    const Agent *agent = call->agent;
    name = !name[0] && agent && agent->ghost ? agent->ghost->spec.name : name;
    if (agent && address_find(world->scene, name, robot, &(Error){0}) &&
        drives(call->host, agent, *robot))
        return true;
    call_refuse(call, agent && name[0] ? CAUSE(FORBIDDEN) : CAUSE(NOT_JOINED),
                "only a robot's driver may use its modem; join it first");
    return false;
}

void answer_post(const Call *call, const Gpool__Post *post) {
    World *world = call->host->world;
    Envelope envelope = {0, post->address - 1, post->modem, (Purpose)post->purpose, post->data.len};
    if (!find_sender(call, post->robot, &envelope.from))
        return;
    Error error;
    Receipt receipt;
    if ((unsigned)post->purpose >= PURPOSE_ANSWER) {
        call_refuse(call, CAUSE(MALFORMED), "a packet is data, or asks for a usbl or lbl fix");
    } else if (!post->address &&
               !address_find(world->scene, post->addressee, &envelope.to, &error)) {
        call_refuse(call, CAUSE(NOT_FOUND), error.text);
    } else if (!command_link_send(world, &envelope, post->data.data, &receipt, &error)) {
        call_refuse(call,
                    receipt.full                                  ? CAUSE(BUSY)
                    : post->address > address_count(world->scene) ? CAUSE(NOT_FOUND)
                                                                  : CAUSE(BAD_INPUT),
                    error.text);
    } else {
        Gpool__Posted posted = GPOOL__POSTED__INIT;
        posted.packet = receipt.id;
        posted.clear_in = receipt.clear_in;
        Gpool__Reply reply = GPOOL__REPLY__INIT;
        reply.body_case = GPOOL__REPLY__BODY_POSTED;
        reply.posted = &posted;
        call_answer(call, &reply);
    }
}

void answer_collect(const Call *call, const Gpool__Collect *collect) {
    if (!call->agent) {
        call_refuse(call, CAUSE(NOT_JOINED), "join first");
        return;
    }
    Mailbox *box = mailbox_of(call->host->post_office, call->agent);
    box->witness = collect->witness;
    box->collects = true;
    if (collect->mailbox == box->id)
        mailbox_forget_before(box, collect->next);
    mailbox_send(box, box->first, call);
}

double post_office_advance(Host *host, double now) {
    PostOffice *office = host->post_office;
    for (size_t i = 0; office->mailbox_count > 0 && i < host->agent_count; i++) {
        Agent *agent = host->agents[i];
        Mailbox *box = find_mailbox(office, agent);
        if (!box)
            continue;
        box->seen = now;
        if (box->collects && box->told < box->next)
            mailbox_send(box, box->told, &(Call){.host = host, .route = &agent->route});
    }
    for (size_t i = office->mailbox_count; i-- > 0;)
        if (now > office->mailboxes[i]->seen + MAIL_KEPT)
            forget_mailbox(office, i);
    const World *world = host->world;
    if (world->tick < office->tick)
        forget_flights(office);
    office->tick = world->tick;
    if (world->paused || world->fleet->count > 0) // one with vehicles takes every step anyway
        return INFINITY;
    double tick =
        greater(ceil(command_link_next_due(world) / world->step), (double)world->tick + 1);
    return host->started + tick * world->step;
}

static bool is_on_the_air(const Packet *packet, double time) {
    const ModemSpec *modem = packet->modem->settings;
    double flight =
        modem->medium == MEDIUM_ACOUSTIC ? modem->range / packet->speed : modem->latency;
    return time >= packet->start && time <= packet->end + lesser(flight, LONGEST_FLIGHT);
}

void post_office_draft(const Host *host, uint64_t *next, Gpool__Snapshot *snapshot,
                       Scratch *scratch) {
    PostOffice *office = host->post_office;
    uint64_t untold = *next ? office->fate_count - (*next - 1) : 0;
    *next = office->fate_count + 1;
    if (office->fate_count == 0)
        return;
    size_t count = snapshot->n_fates = untold < FATES_KEPT ? untold : FATES_KEPT;
    snapshot->fates = scratch_new(scratch, count, sizeof(Gpool__Fate *));
    FateDraft *fates = scratch_new(scratch, count, sizeof *fates);
    for (size_t i = 0; i < count; i++)
        snapshot->fates[i] = draft_fate(
            &fates[i], host->world, &office->fates[(office->fate_count - count + i) % FATES_KEPT]);
    snapshot->flights = scratch_new(scratch, FLIGHTS_KEPT, sizeof(Gpool__Flight *));
    for (size_t i = 0; i < FLIGHTS_KEPT; i++) {
        const Packet *packet = office->flights[(office->flight_count + i) % FLIGHTS_KEPT];
        if (packet && is_on_the_air(packet, world_time(host->world)))
            snapshot->flights[snapshot->n_flights++] =
                draft_flight(scratch_new(scratch, 1, sizeof(FlightDraft)), host->world, packet);
    }
    snapshot->n_fate_counts = FATE_KINDS;
    snapshot->fate_counts = office->counts;
}

Gpool__PacketTotals *draft_packet_totals(const Host *host, Gpool__PacketTotals *room) {
    const uint64_t *counts = host->post_office->counts;
    gpool__packet_totals__init(room);
    room->sent = counts[FATE_SENT];
    room->received = counts[FATE_RECEIVED];
    room->lost = counts[FATE_LOST];
    room->refused = counts[FATE_REFUSED];
    return world_state_of(host->world, &COMMAND_LINK_MANAGER) ? room : NULL;
}
