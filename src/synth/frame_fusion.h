// The fusion table, for each pixel of a frame. docs/cameras.md tells how it applies.
#ifndef GHOSTPOOL_SYNTH_FRAME_FUSION_H
#define GHOSTPOOL_SYNTH_FRAME_FUSION_H

#include "synth/video_frame.h"

// Each pixel's last real hit, which limits what it may be shown while it is blind. A zeroed one is
// empty. Times are the robot's.
typedef struct {
    size_t width, height;
    double epoch, time;  // of the first frame, and of the newest
    double measured;     // since the epoch, the newest that had depth
    double stepped_back; // how far the last frame's time lay before that of the one before it
    struct PixelHit {
        float depth, time; // since the epoch
    } * hits;
} DepthMemory;

// For every frame, before it is fused; it sets `recalls`. False if memory ran out.
bool depth_memory_note(DepthMemory *memory, VideoFrame *frame, double time);
void depth_memory_clear(DepthMemory *memory);

typedef struct {
    FusionMode mode;
    bool has_pool;
    double guard;              // as widened for this frame
    double doubt;              // the standard deviation of the position
    const DepthMemory *memory; // may be NULL
} FrameRules;

// A virtual thing as the fused frame shows it, in whole pixels with both ends included.
typedef struct {
    size_t pixels; // 0 if real things hide all of it
    size_t left, top, right, bottom;
} Box;

// What to ask the ghost for, apart from its pose, pan, tilt and `rescale`.
Shot frame_shot(const VideoFrame *frame, FusionMode mode, bool wants_things);

// Whether the picture has all that the shot asked for.
bool ghost_picture_answers(const GhostPicture *ghost, const Shot *shot);

// Writes what a frame's outputs are when nothing in it is virtual.
void frame_leave_real(const VideoFrame *frame);

// `ghost` answers the frame's shot. Returns how many pixels are virtual. `boxes` is NULL, or gets
// one for each of the ghost's things.
size_t frame_fuse(const VideoFrame *frame, const GhostPicture *ghost, const FrameRules *rules,
                  Box *boxes);

#endif
