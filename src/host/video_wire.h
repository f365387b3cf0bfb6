// What a bridge and its video tap say to each other: whole structs, on a socket that keeps them
// apart. Both are one build, on one machine, with one clock.
#ifndef GHOSTPOOL_HOST_VIDEO_WIRE_H
#define GHOSTPOOL_HOST_VIDEO_WIRE_H

#include "net/identity.h"
#include "scene/rig_video.h"
#include "synth/synthesizer.h"

#define VIDEO_PROGRAM "ghostpool-video"

// The bridge's first message.
typedef struct {
    VideoSpec spec;
    Identity identity;
    char world[2 * SHORT_NAME_SIZE], robot[NAME_SIZE];
    bool has_pool;
} VideoSetup;

// What became of frames. Those that went on unfused are counted by StaleCause, or as fusion off.
typedef enum {
    VIDEO_FUSED = STALE_NOT,
    VIDEO_FUSION_OFF = STALE_CAUSES,
    VIDEO_REFUSED,
    VIDEO_DROPPED, // for a newer one
    VIDEO_BROKEN,
    VIDEO_LABELLED,
    VIDEO_LABEL_DROPPED,
    VIDEO_COUNTS,
} VideoCount;

// For each frame, and a few times a second between them. The first says that the tap is ready.
typedef struct {
    uint64_t number;
    double arrived;                // when the frame did, by clock_now
    uint64_t counts[VIDEO_COUNTS]; // since the last question
    uint32_t width, height;        // of the newest frame
} VideoQuestion;

typedef struct {
    uint64_t number;
    double time;         // of the frame, on the robot's clock
    Placement placement; // at its exposure
    double tilt;         // as in Shot
    bool fusion_off;
} VideoAnswer;

#endif
