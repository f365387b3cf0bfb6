#include "protocols/mavlink.h"

enum { START_1 = 0xfe, START_2 = 0xfd, HEADER_1 = 6, HEADER_2 = 10, SIGNED = 1, SIGNATURE = 13 };

// The byte that a message's definition adds to its CRC, or -1 if we do not know it.
static int crc_extra(uint32_t id) {
    switch (id) {
    case MAVLINK_HEARTBEAT:
        return 50;
    case MAVLINK_ATTITUDE:
        return 39;
    case MAVLINK_ATTITUDE_QUATERNION:
        return 246;
    case MAVLINK_LOCAL_POSITION:
        return 185;
    case MAVLINK_GLOBAL_POSITION:
        return 104;
    case MAVLINK_NAMED_VALUE:
        return 170;
    case MAVLINK_STATUS_TEXT:
        return 83;
    case MAVLINK_COMMAND_LONG:
        return 152;
    case MAVLINK_DISTANCE_SENSOR:
        return 85;
    case MAVLINK_OBSTACLE_DISTANCE:
        return 23;
    default:
        return -1;
    }
}

static uint16_t crc_add(uint16_t crc, uint8_t byte) {
    uint8_t mixed = (uint8_t)(byte ^ crc);
    mixed ^= (uint8_t)(mixed << 4);
    return (uint16_t)(crc >> 8 ^ mixed << 8 ^ mixed << 3 ^ mixed >> 4);
}

static size_t header_size(const uint8_t *frame) {
    return frame[0] == START_1 ? HEADER_1 : HEADER_2;
}

static uint32_t id_of(const uint8_t *frame) {
    return frame[0] == START_1 ? frame[5] : get_u32(frame + 6) >> 8;
}

static uint16_t crc_before_extra(const uint8_t *frame) {
    uint16_t crc = 0xffff;
    for (size_t i = 1; i < header_size(frame) + frame[1]; i++)
        crc = crc_add(crc, frame[i]);
    return crc;
}

// An unknown message passes if any extra byte would give its CRC. That turns down 255 of 256 false
// headers, each of which would otherwise carry the frames behind it past us unread.
static bool crc_fits(const uint8_t *frame) {
    uint16_t crc = crc_before_extra(frame), sent = get_u16(frame + header_size(frame) + frame[1]);
    int extra = crc_extra(id_of(frame));
    if (extra >= 0)
        return crc_add(crc, (uint8_t)extra) == sent;
    for (extra = 0; extra < 256; extra++)
        if (crc_add(crc, (uint8_t)extra) == sent)
            return true;
    return false;
}

size_t mavlink_frame_size(const uint8_t *bytes) {
    if (bytes[0] == START_1)
        return HEADER_1 + bytes[1] + 2u;
    if (bytes[0] != START_2 || bytes[2] > SIGNED)
        return 0;
    return HEADER_2 + bytes[1] + 2u + (bytes[2] ? SIGNATURE : 0);
}

static Scan scan(const uint8_t *bytes, size_t size) {
    size_t whole =
        mavlink_frame_size((uint8_t[]){bytes[0], size > 1 ? bytes[1] : 0, size > 2 ? bytes[2] : 0});
    if (size < whole)
        return (Scan){SCAN_PARTIAL, whole};
    return (Scan){whole > 0 && crc_fits(bytes) ? SCAN_FRAME : SCAN_OTHER, whole};
}

const Framing MAVLINK_FRAMING = {scan, 115200};

void mavlink_decode(const uint8_t *frame, MavlinkMessage *message) {
    bool old = frame[0] == START_1;
    const uint8_t *sender = frame + (old ? 2 : 4);
    *message = (MavlinkMessage){.version_1 = old,
                                .is_signed = !old && frame[2],
                                .compatible_flags = old ? 0 : frame[3],
                                .sequence = sender[0],
                                .system = sender[1],
                                .component = sender[2],
                                .id = id_of(frame),
                                .size = frame[1]};
    memcpy(message->payload, frame + header_size(frame), message->size);
}

size_t mavlink_encode(const MavlinkMessage *message, uint8_t frame[MAVLINK_LARGEST_FRAME]) {
    size_t size = message->version_1 ? message->size : sizeof message->payload;
    while (size > message->size && size > 1 && message->payload[size - 1] == 0)
        size--;
    uint8_t *at = frame;
    *at++ = message->version_1 ? START_1 : START_2;
    *at++ = (uint8_t)size;
    if (!message->version_1) {
        *at++ = 0;
        *at++ = message->compatible_flags;
    }
    *at++ = message->sequence;
    *at++ = message->system;
    *at++ = message->component;
    put_u32(at, message->id); // the payload overwrites what is too much
    at = frame + header_size(frame);
    memcpy(at, message->payload, size);
    put_u16(at + size, crc_add(crc_before_extra(frame), (uint8_t)crc_extra(message->id)));
    return header_size(frame) + size + 2;
}

size_t mavlink_encode_own(MavlinkSender *sender, MavlinkMessage *message,
                          uint8_t frame[MAVLINK_LARGEST_FRAME]) {
    message->system = sender->system;
    message->component = MAVLINK_OWN_COMPONENT;
    message->sequence = sender->sequence++;
    return mavlink_encode(message, frame);
}
