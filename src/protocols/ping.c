#include "protocols/ping.h"

#include "base/maths.h"

static uint16_t checksum(const uint8_t *bytes, size_t size) {
    uint32_t sum = 0;
    for (size_t i = 0; i < size; i++)
        sum += bytes[i];
    return (uint16_t)sum;
}

static Scan scan(const uint8_t *bytes, size_t size) {
    size_t payload = size >= 4 ? get_u16(bytes + 2) : 0, body = PING_HEADER + payload;
    if (bytes[0] != 'B' || (size > 1 && bytes[1] != 'R') || payload > PING_LARGEST_PAYLOAD)
        return (Scan){SCAN_OTHER, 0};
    if (size < body + 2)
        return (Scan){SCAN_PARTIAL, body + 2};
    return (Scan){checksum(bytes, body) == get_u16(bytes + body) ? SCAN_FRAME : SCAN_OTHER,
                  body + 2};
}

const Framing PING_FRAMING = {scan, 115200};

PingMessage ping_message(const uint8_t *frame) {
    return (PingMessage){get_u16(frame + 4), frame + PING_HEADER, get_u16(frame + 2)};
}

uint16_t ping_requested(PingMessage message) {
    if (message.id == PING_GENERAL_REQUEST && message.size >= 2)
        return get_u16(message.payload);
    return message.size == 0 ? message.id : 0;
}

void ping_seal(uint8_t *frame) {
    size_t body = PING_HEADER + get_u16(frame + 2);
    put_u16(frame + body, checksum(frame, body));
}

size_t ping_encode(PingMessage message, uint8_t source, uint8_t *frame) {
    frame[0] = 'B';
    frame[1] = 'R';
    put_u16(frame + 2, (uint32_t)message.size);
    put_u16(frame + 4, message.id);
    frame[6] = source;
    frame[7] = 0;
    if (message.size > 0)
        memcpy(frame + PING_HEADER, message.payload, message.size);
    ping_seal(frame);
    return PING_HEADER + message.size + 2;
}

bool ping1d_read(const uint8_t *frame, Ping1dReading *reading) {
    PingMessage message = ping_message(frame);
    const uint8_t *at = message.payload;
    if (message.id == PING1D_DISTANCE_SIMPLE && message.size == 5) {
        *reading = (Ping1dReading){.distance = get_u32(at) / 1e3, .confidence = at[4]};
        return true;
    }
    bool profile =
        message.id == PING1D_PROFILE && message.size >= 26 && get_u16(at + 24) <= message.size - 26;
    if (!profile && (message.id != PING1D_DISTANCE || message.size != 24))
        return false;
    *reading = (Ping1dReading){.distance = get_u32(at) / 1e3,
                               .confidence = get_u16(at + 4),
                               .pulse = get_u16(at + 6) / 1e6,
                               .number = get_u32(at + 8),
                               .scan_start = get_u32(at + 12) / 1e3,
                               .scan_length = get_u32(at + 16) / 1e3,
                               .count = profile ? get_u16(at + 24) : 0,
                               .first = PING_HEADER + 26};
    return true;
}

void ping1d_write(uint8_t *frame, double distance, unsigned confidence) {
    put_u32(frame + PING_HEADER, (uint32_t)clamp(round(distance * 1e3), 1, UINT32_MAX));
    if (ping_message(frame).id == PING1D_DISTANCE_SIMPLE)
        frame[PING_HEADER + 4] = (uint8_t)confidence;
    else
        put_u16(frame + PING_HEADER + 4, confidence);
}

bool ping360_read(const uint8_t *frame, Ping360Reading *reading) {
    PingMessage message = ping_message(frame);
    const uint8_t *at = message.payload;
    size_t head = message.id == PING360_DATA ? 14 : 20;
    if ((message.id != PING360_DATA && message.id != PING360_AUTO_DATA) || message.size <= head)
        return false;
    unsigned angle = get_u16(at + 2);
    *reading = (Ping360Reading){.gain = at[1],
                                .angle = angle,
                                .bearing = angle_wrap((angle - 200.0) * 0.9 * DEGREE),
                                .pulse = get_u16(at + 4) / 1e6,
                                .period = get_u16(at + 6) * 25e-9,
                                .count = get_u16(at + head - 2),
                                .first = PING_HEADER + head};
    return reading->count > 0 && reading->count <= message.size - head && reading->period > 0;
}
