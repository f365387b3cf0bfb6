// The robot's side of the native protocol: report what the sensors measured, feed in the bytes
// that come back, and steer by gpfw_robot_reading. Nothing here waits or does I/O.
//
// The caller owns the link and all storage. `now_ms` is any millisecond clock, and may wrap.
// Make all calls from one context: an interrupt handler should only queue bytes.
#ifndef GPFW_ROBOT_H
#define GPFW_ROBOT_H

#include "gpfw_wire.h"

#ifdef __cplusplus
extern "C" {
#endif

#define GPFW_DEFAULT_TIMEOUT_MS 500 // at 9600 baud, sixteen ranges take 170 ms there and back
#define GPFW_DEFAULT_HOLD_MS 3000
#define GPFW_HIT_MEMORY_MS 2000
#define GPFW_MAX_IN_FLIGHT 16 // one more report, and the oldest expires early

typedef enum {
    // Whatever the bridge says, never farther than the sensor's newest real hit; nor, while the
    // sensor is invalid, than a real hit younger than GPFW_HIT_MEMORY_MS, and never clear.
    GPFW_MODE_MIN,
    // The bridge's reading as it is, even beyond a real wall: for `open` and `virtual` fusion.
    GPFW_MODE_TRUST_BRIDGE,
} gpfw_mode;

// Storage for one sensor. Its fields are private.
typedef struct {
    uint32_t last_hit_mm;
    uint32_t fused_mm;
    uint16_t last_hit_left_ms;
    uint16_t fused_left_ms;
    uint8_t real_kind;
    uint8_t fused_source;
} gpfw_sensor;

// A report that may still be answered. Its fields are private.
typedef struct {
    uint16_t left_ms;
    uint16_t awaited; // its sensors, less those that a newer reply has covered
} gpfw_flight;

typedef struct {
    // Settings, which may be changed after gpfw_robot_init.
    gpfw_mode mode;
    uint16_t timeout_ms; // how long a reply may take
    uint16_t hold_ms;    // how long a reply lasts; make it longer than the time between samples

    // For diagnosis. The counts wrap.
    uint16_t bad_frames;      // noise, damage, or not a reply in this version
    uint16_t late_replies;    // their report had expired, or was answered already
    uint16_t expired_reports; // not answered in time
    uint8_t refusal;          // the bridge's gpfw_refusal_reason; 0 again after a reply

    // Private.
    uint8_t sensor_count;
    uint8_t unanswered; // reports sent after the newest answered one
    uint8_t flags;
    uint16_t flags_left_ms;
    uint16_t sequence; // of the newest report
    bool clock_is_set;
    uint32_t now_ms;
    gpfw_sensor *sensors;
    gpfw_flight flights[GPFW_MAX_IN_FLIGHT];
    gpfw_deframer deframer;
} gpfw_robot;

// `sensors` must last as long as the robot. They are numbered as the scene lists its range
// sensors; any beyond GPFW_MAX_SENSORS are ignored. Each starts invalid and stale.
void gpfw_robot_init(gpfw_robot *robot, gpfw_sensor *sensors, uint8_t sensor_count);

// Takes a pose (or NULL) and the real ranges of the sensors in the mask `sampled`. `ranges_mm` is
// indexed by sensor, and may be NULL if the mask is 0. For a sensor that the robot does not have,
// give GPFW_RANGE_INVALID.
//
// Writes at most GPFW_REPORT_BYTES(sensor_count) bytes to `wire`, and returns how many to send.
// If the link is busy, still call this and drop the bytes: it is how real hits become known here.
size_t gpfw_robot_report(gpfw_robot *robot, uint32_t now_ms, const gpfw_pose *pose,
                         uint16_t sampled, const uint32_t *ranges_mm, uint8_t *wire);

// Takes bytes from the link, in pieces of any size.
void gpfw_robot_receive(gpfw_robot *robot, uint32_t now_ms, const uint8_t *bytes, size_t size);

// The same for one byte, if the link also carries the frames of gpfw_drive.h or of a modem. True
// if the byte ends one of those, which is then in `frame` until the next byte.
bool gpfw_robot_take(gpfw_robot *robot, uint32_t now_ms, uint8_t byte, gpfw_frame *frame);

// The range to steer by. The previous virtual reading holds while a reply is in flight. With no
// reply in time, it is the newest real reading, marked stale. An unknown sensor is invalid.
gpfw_reading gpfw_robot_reading(gpfw_robot *robot, uint32_t now_ms, uint8_t sensor);

// The GPFW_FLAG_ bits of the newest reply; none once replies have stopped.
uint8_t gpfw_robot_flags(gpfw_robot *robot, uint32_t now_ms);
// Whether those flags say that the ghost touches something.
bool gpfw_robot_contact(gpfw_robot *robot, uint32_t now_ms);

// Whether the newest report was answered in time.
bool gpfw_robot_answered(const gpfw_robot *robot);
// Whether it still may be. For lockstep, receive while this is true.
bool gpfw_robot_waiting(gpfw_robot *robot, uint32_t now_ms);

#ifdef __cplusplus
}
#endif

#endif
