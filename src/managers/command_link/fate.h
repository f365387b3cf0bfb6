// Packets, and what becomes of them. Times are the world's; places are NED.
#ifndef GHOSTPOOL_MANAGERS_COMMAND_LINK_FATE_H
#define GHOSTPOOL_MANAGERS_COMMAND_LINK_FATE_H

#include "scene/address.h"

typedef struct {
    Vec3 position; // of the addressee's modem or, from beacons, of the asker's; NaN if not known
    double range;  // to the addressee; NaN for a fix from beacons
    double time;   // when the position was true
    double error;  // how far it is from the truth at that time
} Fix;

// Shared by counting references, on one thread.
typedef struct Packet {
    unsigned references;
    uint64_t id; // counts the world's packets, from 1
    Purpose purpose;
    uint64_t number;   // counts its modem's
    uint32_t from, to; // robots
    const Device *modem;
    double posted;
    // Once it has left the queue.
    double start, end;
    Vec3 origin;
    double speed;        // of its front, in m/s
    size_t size;         // on the air; only data has `bytes`
    uint32_t listeners;  // that it is for, and is on its way to
    double last_arrival; // at any of those
    // Private.
    uint32_t sender; // the modem's index
    uint64_t seed;
    struct Packet *next;     // in the queue
    struct Packet *question; // an answer's
    double heard;            // when that question had arrived
    struct Ranging *ranging; // a question's
    uint8_t bytes[];
} Packet;

Packet *packet_retain(Packet *packet);
void packet_release(Packet *packet); // accepts NULL

// These have the same numbers on the wire.
typedef enum {
    FATE_SENT,
    FATE_RECEIVED,
    FATE_LOST,
    FATE_REFUSED,
    FATE_FIX,
    FATE_NO_FIX,
    FATE_KINDS
} FateKind;
extern const char *const FATE_KIND_NAMES[];

typedef enum {
    LOSS_NONE,
    LOSS_ABSENT, // a real robot that nobody drives
    LOSS_RANGE,
    LOSS_TERRAIN,
    LOSS_SHADOW_ZONE,
    LOSS_HALF_DUPLEX,
    LOSS_COLLISION,
    LOSS_INTERFERENCE,
    LOSS_DOPPLER,
    LOSS_NOISE,
    LOSS_DRY,
    LOSS_SUBMERGED,
    LOSS_OUTAGE,
    LOSS_TURBIDITY,
    LOSS_LINE_OF_SIGHT,
    LOSS_FAULT,    // one that the scene has scheduled
    LOSS_OVERFLOW, // the receiver holds no more
    LOSS_QUEUE_FULL,
    LOSS_NO_ANSWER,
    LOSS_GEOMETRY, // the beacons that answered lie in a line
    LOSS_CAUSES,
} Loss;
extern const char *const LOSS_NAMES[];

typedef struct Fate {
    FateKind kind;
    Loss cause;
    double time;
    uint32_t robot;      // to whom it happened
    const Device *modem; // that robot's
    Packet *packet;      // borrowed; for a fix, the question
    // At a receiver; each is NaN where it has no meaning.
    double distance;
    double snr;     // decibels
    double closing; // m/s, which a modem measures by the Doppler shift
    uint32_t turn;  // its place among the packet's listeners
    Fix fix;
} Fate;

// Whether a modem hands it to its robot.
static inline bool fate_is_mail(const Fate *fate) {
    return fate->kind >= FATE_FIX ||
           (fate->kind == FATE_RECEIVED && fate->packet->purpose == PURPOSE_DATA);
}

#endif
