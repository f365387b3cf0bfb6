#include "managers/command_link/fate.h"

#include "base/memory.h"

const char *const FATE_KIND_NAMES[] = {"sent", "received", "lost", "refused",
                                       "fix",  "no_fix",   NULL};
const char *const LOSS_NAMES[] = {"",          "absent",       "range",
                                  "terrain",   "shadow_zone",  "half_duplex",
                                  "collision", "interference", "doppler",
                                  "noise",     "dry",          "submerged",
                                  "outage",    "turbidity",    "line_of_sight",
                                  "fault",     "overflow",     "queue_full",
                                  "no_answer", "geometry",     NULL};
_Static_assert(COUNT_OF(LOSS_NAMES) == LOSS_CAUSES + 1, "each has a name");

Packet *packet_retain(Packet *packet) {
    packet->references++;
    return packet;
}

void packet_release(Packet *packet) {
    while (packet && --packet->references == 0) {
        Packet *question = packet->question;
        free(packet->ranging);
        free(packet);
        packet = question;
    }
}
