// One picture from a robot's camera, in its owner's memory. Fusion changes it in place.
#ifndef GHOSTPOOL_SYNTH_VIDEO_FRAME_H
#define GHOSTPOOL_SYNTH_VIDEO_FRAME_H

#include "base/error.h"
#include "base/picture.h"
#include "base/sight.h"

// These have the library's numbers. A fourth byte is left as it is.
typedef enum { LAYOUT_RGB, LAYOUT_BGR, LAYOUT_RGBA, LAYOUT_BGRA, LAYOUT_GREY, LAYOUTS } PixelLayout;

typedef struct {
    size_t width, height;
    size_t stride; // bytes from one row of `pixels` to the next; the other arrays have no padding
    PixelLayout layout;
    uint8_t *pixels;
    // At most one. Millimetres are 0 for none. Metres are as a range sensor's: INFINITY is clear,
    // -INFINITY too close, and NaN, 0 or less none.
    uint16_t *millimetres;
    float *metres;
    bool has_depth; // that array holds the real camera's; if not, it is only written
    // Only written, and either may be NULL.
    uint8_t *sources; // 1 where the pixel is virtual, else 0
    uint32_t *ids;    // of the virtual thing that is seen there, or 0
    bool recalls;     // it has no depth, but a frame just before had; see depth_memory_note
} VideoFrame;

static inline size_t layout_size(PixelLayout layout) {
    return layout == LAYOUT_GREY ? 1 : layout >= LAYOUT_RGBA ? 4 : 3;
}

// Where in a pixel its red, green or blue is.
static inline size_t layout_place(PixelLayout layout, size_t channel) {
    return layout == LAYOUT_GREY                           ? 0
           : layout == LAYOUT_BGR || layout == LAYOUT_BGRA ? 2 - channel
                                                           : channel;
}

// Fails with ERROR_INPUT, saying what is wrong with it.
bool video_frame_check(const VideoFrame *frame, Error *error);

void video_frame_blacken(const VideoFrame *frame);

// The colour of its water, which is most of any underwater picture: each channel's median.
void video_frame_water(const VideoFrame *frame, uint8_t colour[3]);

// An RGB picture that fits in one request.
enum { THUMBNAIL_PIXELS = 20000 };
typedef struct {
    size_t width, height;
    uint8_t pixels[THUMBNAIL_PIXELS][3];
} Thumbnail;

void thumbnail_of_frame(const VideoFrame *frame, Thumbnail *thumbnail);
// On its open water, or on black if it has none.
void thumbnail_of_ghost(const GhostPicture *ghost, Thumbnail *thumbnail);

#endif
