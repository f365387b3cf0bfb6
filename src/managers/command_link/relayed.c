#include "managers/command_link/relayed.h"

#include "managers/command_link/ether_state.h"
#include "managers/command_link/link_state.h"

bool command_link_relay(World *world, const Relayed *relayed) {
    const CommandLink *link = world_state_of(world, &COMMAND_LINK_MANAGER);
    const Device *device = envelope_modem(world->scene, &relayed->envelope, &(Error){0});
    if (!link || !device)
        return false;
    Ether *ether = link->ether;
    double now = ether->now;
    ether->now = relayed->start;
    ether->sea = world->sea;
    ether->turn++; // its sender has only just been glimpsed
    Modem *modem = ether_modem(ether, relayed->envelope.from, device);
    Packet *packet = packet_new(ether, modem, &relayed->envelope, relayed->bytes);
    packet->seed = relayed->seed;
    packet->number = relayed->number;
    modem->packets = relayed->number + 1;
    packet->start = ether->now;
    packet->end = packet->start + modem_airtime(modem->spec, packet->size);
    modem->busy_until = greater(modem->busy_until, packet->end);
    launch(ether, modem, packet);
    packet_release(packet);
    ether->now = now;
    return true;
}
