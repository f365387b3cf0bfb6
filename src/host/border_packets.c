// A packet that leaves a modem here leaves it in every linked world, at the same instant. Each then
// works out what its own robots hear, so the delay is the medium's and not the network's.
#include "host/border_state.h"
#include "managers/command_link/relayed.h"

#include <string.h>

static const double REPEATED_FOR = 0.5; // seconds
enum { PACKET_BYTES = 64 << 10 };

static void forget_oldest(Border *border) {
    packet_release(border->packets[0].packet);
    memmove(border->packets, border->packets + 1, --border->packet_count * sizeof(PendingPacket));
}

void packets_clear(Border *border) {
    while (border->packet_count > 0)
        forget_oldest(border);
}

void border_hear(Host *host, const Fate *fate) {
    Border *border = host->border;
    if (!border || !border->region->joint || border->relaying || fate->kind != FATE_SENT ||
        fate->packet->purpose != PURPOSE_DATA)
        return;
    if (border->packet_count == MOST_RELAYED_PACKETS) {
        border->dropped += border->packets[0].number > border->packets_told;
        forget_oldest(border);
    }
    double left = border_stood(border, host->now) + fate->packet->start - world_time(host->world);
    border->packets[border->packet_count++] =
        (PendingPacket){packet_retain(fate->packet), ++border->packets_sent, left};
    border_hurry(border);
}

void packets_draft(Border *border, Outgoing *out) {
    Gpool__Dispatch *message = &out->message;
    while (border->packet_count > 0 && border->packets[0].number <= border->packets_told &&
           border->packets[0].left < out->now - REPEATED_FOR)
        forget_oldest(border);
    size_t first = border->packet_count, bytes = 0;
    while (first > 0 && bytes < PACKET_BYTES)
        bytes += border->packets[--first].packet->size;
    message->packets = scratch_new(&out->scratch, border->packet_count, sizeof(void *));
    Gpool__RelayedPacket *drafts = scratch_new(&out->scratch, border->packet_count, sizeof *drafts);
    for (size_t i = 0; i < border->packet_count; i++) {
        const PendingPacket *pending = &border->packets[i];
        Packet *packet = pending->packet;
        border->dropped += i < first && pending->number > border->packets_told;
        if (i < first)
            continue;
        Gpool__RelayedPacket *draft = message->packets[message->n_packets++] = &drafts[i];
        gpool__relayed_packet__init(draft);
        draft->number = pending->number;
        draft->sender = region_key(border->region, packet->from);
        draft->addressee =
            packet->to == EVERYONE ? EVERYONE : region_key(border->region, packet->to);
        draft->modem = (char *)packet->modem->name;
        draft->data = (ProtobufCBinaryData){packet->size, packet->bytes};
        draft->left = pending->left;
        draft->seed = packet->seed;
        draft->serial = packet->number;
    }
    border->packets_told = border->packets_sent;
}

static bool launch(Border *border, const Peer *peer, const Gpool__RelayedPacket *told, double now) {
    World *world = border->host->world;
    Relayed packet = {{.to = EVERYONE, .modem = told->modem, .size = told->data.len},
                      told->data.data,
                      world_time(world) + told->left + peer->skew - border_stood(border, now),
                      told->seed,
                      told->serial};
    return fabs(told->left - peer->sent) < AGENT_SILENCE &&
           region_address(border->region, told->sender, &packet.envelope.from) &&
           (told->addressee == EVERYONE ||
            region_address(border->region, told->addressee, &packet.envelope.to)) &&
           command_link_relay(world, &packet);
}

void packets_take(Border *border, const Gpool__Dispatch *dispatch, double now) {
    Peer *peer = &border->peers[dispatch->sender];
    border->relaying = true;
    for (size_t i = 0; i < dispatch->n_packets; i++) {
        const Gpool__RelayedPacket *told = dispatch->packets[i];
        if (told->number <= peer->packets)
            continue;
        border->dropped += peer->packets > 0 ? told->number - peer->packets - 1 : 0;
        peer->packets = told->number;
        // While the clock stands still they would all leave at one instant, and collide.
        border->dropped += border->host->world->paused || !launch(border, peer, told, now);
    }
    border->relaying = false;
}
