// The robot's modem in the virtual world, over the same link as its readings. It is optional, and
// needs nothing of gpfw_robot.h. Nothing here waits or does I/O; make all calls from one context.
//
// Each frame is repeated until the other end answers it, so a noisy cable loses nothing and doubles
// nothing. An address is a robot's number: `ghostpool check SCENE` lists them.
#ifndef GPFW_MODEM_H
#define GPFW_MODEM_H

#include "gpfw_wire.h"

#ifdef __cplusplus
extern "C" {
#endif

#define GPFW_EVERYONE 0
#define GPFW_MODEM_MAX_BYTES 64
#define GPFW_MODEM_HEAD_BYTES 3 // of a body: a kind or a purpose, and an address
#define GPFW_MODEM_WIRE_BYTES GPFW_WIRE_BYTES(GPFW_MODEM_HEAD_BYTES + GPFW_MODEM_MAX_BYTES)
#define GPFW_MODEM_REPEAT_MS 250
#define GPFW_MODEM_TRIES 16

enum {
    GPFW_TYPE_POST = GPFW_TYPE_FIRST_MODEM,
    GPFW_TYPE_VERDICT,
    GPFW_TYPE_MESSAGE,
    GPFW_TYPE_TAKEN,
};

enum { GPFW_PURPOSE_DATA, GPFW_PURPOSE_USBL, GPFW_PURPOSE_LBL };

typedef enum {
    GPFW_POST_QUEUED, // the modem has it, which says nothing of whether it will arrive
    GPFW_POST_UNKNOWN_ADDRESS,
    GPFW_POST_REFUSED, // too large or empty, or no modem can do it; the bridge's console says which
    GPFW_POST_QUEUE_FULL,
    GPFW_POST_NO_WORLD,
    GPFW_POST_NO_ANSWER, // it may or may not have been queued
    GPFW_POST_PENDING,
    GPFW_POST_BUSY, // the last one is still pending
} gpfw_verdict;

typedef enum {
    GPFW_MESSAGE_DATA,
    GPFW_MESSAGE_PART, // data that goes on in the next message
    GPFW_MESSAGE_FIX,
    GPFW_MESSAGE_NO_FIX,
} gpfw_message_kind;

typedef struct {
    uint16_t peer; // the sender or, for a fix, whom it is of; 0 for this robot
    uint8_t kind;
    uint8_t size;
    uint8_t bytes[GPFW_MODEM_MAX_BYTES];
} gpfw_message;

#define GPFW_NOT_KNOWN INT32_MIN

typedef struct {
    int32_t position_mm[3]; // north, east, down; or GPFW_NOT_KNOWN, as the range may be
    int32_t range_mm;
    int32_t age_ms; // of the position, when the fix was made
} gpfw_fix;

// Its fields are private.
typedef struct {
    uint32_t posted_ms, told_ms;
    uint16_t sequence, taken;
    uint8_t verdict, tries;
    bool holds_message, owes_word;
    gpfw_message out, in;
    gpfw_deframer deframer;
} gpfw_modem;

void gpfw_modem_init(gpfw_modem *modem);

// Each gives GPFW_POST_PENDING, or refuses at once. The bytes are copied.
gpfw_verdict gpfw_modem_send(gpfw_modem *modem, uint16_t to, const uint8_t *bytes, size_t size);
// Asks for a fix of a robot or, for GPFW_EVERYONE, of this one from its beacons.
gpfw_verdict gpfw_modem_locate(gpfw_modem *modem, uint16_t robot);

// On the last that was pending.
gpfw_verdict gpfw_modem_verdict(const gpfw_modem *modem);

// Call it often. Writes at most GPFW_MODEM_WIRE_BYTES, and returns how many to send; mostly 0.
size_t gpfw_modem_poll(gpfw_modem *modem, uint32_t now_ms, uint8_t *wire);

// Takes the same bytes as gpfw_robot_receive.
void gpfw_modem_receive(gpfw_modem *modem, const uint8_t *bytes, size_t size);

// The oldest message, or NULL. It stays, and the bridge keeps those after it, until
// gpfw_modem_next.
const gpfw_message *gpfw_modem_message(const gpfw_modem *modem);
void gpfw_modem_next(gpfw_modem *modem);

// False unless the message is a fix.
bool gpfw_message_fix(const gpfw_message *message, gpfw_fix *fix);

// Both ends' codec for posts and messages, whose bodies are alike. See gpfw_wire.h.
size_t gpfw_encode_message(uint8_t type, uint16_t sequence, const gpfw_message *message,
                           uint8_t *wire);
gpfw_status gpfw_decode_message(const gpfw_frame *frame, gpfw_message *message);

#ifdef __cplusplus
}
#endif

#endif
