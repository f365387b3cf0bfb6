// One way for the robot to reach a modem. The exchange takes its packets one at a time, and keeps
// what comes for it until it has handed that on.
#ifndef GHOSTPOOL_BRIDGE_MODEM_PORT_H
#define GHOSTPOOL_BRIDGE_MODEM_PORT_H

#include "bridge/wire.h"
#include "gpfw_modem.h"
#include "modem.pb-c.h"
#include "scene/modem.h"
#include "scene/rig.h"

enum { INBOX_SIZE = 256 };

typedef struct {
    gpfw_message_kind kind;
    uint32_t peer;
    size_t size;
    uint8_t bytes[]; // for a fix, as the native protocol has it
} Parcel;

typedef enum {
    MODEM_DROP_REFUSED,
    MODEM_DROP_UNCONFIRMED, // the world did not answer
    MODEM_DROP_OVERRUN,     // the robot writes faster than the modem sends
    MODEM_DROP_UNREAD,      // the robot does not read
    MODEM_DROP_CAUSES,
} ModemDrop;

typedef struct {
    Notifier notifier;
    bool joined;
    uint64_t drops[MODEM_DROP_CAUSES];
    double told_at[MODEM_DROP_CAUSES];
} ModemLedger;

// Counts it, and warns unless it has just done so for this cause.
void ledger_drop(ModemLedger *ledger, ModemDrop cause, const char *why, double now);

typedef struct ModemPort ModemPort;

// Put it first in a struct of your own, which is one block.
struct ModemPort {
    // Fills in the packet that is next to go, whose bytes stay the port's until it is settled. If
    // there is none yet, it is false and may lower `due`.
    bool (*offer)(ModemPort *port, Gpool__Post *post, double now);
    void (*settle)(ModemPort *port, gpfw_verdict verdict, double now);
    // Whether the robot has the parcel now. If not, it may lower `due`.
    bool (*hand_over)(ModemPort *port, const Parcel *parcel, double now);
    Listener listener;
    const ModemTap *tap; // NULL for the robot's own link, which has every modem that has no tap
    Wire wire;
    ModemLedger *ledger;
    size_t (*unsent)(const ModemPort *port); // bytes that it has taken from the robot; may be NULL
    uint64_t received, lost;                 // packets for it
    double due;                              // when it next has something to do
    // The exchange's.
    uint64_t awaited; // the id of its post, or 0
    double asked, clear_at;
    uint64_t first, next;
    Parcel *inbox[INBOX_SIZE];
};

// Each is the caller's to free().
ModemPort *pipe_port_new(const ModemTap *tap, Wire wire, ModemLedger *ledger);
ModemPort *m64_port_new(const ModemTap *tap, Wire wire, ModemLedger *ledger);
ModemPort *native_port_new(Wire wire, ModemLedger *ledger);

// For the robot's port: takes one of the modem's frames.
void native_port_take(void *port, int peer, const gpfw_frame *frame, double now);

#endif
