// The ether's insides, for the files of this folder.
#ifndef GHOSTPOOL_MANAGERS_COMMAND_LINK_ETHER_STATE_H
#define GHOSTPOOL_MANAGERS_COMMAND_LINK_ETHER_STATE_H

#include "managers/command_link/agenda.h"
#include "managers/command_link/ether.h"
#include "ocean/sound_path.h"

// Times that differ by less than this are the same but for rounding.
#define INSTANT 1e-9

// A packet at one modem.
typedef struct {
    double start, end;
    double power, rivals; // its own, and the sum of those that overlap it; in any one unit
    uint32_t sender, turn;
    Loss cause;           // the first reason why it cannot be read
    const Packet *packet; // NULL if it is not for this modem, and so is only in the way
    double distance, snr, closing;
    double dip; // as in SoundPath
} Arrival;

typedef struct {
    const ModemSpec *spec;
    const Device *device;
    uint32_t robot;
    uint32_t bit;      // its own in Presence.silent
    Presence presence; // of the modem itself
    uint64_t located;  // in which of the ether's turns that was
    double busy_until, clear_at;
    size_t arrival_count, arrival_capacity;
    Arrival *arrivals;
    size_t queued;
    Packet *first, *last;
    uint64_t seed, packets;
    double capture; // as a plain ratio
    // Its square of the neighbourhood, and the next modem in the same bucket.
    int32_t square[2];
    uint32_t next;
} Modem;

typedef struct {
    uint32_t robot;
    PingerSpec spec;
    double period;
} Pinger;

struct Ether {
    EtherSetup setup;
    const Sea *sea; // only while it is advanced
    double now;     // of the event in hand
    double horizon; // to which it is being advanced
    uint64_t turn, packets;
    Agenda agenda;
    size_t modem_count, modem_capacity;
    Modem *modems;
    uint32_t *first_modems; // of each robot
    size_t pinger_count, pinger_capacity;
    Pinger *pingers;
    // neighbours.c
    double sorted_at, deepest;
    double square_sizes[MEDIA];
    size_t bucket_count;
    uint32_t *buckets, *found;
};

// ether.c
Modem *ether_modem(Ether *ether, uint32_t robot, const Device *device);
// Where it is now, with its `presence` brought up to date.
Vec3 modem_position(Ether *ether, Modem *modem);
Packet *packet_new(Ether *ether, Modem *modem, const Envelope *envelope, const uint8_t *bytes);
Fate fate_at(const Ether *ether, const Modem *modem, FateKind kind, Loss cause, Packet *packet);

// reception.c
void launch(Ether *ether, Modem *modem, Packet *packet);
void land(Ether *ether, Modem *modem, Packet *packet);

// neighbours.c: the modems of its medium that may be in its range, in `found`. Returns how many.
size_t find_neighbours(Ether *ether, Modem *modem);

// media.c
typedef struct {
    Modem *modem;
    const Packet *packet;
    Loss cause; // that holds for every receiver
    SoundLayers layers;
    double absorption; // decibels a metre
    double noise;      // in the band
} Emission;

// Also sets the packet's speed.
void emission_start(Ether *ether, Modem *modem, Packet *packet, Emission *emission);
// All but what other packets do to it. `wanted` is whether anything but its power is of use.
Arrival emission_reach(Ether *ether, const Emission *emission, Modem *receiver, bool wanted);
// Why the modem cannot work where and when it is now.
Loss modem_hindrance(Ether *ether, Modem *modem);
// Whether packets get in each other's way, and a sender cannot listen.
bool medium_is_shared(Medium medium);

// fixes.c
size_t question_size(const ModemSpec *modem);
bool question_is_for(const Packet *question, uint32_t robot);
uint32_t question_beacon(const Packet *question, size_t index);
void fix_begin(Ether *ether, Modem *modem, Packet *question);
void fix_hear(Ether *ether, Modem *modem, Packet *packet, const Arrival *arrival);
void fix_conclude(Ether *ether, Modem *modem, Packet *question);

#endif
