// Encodes frames and sends them on, and keeps them in a file. Nothing here waits until it closes.
#ifndef GHOSTPOOL_VIDEO_SINK_H
#define GHOSTPOOL_VIDEO_SINK_H

#include "video/source.h"

typedef struct VideoSink VideoSink;

// The spec must outlive it.
VideoSink *sink_open(const VideoSpec *spec, Notifier notifier, Error *error);
void sink_close(VideoSink *sink); // accepts NULL

// Takes over the footage. False if an older frame, which the encoder had not begun, was dropped.
bool sink_send(VideoSink *sink, Footage footage);

// Call it a few times a second. A file that cannot be written is given up, and the video goes on.
// Fails with ERROR_LINK if it cannot.
bool sink_tend(VideoSink *sink, Error *error);

#endif
