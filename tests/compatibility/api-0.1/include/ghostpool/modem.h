// libghostpool: the command link. Include ghostpool.h, which includes this.
#ifndef GHOSTPOOL_MODEM_H
#define GHOSTPOOL_MODEM_H

#include "../ghostpool.h"

#ifdef __cplusplus
extern "C" {
#endif

// Where a packet goes. NULL in place of one is the defaults.
typedef struct {
    size_t size;         // set by GPOOL_ENVELOPE_DEFAULTS
    const char *to;      // a robot; NULL for all in range
    const char *modem;   // NULL for the first that the addressee can hear
    const char *vehicle; // a virtual one that this client drives; NULL for the robot that it joined
} gpool_envelope;

#define GPOOL_ENVELOPE_DEFAULTS                                                                    \
    { sizeof(gpool_envelope), NULL, NULL, NULL }

// Each waits until the modem has queued the packet, which says nothing of whether it will arrive.
// A size or an address that is wrong is GPOOL_BAD_INPUT, and a full queue is GPOOL_REFUSED.
gpool_status gpool_send(gpool_client *client, const gpool_envelope *envelope, const void *bytes,
                        size_t size, double timeout);
// Asks for a USBL fix of the addressee or, with none, an LBL fix of the sender. It comes as a
// message.
gpool_status gpool_locate(gpool_client *client, const gpool_envelope *envelope, double timeout);

typedef enum { GPOOL_MESSAGE_DATA, GPOOL_MESSAGE_FIX, GPOOL_MESSAGE_NO_FIX } gpool_message_kind;

// Times are on the world's clock. A number that has no meaning is NAN.
typedef struct {
    gpool_message_kind kind;
    double time;
    const char *robot, *modem; // that got it
    const char *peer;          // the sender or, for a fix, whom it is of
    bool broadcast;
    size_t size;
    const uint8_t *bytes;
    double snr;     // decibels
    double closing; // m/s, from the Doppler shift
    // A fix's.
    double position[3], range;
    double measured;   // when the position was true
    const char *cause; // why there is none
} gpool_message;

// The oldest message, or NULL if none comes in time; a time-out of 0 never waits. It lasts until
// the next call of this function. Each comes once and in order, also across breaks in the
// connection. After the first call, gpool_descriptor wakes for messages too.
const gpool_message *gpool_next_message(gpool_client *client, double timeout);

// How many were lost because over 500 were waiting to be read.
uint64_t gpool_messages_overflowed(const gpool_client *client);

// What became of a packet at one robot, as a spectator sees it.
typedef struct {
    const char *kind; // sent, received, lost, refused, fix or no_fix
    double time;
    const char *robot; // to whom it happened
    uint64_t packet;
    const char *sender, *addressee; // the second is "" for all
    const char *cause;              // "" unless something went wrong
    size_t size;
    const uint8_t *bytes;
} gpool_fate;

// Part of a snapshot, as with gpool_snapshot_event.
const gpool_fate *gpool_snapshot_fate(gpool_client *client, size_t index);

#ifdef __cplusplus
}
#endif

#endif
