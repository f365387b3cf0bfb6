// MAVLink 1 and 2: frames. A `frame` here is one that MAVLINK_FRAMING
// has found.
#ifndef GHOSTPOOL_PROTOCOLS_MAVLINK_H
#define GHOSTPOOL_PROTOCOLS_MAVLINK_H

#include "protocols/bytes.h"
#include "protocols/framer.h"

enum { MAVLINK_LARGEST_FRAME = 280 };

enum {
    MAVLINK_HEARTBEAT = 0,
    MAVLINK_ATTITUDE = 30,
    MAVLINK_ATTITUDE_QUATERNION = 31,
    MAVLINK_LOCAL_POSITION = 32,
    MAVLINK_GLOBAL_POSITION = 33,
    MAVLINK_COMMAND_LONG = 76,
    MAVLINK_DISTANCE_SENSOR = 132,
    MAVLINK_NAMED_VALUE = 251,
    MAVLINK_STATUS_TEXT = 253,
    MAVLINK_OBSTACLE_DISTANCE = 330,
};

// Components. Ours is the one meant for obstacle avoidance. It is never a ground station's, whose
// messages would keep the autopilot's failsafe from acting.
enum { MAVLINK_AUTOPILOT = 1, MAVLINK_OWN_COMPONENT = 196 };

extern const Framing MAVLINK_FRAMING;

typedef struct {
    bool version_1, is_signed;
    uint8_t compatible_flags, sequence, system, component;
    uint32_t id;
    size_t size;
    uint8_t payload[255]; // zeros follow what was sent
} MavlinkMessage;

// The size that the frame at these three bytes claims, or 0 if they start none.
size_t mavlink_frame_size(const uint8_t *bytes);

void mavlink_decode(const uint8_t *frame, MavlinkMessage *message);

// The id must be one of those above. The payload is `size` bytes, and in version 2 any more that
// are not zero. The frame is not signed. Returns its size.
size_t mavlink_encode(const MavlinkMessage *message, uint8_t frame[MAVLINK_LARGEST_FRAME]);

// Numbers our own messages on one link.
typedef struct {
    uint8_t system, sequence;
} MavlinkSender;

size_t mavlink_encode_own(MavlinkSender *sender, MavlinkMessage *message,
                          uint8_t frame[MAVLINK_LARGEST_FRAME]);

#endif
