// libghostpool's cameras. Include ghostpool.h.
//
// A frame is placed by the poses that you give to gpool_fuse or gpool_submit, at its own time less
// the camera's latency. It is fused in the mode, and with the guard, that you joined with.
#ifndef GHOSTPOOL_CAMERA_H
#define GHOSTPOOL_CAMERA_H

#include "../ghostpool.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct gpool_camera gpool_camera;

#define GPOOL_CAMERA_DEADLINE 0.1

// After gpool_join. `name` is NULL for the robot's first camera, and `deadline` is how long a frame
// may wait for the world. The camera lasts until the client is closed.
gpool_status gpool_camera_open(gpool_client *client, const char *name, double deadline,
                               double timeout, gpool_camera **camera);

// A virtual vehicle's camera, which needs no gpool_join. Each frame is filled with what it sees
// now.
gpool_status gpool_camera_open_vehicle(gpool_client *client, const char *vehicle, const char *name,
                                       double deadline, double timeout, gpool_camera **camera);

// As the scene has it.
typedef struct {
    const char *name;
    size_t width, height;
    double fx, fy, cx, cy;  // as OpenCV has them
    uint64_t frames, stale; // so far
} gpool_camera_info;

const gpool_camera_info *gpool_camera_describe(const gpool_camera *camera);

// A fourth byte is left as it is.
typedef enum {
    GPOOL_PIXEL_RGB,
    GPOOL_PIXEL_BGR,
    GPOOL_PIXEL_RGBA,
    GPOOL_PIXEL_BGRA,
    GPOOL_PIXEL_GREY
} gpool_pixel_format;

// One picture, in your memory. It is fused in place, and pixels that stay real are not touched.
typedef struct {
    size_t size; // set by GPOOL_FRAME_DEFAULTS
    double time; // on the clock of your poses
    size_t width, height;
    gpool_pixel_format format;
    uint8_t *pixels;
    size_t stride; // bytes from one row to the next, or 0 if there is no padding

    // The rest may be NULL, and have no padding. Depth is along the optical axis: give one of the
    // two. Millimetres are 0 for none; metres are as a range is, so INFINITY is clear and NAN none.
    uint16_t *depth_millimetres;
    float *depth_metres;
    bool has_real_depth; // it holds what the real camera measured; if not, it is only written
    uint8_t *sources;    // gets GPOOL_SOURCE_REAL or GPOOL_SOURCE_VIRTUAL for each pixel
    uint32_t *ids;       // gets the id of the virtual thing at each pixel, or 0

    bool no_real_camera; // you get the ghost's picture alone, pool included
    bool rescale;        // a size that is not the scene's is the same view; else it is an error
    bool wants_things;   // as with `ids`, the result lists what is seen
    bool is_aimed;       // these two replace the scene's
    double pan, tilt;    // to the right, and up
} gpool_frame;

// clang-format off
#define GPOOL_FRAME_DEFAULTS \
    {sizeof(gpool_frame), 0, 0, 0, GPOOL_PIXEL_RGB, NULL, 0, NULL, NULL, false, NULL, NULL, \
     false, false, false, false, 0, 0}
// clang-format on

typedef struct {
    double time; // the frame's
    // NULL, or why the world had no part in this. The picture is then as you gave it, or black
    // if there is no real camera.
    const char *stale;
    gpool_status status; // not GPOOL_OK if the world refused the frame: see gpool_error
    uint64_t revision;   // of the scene that was seen; 0 if stale
    size_t virtual_pixels;
    size_t thing_count;
} gpool_frame_result;

// A virtual thing, as far as the fused frame shows it.
typedef struct {
    const char *name;
    uint32_t id;
    size_t pixels;
    size_t left, top, width, height; // the box round them
} gpool_seen_thing;

// Waits no longer than the deadline. Returns NULL only if the frame is wrong, such as in its size:
// see gpool_error. The result lasts until the next frame of this camera.
const gpool_frame_result *gpool_camera_fuse(gpool_camera *camera, const gpool_frame *frame);

// The same from your own poll loop, as with gpool_submit. Nothing is copied, so leave the frame's
// memory alone until you have its result. A camera has one frame at a time: collect its result
// before you submit or fuse another.
gpool_status gpool_camera_submit(gpool_camera *camera, const gpool_frame *frame);
const gpool_frame_result *gpool_camera_next_result(gpool_camera *camera); // NULL until it is ready

// Of the last result, or NULL beyond its count. It lasts until the next call of this function.
const gpool_seen_thing *gpool_camera_thing(gpool_camera *camera, size_t index);

#ifdef __cplusplus
}
#endif

#endif
