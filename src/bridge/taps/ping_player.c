#include "bridge/taps/ping_player.h"

#include <stdio.h>

// A device's type is also the source id that it sends.
static uint8_t device_type(const Tap *tap) {
    return tap->setup.spec->protocol == TAP_PING360 ? 2 : 1;
}

void ping_play(Tap *tap, uint16_t id, const uint8_t *payload, size_t size) {
    uint8_t frame[PING_HEADER + PING_LARGEST_PAYLOAD + 2];
    tap_play(tap, frame, ping_encode((PingMessage){id, payload, size}, device_type(tap), frame));
}

void ping_play_nack(Tap *tap, uint16_t id, const char *why) {
    char payload[80];
    put_u16((uint8_t *)payload, id);
    snprintf(payload + 2, sizeof payload - 2, "%s", why);
    ping_play(tap, PING_NACK, (uint8_t *)payload, 2 + strlen(payload + 2));
}

bool ping_play_handshake(Tap *tap, uint16_t wanted, const uint8_t firmware[3]) {
    if (wanted == PING_PROTOCOL_VERSION)
        ping_play(tap, wanted, (uint8_t[]){1, 0, 0, 0}, 4);
    else if (wanted == PING_DEVICE_INFORMATION)
        ping_play(tap, wanted,
                  (uint8_t[]){device_type(tap), 1, firmware[0], firmware[1], firmware[2], 0}, 6);
    return wanted == PING_PROTOCOL_VERSION || wanted == PING_DEVICE_INFORMATION;
}

void ping_fill_silence(uint8_t *levels, size_t count, double start, double spacing) {
    const double noise = 8, ringing = 0.04, fading = 0.05; // as a Ping360 was recorded in a tank
    for (size_t i = 0; i < count; i++) {
        double past = greater(0, start + (double)i * spacing - ringing);
        levels[i] = (uint8_t)(noise + (past < 1 ? (255 - noise) * exp(-past / fading) : 0));
    }
}
