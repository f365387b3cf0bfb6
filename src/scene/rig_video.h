// A rig's video taps. docs/cameras.md has the keys.
#ifndef GHOSTPOOL_SCENE_RIG_VIDEO_H
#define GHOSTPOOL_SCENE_RIG_VIDEO_H

#include "scene/scene.h"

enum { MOST_VIDEO_TAPS = 4, VIDEO_TEXT_SIZE = 1024 };

typedef enum { VIDEO_NONE, VIDEO_UDP, VIDEO_V4L2, VIDEO_FILE, VIDEO_GSTREAMER } VideoKind;

typedef struct {
    VideoKind kind;
    char text[VIDEO_TEXT_SIZE]; // a UDP link as written; else a path, or a piece of a pipeline
} VideoEnd;

// Plain values. A path that is not given is "".
typedef struct {
    char camera[NAME_SIZE];
    double latency, rate; // the camera's
    size_t width, height;
    VideoEnd device, client; // with no device, the bridge plays the camera
    char record[VIDEO_TEXT_SIZE], labels[VIDEO_TEXT_SIZE];
    double label_rate;    // pictures a second
    double deadline;      // seconds; 0 if not given
    int bitrate;          // kbit/s
    bool follows_tilt;    // the autopilot says where the camera's servo is
    double tilt_range[2]; // radians, at the two ends of its travel
} VideoSpec;

typedef struct {
    size_t count;
    VideoSpec items[MOST_VIDEO_TAPS];
} VideoSpecs;

// If this entry of `taps` is a video tap, adds it and is true. `check` judges a link's spelling.
bool read_video_tap(Yaml *yaml, const YamlNode *map, const Scene *scene, const char *robot,
                    bool (*check)(const char *link, Error *error), VideoSpecs *specs);

#endif
