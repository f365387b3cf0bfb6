// A DVL for a robot that has none. It speaks its serial protocol on a port or pty, and else JSON.
#ifndef GHOSTPOOL_BRIDGE_TAPS_DVL_PLAYER_H
#define GHOSTPOOL_BRIDGE_TAPS_DVL_PLAYER_H

#include "bridge/taps/dialect.h"
#include "protocols/dvl.h"

#define DVL_FORMAT "\"format\":\"json_v3.1\""

typedef struct {
    double rotation; // degrees from the vehicle's forward axis to the DVL's
    bool acoustic, dark, cycling;
    char range_mode[32];
} DvlSettings;

typedef struct {
    DvlSettings settings;
    int serial_output; // 0 none, 1 with the old lines, 3 without
    int triggered;     // pings still owed
    double next_ping;
    uint64_t reports;
    // Its own frame in the world: where dead reckoning began, and at the last report.
    bool has_origin, has_last;
    Pose origin, last;
    double last_time;
} PlayedDvl;

// Carries out a command and answers it. NULL stands for one with a wrong checksum.
void dvl_obey(Tap *tap, const uint8_t *frame, size_t size);

#endif
