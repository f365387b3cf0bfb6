// The MAVLink messages that carry poses and ranges. Metres and radians; readings are as in
// base/sense.h. A message that is made here lacks only its sender.
#ifndef GHOSTPOOL_PROTOCOLS_MAVLINK_MESSAGES_H
#define GHOSTPOOL_PROTOCOLS_MAVLINK_MESSAGES_H

#include "base/sample.h"
#include "protocols/mavlink.h"

// Of a computer on board that is not an autopilot.
MavlinkMessage mavlink_heartbeat(void);
// Asks a system's autopilot to send a message every `interval` seconds.
MavlinkMessage mavlink_ask_for(uint8_t system, uint32_t id, double interval);

// A STATUSTEXT that a ground station shows and speaks. Only 50 bytes of the text are sent.
MavlinkMessage mavlink_warning(const char *text);

// Whether the message is from the autopilot of `*system`. If that is 0, the first one heard sets
// it.
bool mavlink_from_vehicle(const MavlinkMessage *message, uint8_t *system);
// False unless it is a position or an attitude. The stamp counts from the sender's boot.
bool mavlink_read_pose(const MavlinkMessage *message, PoseReport *report);
// False unless it is a GLOBAL_POSITION_INT, which has the depth even with no position. That gives a
// position whose x and y are 0.
bool mavlink_read_depth(const MavlinkMessage *message, PoseReport *report);
// When a DISTANCE_SENSOR or an OBSTACLE_DISTANCE was measured, in seconds on its sender's clock.
double mavlink_range_stamp(const MavlinkMessage *message);

// What to tell a person whose vehicle sends its attitude but no position.
extern const char MAVLINK_NO_POSITION[];

enum { ORIENTATION_UP = 24, ORIENTATION_DOWN = 25, ORIENTATION_CUSTOM = 100 };
enum { QUALITY_UNKNOWN = 0, QUALITY_INVALID = 1, QUALITY_PERFECT = 100 };

// The code for the way that a sensor faces, if it is within 20 degrees of one; a DVL faces its z.
uint8_t mavlink_orientation(const SensorSpec *sensor);

typedef struct {
    double distance, min, max;
    bool ultrasound;
    uint8_t id, orientation, quality;
} DistanceSensor;

bool distance_sensor_read(const MavlinkMessage *message, DistanceSensor *sensor);

// A quality below `least_quality` is invalid. Some senders give 0, "unknown", for no confidence, so
// `*rates_quality` remembers whether this one has ever given another.
double distance_sensor_reading(const DistanceSensor *sensor, unsigned least_quality,
                               bool *rates_quality);

// The speed that a sensor is taken to reckon with: the `given` one unless that is 0, else the usual
// for ultrasound. Anything else is taken to be right, as if it knew the `water`'s.
double distance_sensor_sound_speed(bool ultrasound, double given, double water);

// A hit is kept within the message's own limits. `quality` is for a hit.
void distance_sensor_write(MavlinkMessage *message, double reading, uint8_t quality);
// Its reading is invalid until it is written.
MavlinkMessage distance_sensor_new(const SensorSpec *sensor, uint8_t id, uint8_t orientation,
                                   double time);

// OBSTACLE_DISTANCE. Sector i lies at `first + i * step`, clockwise.
typedef struct {
    size_t count; // those within one turn
    double first, step, max;
    bool north_aligned, ultrasound;
} Ring;

bool ring_read(const MavlinkMessage *message, Ring *ring);
double ring_reading(const MavlinkMessage *message, size_t sector);
void ring_write(MavlinkMessage *message, size_t sector, double reading);
// Sectors as wide as the sensor's beam, all invalid, relative to the body.
MavlinkMessage ring_new(const SensorSpec *sensor, double time);

#endif
