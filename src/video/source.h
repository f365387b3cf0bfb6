// Frames from the camera, decoded. It holds only the newest, and opens the camera again if it
// fails.
#ifndef GHOSTPOOL_VIDEO_SOURCE_H
#define GHOSTPOOL_VIDEO_SOURCE_H

#include "host/video_wire.h"
#include "video/pipeline.h"

typedef struct VideoSource VideoSource;

// The spec must outlive it. A file waits for source_play.
VideoSource *source_open(const VideoSpec *spec, Notifier notifier, double now, Error *error);
void source_close(VideoSource *source); // accepts NULL
void source_play(VideoSource *source);

// Readable when there is a frame to take.
int source_descriptor(const VideoSource *source);

// The caller owns both. The buffer may be written.
typedef struct {
    GstBuffer *buffer;
    GstCaps *caps;
    double arrived; // when its first byte did, by clock_now
} Footage;

bool source_take(VideoSource *source, double now, Footage *footage);

// Call it a few times a second. It tells of trouble, and adds to the counts of frames that were
// dropped or broken.
void source_tend(VideoSource *source, double now, uint64_t counts[VIDEO_COUNTS]);

#endif
