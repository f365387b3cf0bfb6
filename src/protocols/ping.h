// Blue Robotics' Ping protocol, for the Ping1D echosounder and the Ping360 scanning sonar.
// A `frame` here is one that PING_FRAMING has found.
#ifndef GHOSTPOOL_PROTOCOLS_PING_H
#define GHOSTPOOL_PROTOCOLS_PING_H

#include "protocols/bytes.h"
#include "protocols/framer.h"

enum { PING_HEADER = 8, PING_MOST_SAMPLES = 1200, PING_LARGEST_PAYLOAD = 26 + PING_MOST_SAMPLES };

enum {
    PING_ACK = 1,
    PING_NACK = 2,
    PING_DEVICE_INFORMATION = 4,
    PING_PROTOCOL_VERSION = 5,
    PING_GENERAL_REQUEST = 6,
    PING1D_SET_SOUND_SPEED = 1002,
    PING1D_SOUND_SPEED = 1203,
    PING1D_DISTANCE_SIMPLE = 1211,
    PING1D_DISTANCE = 1212,
    PING1D_PROFILE = 1300,
    PING360_DATA = 2300,
    PING360_AUTO_DATA = 2301,
    PING360_TRANSDUCER = 2601,
};

extern const Framing PING_FRAMING;

typedef struct {
    uint16_t id;
    const uint8_t *payload; // in the frame
    size_t size;
} PingMessage;

PingMessage ping_message(const uint8_t *frame);

// The id that a client asks for, by a general request or by an empty message of that id; else 0.
uint16_t ping_requested(PingMessage message);

// Returns the frame's size, which is the payload's and 10.
size_t ping_encode(PingMessage message, uint8_t source, uint8_t *frame);
// Mends the checksum after an edit.
void ping_seal(uint8_t *frame);

// What the three messages with a distance have in common. Metres, as the device reckons them.
typedef struct {
    double distance;
    unsigned confidence; // percent
    // Not in the simple distance:
    double pulse; // seconds
    uint32_t number;
    double scan_start, scan_length;
    size_t count, first; // of a profile's samples, and where they start in the frame
} Ping1dReading;

// False for any other message, and for a request.
bool ping1d_read(const uint8_t *frame, Ping1dReading *reading);
// Leaves the frame to be sealed.
void ping1d_write(uint8_t *frame, double distance, unsigned confidence);

typedef struct {
    unsigned gain, angle; // 0 to 2; gradians, with 200 ahead
    double bearing;       // radians, clockwise from ahead
    double pulse, period; // seconds: of the pulse, and between samples
    size_t count, first;  // of the samples, and where they start in the frame
} Ping360Reading;

// False for any other message, and for a reply with no samples.
bool ping360_read(const uint8_t *frame, Ping360Reading *reading);

#endif
