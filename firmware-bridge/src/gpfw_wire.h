// The messages of the native protocol, for the robot and the bridge alike. docs/firmware.md has
// their layout.
//
// An encoder writes a whole frame into the caller's `wire` and returns its size; any frame fits
// GPFW_MAX_WIRE_BYTES. A decoder takes a frame from gpfw_deframe and returns GPFW_OK, or leaves
// its result untouched and returns GPFW_UNKNOWN_VERSION, GPFW_UNKNOWN_TYPE or GPFW_BAD_LENGTH.
//
// The pose and the ranges stay outside the structs, so that a small robot never copies them.
// Arrays of ranges are indexed by sensor number, and only the sampled entries are read.
#ifndef GPFW_WIRE_H
#define GPFW_WIRE_H

#include "gpfw_frame.h"

#ifdef __cplusplus
extern "C" {
#endif

#define GPFW_MAX_SENSORS 16
#define GPFW_SENSOR_BIT(sensor) ((uint16_t)(1U << (sensor)))

// A range is in millimetres, and is a hit unless it is one of these two. A value above
// GPFW_RANGE_CLEAR, such as a driver's -1, is sent as invalid.
#define GPFW_RANGE_INVALID UINT32_C(0)      // no information
#define GPFW_RANGE_CLEAR UINT32_C(0xFFFFFF) // listened, and heard no echo

// The most bytes on the wire for this many sensors.
#define GPFW_REPORT_BYTES(sensors) GPFW_WIRE_BYTES(25 + 3 * (sensors))
#define GPFW_REPLY_BYTES(sensors) GPFW_WIRE_BYTES(3 + 4 * (sensors))

enum {
    GPFW_TYPE_REPORT = 1,
    GPFW_TYPE_REPLY = 2,
    GPFW_TYPE_DRIVE = 3, // this and the next two are in gpfw_drive.h
    GPFW_TYPE_MOTION = 4,
    GPFW_TYPE_NAVIGATION = 5,
    GPFW_TYPE_FIRST_MODEM = 0x40,
    GPFW_TYPE_LAST_MODEM = 0x4F,
    GPFW_TYPE_REFUSAL = 0xFF
};

// A reply's flags. The other bits are sent as zero and passed on unread.
enum { GPFW_FLAG_CONTACT = 1, GPFW_FLAG_FUSION_OFF = 2, GPFW_FLAG_REAL_WALL = 4 };

typedef enum { GPFW_SOURCE_REAL, GPFW_SOURCE_VIRTUAL, GPFW_SOURCE_STALE } gpfw_source;

typedef enum {
    GPFW_REFUSED_VERSION = 1,
    GPFW_REFUSED_TYPE = 2,
    GPFW_REFUSED_LENGTH = 3,
} gpfw_refusal_reason;

// North-east-down, body forward-right-down.
typedef struct {
    int32_t position_mm[3];
    int32_t rpy[3]; // roll, pitch, yaw in 1e-4 rad; any value, wrapped to half a turn when sent
} gpfw_pose;

typedef struct {
    uint32_t range_mm;
    gpfw_source source;
} gpfw_reading;

// Robot to bridge.
typedef struct {
    uint16_t sequence;
    uint16_t sampled;  // GPFW_SENSOR_BIT of each sensor that has a range here
    uint32_t clock_ms; // the robot's own clock, which may wrap
} gpfw_report;

// Bridge to robot, one for each report.
typedef struct {
    uint16_t sequence; // the report's
    uint16_t sampled;  // the report's, less any sensors that the bridge does not know
    uint8_t flags;
} gpfw_reply;

// Bridge to robot, for an intact frame that it cannot read. Never itself answered.
typedef struct {
    uint16_t sequence; // the refused frame's
    uint8_t version;   // the one that the bridge speaks
    uint8_t reason;    // a gpfw_refusal_reason, or a later version's
} gpfw_refusal;

static inline bool gpfw_is_hit(uint32_t range_mm) {
    return range_mm != GPFW_RANGE_INVALID && range_mm < GPFW_RANGE_CLEAR;
}

// `pose` may be NULL.
size_t gpfw_encode_report(const gpfw_report *report, const gpfw_pose *pose,
                          const uint32_t *ranges_mm, uint8_t *wire);
gpfw_status gpfw_decode_report(const gpfw_frame *frame, gpfw_report *report);
// The pose from a frame that gpfw_decode_report accepted; false if it has none.
bool gpfw_report_pose(const gpfw_frame *frame, gpfw_pose *pose);
// A range from such a frame; invalid for a sensor not sampled.
uint32_t gpfw_report_range(const gpfw_frame *frame, uint8_t sensor);

size_t gpfw_encode_reply(const gpfw_reply *reply, const gpfw_reading *readings, uint8_t *wire);
gpfw_status gpfw_decode_reply(const gpfw_frame *frame, gpfw_reply *reply);
// A reading from a frame that gpfw_decode_reply accepted; invalid and stale for a sensor not
// sampled. A source that this version does not know reads as stale.
gpfw_reading gpfw_reply_reading(const gpfw_frame *frame, uint8_t sensor);

size_t gpfw_encode_refusal(uint16_t sequence, gpfw_refusal_reason reason, uint8_t *wire);
// Reads a refusal of any version.
gpfw_status gpfw_decode_refusal(const gpfw_frame *frame, gpfw_refusal *refusal);

#ifdef __cplusplus
}
#endif

#endif
