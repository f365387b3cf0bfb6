// Takes the robot's pose from a link of its own, or holds it fixed, and gives it to the tracker.
// It does no I/O of its own and reads no clock.
#ifndef GHOSTPOOL_BRIDGE_POSE_SOURCE_H
#define GHOSTPOOL_BRIDGE_POSE_SOURCE_H

#include "bridge/wire.h"
#include "protocols/mavlink.h"
#include "scene/rig.h"
#include "synth/tracker.h"

// What it points to must outlive the source.
typedef struct {
    const Rig *rig;
    Frame frame; // of poses in text
    Tracker *tracker;
    Wire wire;
    MavlinkSender *sender;
    bool uses_walls; // so a vehicle with only an attitude and a depth will do
} PoseSourceSetup;

typedef struct PoseSource PoseSource;

// The caller frees it with free().
PoseSource *pose_source_new(const PoseSourceSetup *setup);
Listener pose_source_listener(PoseSource *source);

// Does what is due, and returns when to call again.
double pose_source_tick(PoseSource *source, double now);

// Where ArduSub says that its camera's servo is, from 0 to 1; NaN until it has.
double pose_source_camera_tilt(const PoseSource *source);

// Why there is no pose, and what to do about it.
const char *pose_source_advice(const PoseSource *source);

#endif
