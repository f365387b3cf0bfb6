// Fuses one camera's frames with a world's help, one frame at a time. A frame never waits past the
// deadline, and while the world is still busy with a late one, those after it do not wait at all.
// Nor do any while every render is late.
// It takes replies and a time, and does no I/O of its own.
#ifndef GHOSTPOOL_CLIENT_CAMERA_LINE_H
#define GHOSTPOOL_CLIENT_CAMERA_LINE_H

#include "client/session.h"
#include "synth/frame_fusion.h"
#include "synth/synthesizer.h"

#define DEFAULT_FRAME_DEADLINE 0.1

// How one frame was taken.
typedef struct {
    double time; // on the robot's clock
    Placement placement;
    bool has_pool;
    double latency;   // the camera's, which widens the guard
    double pan, tilt; // as in Shot
    bool rescale, wants_things;
    bool where_it_is; // the world has the pose, as it has a virtual vehicle's
    bool no_real_camera;
} Exposure;

typedef struct {
    StaleCause stale; // unless it is STALE_NOT, a real camera's frame is untouched
    Error refusal;    // if the world would not take such a frame
    uint64_t revision;
    size_t virtual_pixels, thing_count;
    SeenThing things[MOST_SEEN_THINGS];
    Box boxes[MOST_SEEN_THINGS];
} FrameResult;

// Zero it and set the first four. `robot` is "" if the session drives it.
typedef struct {
    Session *session;
    char robot[NAME_SIZE], camera[NAME_SIZE];
    double deadline;

    bool waiting; // once it is not, `result` is that of the last frame
    FrameResult result;
    // Private.
    VideoFrame frame;
    Exposure exposure;
    Shot shot;
    uint64_t asked; // the request that the world has yet to answer, or 0
    double asked_at;
    bool overdue;
    uint64_t late_renders; // in a row
    DepthMemory memory;
    void *unpacked; // room for this many of the ghost's pixels
    size_t unpacked_count;
    bool has_thumbnails;
    Thumbnail thumbnails[3];
} CameraLine;

// The frame has been checked, and must last while the line is `waiting`, which it must not be now.
// `id` is a new one, as for session_send.
void camera_line_submit(CameraLine *line, const VideoFrame *frame, const Exposure *exposure,
                        uint64_t id, double now);

// Ignores what is not its own. It sends nothing.
void camera_line_take_reply(CameraLine *line, const Gpool__Reply *reply);

// Does what is due, and returns when to call again.
double camera_line_advance(CameraLine *line, double now);

void camera_line_clear(CameraLine *line);

#endif
