// The border's insides, for the files of this folder. Times are on the host's steady clock.
#ifndef GHOSTPOOL_HOST_BORDER_STATE_H
#define GHOSTPOOL_HOST_BORDER_STATE_H

#include "host/border.h"
#include "managers/command_link/fate.h"

// Seconds. What a world has not said again for this long no longer holds.
#define BORDER_SILENCE 1.0

enum { MOST_RELAYED_ORDERS = 4096, MOST_RELAYED_PACKETS = 256 };

// The world that gave a vehicle its orders. It goes with the vehicle.
typedef struct {
    uint64_t run, province, person;
    uint64_t obeyed; // the number of the last
} Command;

// What the border keeps for each of the fleet.
typedef struct {
    uint32_t key;
    bool is_real;
    uint64_t turn; // the latest that is known of
    Command command;
    // Its state, while it is being handed to `bound_for`. That is this world after a rewind.
    ProtobufCBinaryData parcel;
    uint32_t bound_for;
    double checkpoint_due;
    bool afresh;      // the world was rewound while it was away, so it starts again when it is back
    bool owes_answer; // to an order
    size_t unanswered; // of its orders from here
    // Until when this world, and another, wants to know its state, or to hold it.
    double watched_until, summoned_until, shown_until, wanted_until;
    double summoned_since;
    double followed_until; // by a drone that is here
    uint32_t wanted_by;
    // While it is away: where it stood at some time, and its velocity in the world's frame.
    Vec3 position, velocity;
    double stood, glimpsed;
} Berth;

typedef struct {
    uint64_t run;
    double heard, sent; // the newest dispatch: on our clock and on its own
    double lag, skew;   // the least that a dispatch seemed to take; how far our clock is ahead
    bool running;
    double time, stood; // its world's clock, and when it read that
    uint64_t packets;   // the number of the last that was taken
} Peer;

typedef struct {
    size_t vehicle;
    Gpool__RelayedOrder message; // it owns its bytes
} PendingOrder;

typedef struct {
    Packet *packet;
    uint64_t number;
    double left;
} PendingPacket;

typedef struct Border {
    Host *host;
    Region *region;
    Fleet *fleet;
    uint64_t run;
    bool has_route;
    double greeted; // when the universe first spoke
    Route universe;
    double sight; // vehicles this near a border, in metres, are shown across it
    double due, dispatched;
    bool busy; // the last dispatch told of something that moves
    Berth *berths;
    size_t next_passage, next_glimpse; // where a dispatch that was full left off
    Peer peers[MOST_PROVINCES];
    uint64_t orders_given, packets_sent, packets_told;
    size_t order_count, packet_count;
    PendingOrder orders[MOST_RELAYED_ORDERS];
    PendingPacket packets[MOST_RELAYED_PACKETS];
    bool relaying; // a packet from another world is being launched
    uint64_t departed, arrived, dropped;
} Border;

// A dispatch that is being made. All that it points to is in the scratch, or is the border's.
typedef struct {
    Gpool__Dispatch message;
    Scratch scratch;
    double now;
} Outgoing;

// border.c
bool border_is_running(const Border *border);
// When the world's clock read what it does.
double border_stood(const Border *border, double now);
bool peer_is_alive(const Peer *peer, double now);
// False unless the key is that of one of the fleet.
bool border_find(const Border *border, uint32_t key, size_t *vehicle);
// Has a dispatch sent without waiting for a step.
void border_hurry(Border *border);

// crossings.c
// Its whole state, for the caller to free; a brief one is only to be looked at.
ProtobufCBinaryData crossing_pack(Border *border, size_t vehicle, bool brief);
ProtobufCBinaryData crossing_draft_state(Border *border, Outgoing *out, size_t vehicle, bool brief);
bool crossing_unpack(Border *border, size_t vehicle, ProtobufCBinaryData state, bool brief);
void crossings_begin(Border *border);
// Sends off those that are past a border or summoned, and summons those that are needed.
void crossings_review(Border *border, double now);
void crossing_take_passage(Border *border, const Gpool__Passage *passage, double now);
void crossings_take_summons(Border *border, const Gpool__Dispatch *dispatch, double now);
void crossings_draft(Border *border, Outgoing *out);

// glimpses.c
void glimpse_keep(Border *border, size_t vehicle, bool moves, double stood, double now);
// Puts what is across the borders where it is at that time.
void glimpses_show(Border *border, double when);
void glimpses_take(Border *border, const Gpool__Dispatch *dispatch, double now);
void glimpses_draft(Border *border, Outgoing *out);

// border_orders.c
void orders_take(Border *border, const Gpool__Dispatch *dispatch);
// Forgets the vehicle's orders up to this number.
void orders_forget(Border *border, size_t vehicle, uint64_t number);
// For a vehicle that has just arrived: those that did not reach it.
void orders_catch_up(Border *border, size_t vehicle);
void orders_stop_orphans(Border *border, double now);
void orders_draft(Border *border, Outgoing *out);

// border_packets.c
void packets_take(Border *border, const Gpool__Dispatch *dispatch, double now);
void packets_clear(Border *border);
void packets_draft(Border *border, Outgoing *out);

#endif
