// Watches a MAVLink link for others who send a DISTANCE_SENSOR that faces the way of one of ours.
// An autopilot tells sensors apart by orientation alone, so the two would overwrite each other.
#ifndef GHOSTPOOL_BRIDGE_TAPS_RIVALS_H
#define GHOSTPOOL_BRIDGE_TAPS_RIVALS_H

#include "bridge/frame_reader.h"

// The sensor that we send for each orientation, or NULL. It is made NULL once the person is warned.
typedef struct {
    const char *sensors[256];
} Orientations;

typedef struct {
    Orientations *ours;
    Notifier notifier;
    FrameReader reader; // the caller gives it the link's bytes, and expires it
} RivalWatch;

void rival_watch_start(RivalWatch *watch, Orientations *ours, Notifier notifier,
                       double seconds_per_byte);

#endif
