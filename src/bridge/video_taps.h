// The bridge's side of its video taps. Each is a process of its own, which is started again if it
// ends or hangs, and asks here for the pose and the rules of every frame. Until it closes, nothing
// here waits.
#ifndef GHOSTPOOL_BRIDGE_VIDEO_TAPS_H
#define GHOSTPOOL_BRIDGE_VIDEO_TAPS_H

#include "bridge/rigging.h"
#include "bridge/status.h"
#include "bridge/world_line.h"

#include <stdio.h>

enum { VIDEO_TAP_POLLS = 2 * MOST_VIDEO_TAPS };

typedef struct VideoTaps VideoTaps;

// For the rigging's rig, which may have none. Both must outlive it.
VideoTaps *video_taps_open(const Rigging *rigging, const WorldLine *world, double now);
// Gives each a moment to finish its files, and tells its totals. Accepts NULL.
void video_taps_close(VideoTaps *taps);

// Fills the polls and lowers `*wake_at`.
void video_taps_prepare(const VideoTaps *taps, struct pollfd polls[VIDEO_TAP_POLLS],
                        double *wake_at);

// No trouble with video is the bridge's: the notifier is told, and ranges go on.
void video_taps_service(VideoTaps *taps, const struct pollfd polls[VIDEO_TAP_POLLS], double now);

// Each result shows how the robot's clock runs. Accepts NULL.
void video_taps_take(VideoTaps *taps, const Result *result, double now);

// Whether each has started, or has failed to.
bool video_taps_have_tried(const VideoTaps *taps);

// Adds the rate of frames since the last line, and the share that were fused.
void video_taps_add_status(VideoTaps *taps, double now, char text[STATUS_TEXT_SIZE]);

// As preflight_report.
bool video_taps_report(const VideoTaps *taps, double now, FILE *output);

#endif
