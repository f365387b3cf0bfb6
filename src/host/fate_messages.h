// The command link's fates, as messages.
#ifndef GHOSTPOOL_HOST_FATE_MESSAGES_H
#define GHOSTPOOL_HOST_FATE_MESSAGES_H

#include "managers/command_link/command_link.h"
#include "record/format.h"
#include "record/recorder.h"

#include "modem.pb-c.h"

// They borrow from the world and the packet.
typedef struct {
    Gpool__Fate message;
    double position[3];
} FateDraft;
Gpool__Fate *draft_fate(FateDraft *draft, const World *world, const Fate *fate);

typedef struct {
    Gpool__Flight message;
    double origin[3];
} FlightDraft;
Gpool__Flight *draft_flight(FlightDraft *draft, const World *world, const Packet *packet);

// Accepts no recorder.
void record_fate(Recorder *recorder, const World *world, const Fate *fate);

#endif
