// Writes some of the fused frames into a training set, on a thread of its own.
#ifndef GHOSTPOOL_VIDEO_LABELLER_H
#define GHOSTPOOL_VIDEO_LABELLER_H

#include "client/camera_line.h"
#include "host/video_wire.h"

typedef struct Labeller Labeller;

// The spec, and the counts that it adds to, must outlive it. Fails with ERROR_INPUT.
Labeller *labeller_open(const VideoSpec *spec, Notifier notifier, uint64_t counts[VIDEO_COUNTS],
                        Error *error);
// Writes what is waiting. Accepts NULL, as does the next.
void labeller_close(Labeller *labeller);

// Call it a few times a second, and before each frame: whether that should be labelled.
bool labeller_wants(Labeller *labeller, double now);

// For the frame that the line has just fused, which is LAYOUT_RGBA and has ids. It copies them.
void labeller_add(Labeller *labeller, const CameraLine *line, double now);

#endif
