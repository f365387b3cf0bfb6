// ghostpool-video: sits in a camera's stream and fuses each frame. A bridge starts it, and tells it
// the pose and the rules for each. Whatever goes wrong with a frame, the real one is sent on.
#include "base/clock.h"
#include "base/memory.h"
#include "base/process.h"
#include "client/connection.h"
#include "video/labeller.h"
#include "video/sink.h"

#include <gst/video/video.h>
#include <stdio.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/socket.h>

enum { BRIDGE = FIRST_PASSED_DESCRIPTOR };
// Range readings come first, and the world renders at this priority too.
enum { NICENESS = 5 };
enum { LATE_FRAMES_TO_TELL = 20 }; // in a row
static const double TEND_EVERY = 0.2;

typedef struct {
    VideoSetup setup;
    Notifier notifier;
    Connection connection;
    VideoSource *source;
    VideoSink *sink;
    Labeller *labeller;
    VideoQuestion question; // the last, with the counts since
    VideoAnswer answer;
    bool dismissed, bridge_is_late;
    uint64_t requests, late_frames;
    Error refusal; // the last that was told
    CameraLine line;
} Tap;

static void say(void *tap, const char *line) {
    notify(&NOTIFY_STDERR, "%s: %s", ((const Tap *)tap)->setup.spec.camera, line);
}

static void take_reply(void *tap, const Gpool__Reply *reply) {
    camera_line_take_reply(&((Tap *)tap)->line, reply);
}

static void ask_bridge(Tap *self, double arrived) {
    self->question.number++;
    self->question.arrived = arrived;
    if (send(BRIDGE, &self->question, sizeof self->question, MSG_NOSIGNAL) > 0)
        memset(self->question.counts, 0, sizeof self->question.counts);
}

static void hear_bridge(Tap *self) {
    ssize_t size;
    while ((size = recv(BRIDGE, &self->answer, sizeof self->answer, 0)) > 0) {
        self->bridge_is_late = false;
        if (self->answer.placement.stale == STALE_NOT)
            source_play(self->source);
    }
    self->dismissed |= size == 0;
}

// False if the bridge does not answer in time. Frames after that one do not wait for it.
static bool place(Tap *self, double arrived) {
    hear_bridge(self);
    if (self->bridge_is_late)
        return false;
    ask_bridge(self, arrived);
    double limit = clock_now() + self->line.deadline;
    while (self->answer.number != self->question.number && !self->dismissed &&
           clock_poll_until(&(struct pollfd){BRIDGE, POLLIN, 0}, 1, limit) > 0)
        hear_bridge(self);
    self->bridge_is_late = self->answer.number != self->question.number;
    return !self->bridge_is_late;
}

static double pump(Tap *self) {
    double due = connection_pump(&self->connection);
    return lesser(due, camera_line_advance(&self->line, clock_now()));
}

static struct pollfd world_poll(const Tap *self) {
    return (struct pollfd){channel_descriptor(self->connection.channel), POLLIN, 0};
}

static VideoCount fuse(Tap *self, VideoFrame frame) {
    const VideoSetup *setup = &self->setup;
    Exposure exposure = {
        self->answer.time, self->answer.placement, setup->has_pool, setup->spec.latency, NAN,
        self->answer.tilt, .rescale = true};
    if (setup->spec.device.kind == VIDEO_NONE)
        exposure.placement.fusion = FUSION_VIRTUAL;
    if (labeller_wants(self->labeller, clock_now()))
        frame.ids = memory_new(frame.width * frame.height, sizeof *frame.ids);
    camera_line_submit(&self->line, &frame, &exposure, 2 * FIRST_CALL_ID + ++self->requests,
                       clock_now());
    for (double due = pump(self); self->line.waiting; due = pump(self))
        clock_poll_until((struct pollfd[]){world_poll(self)}, 1, due);
    const FrameResult *result = &self->line.result;
    if (frame.ids && result->stale == STALE_NOT)
        labeller_add(self->labeller, &self->line, clock_now());
    free(frame.ids);
    self->late_frames = result->stale == STALE_LATE ? self->late_frames + 1 : 0;
    if (self->late_frames == LATE_FRAMES_TO_TELL)
        notify(&self->notifier,
               "warning: renders take over %g s, so frames go on unfused; lower the camera's "
               "resolution, or raise the tap's 'deadline'",
               self->line.deadline);
    if (!result->refusal.kind)
        return (VideoCount)result->stale;
    if (strcmp(result->refusal.text, self->refusal.text) != 0)
        notify(&self->notifier, "warning: frames go on unfused: %s", result->refusal.text);
    self->refusal = result->refusal;
    return VIDEO_REFUSED;
}

