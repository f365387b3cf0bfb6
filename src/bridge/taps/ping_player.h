// What the played Ping1D and Ping360 have in common.
#ifndef GHOSTPOOL_BRIDGE_TAPS_PING_PLAYER_H
#define GHOSTPOOL_BRIDGE_TAPS_PING_PLAYER_H

#include "bridge/taps/dialect.h"

void ping_play(Tap *tap, uint16_t id, const uint8_t *payload, size_t size);
void ping_play_nack(Tap *tap, uint16_t id, const char *why);

// Answers a request for the protocol's version or the device's information, and is false for any
// other. `firmware` is the major, minor and patch numbers.
bool ping_play_handshake(Tap *tap, uint16_t wanted, const uint8_t firmware[3]);

// Empty water: the transmitter's ring-down, then noise. `start` and `spacing` are in metres.
void ping_fill_silence(uint8_t *levels, size_t count, double start, double spacing);

#endif