static void note_size(Tap *self, uint32_t width, uint32_t height) {
    if (width != self->question.width || height != self->question.height)
        notify(&self->notifier, "the video is %s%ux%u", self->question.width ? "now " : "", width,
               height);
    self->question.width = width;
    self->question.height = height;
}

static VideoCount treat(Tap *self, const Footage *footage) {
    GstVideoInfo format;
    GstVideoFrame mapped;
    if (!gst_video_info_from_caps(&format, footage->caps))
        return VIDEO_BROKEN;
    note_size(self, (uint32_t)format.width, (uint32_t)format.height);
    if (!place(self, footage->arrived))
        return (VideoCount)STALE_NO_POSE;
    if (self->answer.fusion_off)
        return VIDEO_FUSION_OFF;
    if (!gst_video_frame_map(&mapped, &format, footage->buffer, GST_MAP_READWRITE))
        return VIDEO_BROKEN;
    VideoCount outcome = fuse(self, (VideoFrame){(size_t)format.width, (size_t)format.height,
                                                 (size_t)GST_VIDEO_FRAME_PLANE_STRIDE(&mapped, 0),
                                                 LAYOUT_RGBA, .pixels = mapped.data[0]});
    gst_video_frame_unmap(&mapped);
    return outcome;
}

static bool serve(Tap *self, Error *error) {
    uint64_t *counts = self->question.counts;
    for (double tended = -INFINITY; !self->dismissed;) {
        double now = clock_now();
        if (now >= tended + TEND_EVERY) {
            tended = now;
            source_tend(self->source, now, counts);
            labeller_wants(self->labeller, now);
            if (!sink_tend(self->sink, error))
                return false;
            ask_bridge(self, now);
        }
        double due = lesser(pump(self), tended + TEND_EVERY);
        struct pollfd polls[] = {
            {BRIDGE, POLLIN, 0}, {source_descriptor(self->source), POLLIN, 0}, world_poll(self)};
        clock_poll_until(polls, COUNT_OF(polls), due);
        hear_bridge(self);
        pump(self);
        Footage footage;
        if (source_take(self->source, clock_now(), &footage)) {
            VideoCount outcome = treat(self, &footage);
            counts[sink_send(self->sink, footage) ? outcome : VIDEO_DROPPED]++;
        }
    }
    return true;
}

static bool open_tap(Tap *self, Error *error) {
    const VideoSpec *spec = &self->setup.spec;
    self->notifier = (Notifier){say, self};
    self->line.session = &self->connection.session;
    self->line.deadline = spec->deadline > 0 ? spec->deadline : DEFAULT_FRAME_DEADLINE;
    memcpy(self->line.robot, self->setup.robot, NAME_SIZE);
    memcpy(self->line.camera, spec->camera, NAME_SIZE);
    if (!connection_open(&self->connection, &self->setup.identity, self->setup.world, error))
        return false;
    self->connection.take_reply = take_reply;
    self->connection.context = self;
    gst_init(NULL, NULL);
    return (!spec->labels[0] ||
            (self->labeller = labeller_open(spec, self->notifier, self->question.counts, error))) &&
           (self->sink = sink_open(spec, self->notifier, error)) &&
           (self->source = source_open(spec, self->notifier, clock_now(), error));
}

int main(void) {
    static Tap tap;
    if (recv(BRIDGE, &tap.setup, sizeof tap.setup, MSG_TRUNC) != sizeof tap.setup) {
        fputs(VIDEO_PROGRAM " is started by `ghostpool bridge` of the same build, for a rig with a "
                            "video tap; see docs/cameras.md\n",
              stderr);
        return ERROR_INPUT;
    }
    setpriority(PRIO_PROCESS, 0, getpriority(PRIO_PROCESS, 0) + NICENESS);
    Error error = {0};
    bool served = open_tap(&tap, &error) && serve(&tap, &error);
    source_close(tap.source);
    sink_close(tap.sink);
    labeller_close(tap.labeller);
    if (served)
        ask_bridge(&tap, 0); // for the last counts
    else
        say(&tap, error.text);
    camera_line_clear(&tap.line);
    connection_close(&tap.connection);
    return served ? 0 : (int)error.kind;
}
