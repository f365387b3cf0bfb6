#include "video/source.h"

#include "base/memory.h"
#include "link/spec.h"

#include <gst/app/gstappsink.h>
#include <stdatomic.h>
#include <sys/eventfd.h>
#include <unistd.h>

// Seconds.
static const double SILENCE = 3, REOPEN_AFTER = 1, COMPLAIN_EVERY = 5;
enum { RTP_HEADER_SIZE = 12, LONGEST_GAP = 1000 };

struct VideoSource {
    const VideoSpec *spec;
    Notifier notifier;
    GstElement *pipeline; // NULL while it waits to be opened again
    int wake;
    bool playing, ended, told_silent, told_failure;
    double heard, failed, complained;
    // Shared with GStreamer's threads.
    _Atomic(GstSample *) newest;
    atomic_uint dropped, gaps, strays, restarts, corrupt;
    // The receiving thread's own.
    bool has_stream;
    uint32_t stream;
    uint16_t next_packet;
};

static GstFlowReturn take_sample(GstAppSink *sink, gpointer context) {
    VideoSource *self = context;
    GstSample *lent = gst_app_sink_pull_sample(sink); // the sink uses it again, so it is copied
    if (!lent)
        return GST_FLOW_OK;
    GstBuffer *buffer = gst_sample_get_buffer(lent);
    self->corrupt += GST_BUFFER_FLAG_IS_SET(buffer, GST_BUFFER_FLAG_CORRUPTED);
    GstSample *older = atomic_exchange(&self->newest, gst_sample_copy(lent));
    gst_sample_unref(lent);
    if (older) {
        self->dropped++;
        gst_sample_unref(older);
    }
    eventfd_write(self->wake, 1);
    return GST_FLOW_OK;
}

// A decoder patches over what is lost without a word, so the packets' numbers are watched here.
static GstPadProbeReturn watch_packet(GstPad *pad, GstPadProbeInfo *info, gpointer context) {
    (void)pad;
    VideoSource *self = context;
    uint8_t header[RTP_HEADER_SIZE];
    if (gst_buffer_extract(info->data, 0, header, sizeof header) < sizeof header ||
        header[0] >> 6 != 2) {
        self->strays++;
        return GST_PAD_PROBE_DROP;
    }
    uint16_t number = GST_READ_UINT16_BE(header + 2), gap = (uint16_t)(number - self->next_packet);
    uint32_t stream = GST_READ_UINT32_BE(header + 8);
    bool is_old = gap > UINT16_MAX - LONGEST_GAP && stream == self->stream;
    if (self->has_stream && is_old)
        return GST_PAD_PROBE_OK;
    if (self->has_stream && (stream != self->stream || gap > LONGEST_GAP))
        self->restarts++;
    else if (self->has_stream && gap > 0)
        self->gaps++;
    self->has_stream = true;
    self->stream = stream;
    self->next_packet = (uint16_t)(number + 1);
    return GST_PAD_PROBE_OK;
}

// As a byte stream, a frame of several slices comes apart if its sender repeats the headers in it.
static const char RTP_RECEIVER[] =
    "udpsrc name=udp reuse=false buffer-size=4194304 "
    "caps=application/x-rtp,media=video,encoding-name=H264,clock-rate=90000 ! "
    "rtph264depay ! video/x-h264,stream-format=avc,alignment=au ! "
    "queue max-size-buffers=30 leaky=downstream ! avdec_h264 thread-type=slice";

static char *describe(const VideoSpec *spec) {
    char *played = string_format("videotestsrc is-live=true pattern=black ! "
                                 "video/x-raw,width=%zu,height=%zu,framerate=%.0f/1000",
                                 spec->width, spec->height, spec->rate * 1000);
    const char *heads[] = {[VIDEO_NONE] = played,
                           [VIDEO_UDP] = RTP_RECEIVER,
                           [VIDEO_V4L2] = "v4l2src name=v4l2 ! decodebin",
                           [VIDEO_FILE] = "filesrc name=file ! decodebin",
                           [VIDEO_GSTREAMER] = spec->device.text};
    char *whole = string_format(
        "%s ! videoconvert ! " FRAME_CAPS " ! appsink name=frames enable-last-sample=false sync=%s",
        heads[spec->device.kind], spec->device.kind >= VIDEO_FILE ? "true" : "false");
    free(played);
    return whole;
}

static void watch_port(VideoSource *self) {
    LinkSpec link;
    Error unused;
    GstElement *port = gst_bin_get_by_name(GST_BIN(self->pipeline), "udp");
    link_spec_parse(self->spec->device.text, &link, &unused);
    g_object_set(port, "address", link.host, "port", link.port, NULL);
    GstPad *pad = gst_element_get_static_pad(port, "src");
    gst_pad_add_probe(pad, GST_PAD_PROBE_TYPE_BUFFER, watch_packet, self, NULL);
    gst_object_unref(pad);
    gst_object_unref(port);
}

static bool open_pipeline(VideoSource *self, Error *error) {
    const VideoEnd *device = &self->spec->device;
    self->pipeline = pipeline_new(describe(self->spec), error);
    if (self->pipeline) {
        if (device->kind == VIDEO_UDP)
            watch_port(self);
        if (device->kind == VIDEO_V4L2)
            pipeline_set(self->pipeline, "v4l2", "device", device->text, NULL);
        if (device->kind == VIDEO_FILE)
            pipeline_set(self->pipeline, "file", "location", device->text, NULL);
        GstElement *sink = gst_bin_get_by_name(GST_BIN(self->pipeline), "frames");
        gst_app_sink_set_callbacks(GST_APP_SINK(sink),
                                   &(GstAppSinkCallbacks){.new_sample = take_sample}, self, NULL);
        gst_object_unref(sink);
        // The monotonic one, which is also the bridge's.
        GstClock *clock = gst_system_clock_obtain();
        gst_pipeline_use_clock(GST_PIPELINE(self->pipeline), clock);
        gst_object_unref(clock);
        if (pipeline_start(self->pipeline, self->playing ? GST_STATE_PLAYING : GST_STATE_PAUSED,
                           error))
            return true;
    }
    pipeline_free(self->pipeline);
    self->pipeline = NULL;
    error_prefix(error, "cannot take video from %s: ", device->text);
    return false;
}

VideoSource *source_open(const VideoSpec *spec, Notifier notifier, double now, Error *error) {
    VideoSource *self = memory_new(1, sizeof *self);
    self->spec = spec;
    self->notifier = notifier;
    self->wake = eventfd(0, EFD_NONBLOCK | EFD_CLOEXEC);
    self->playing = spec->device.kind != VIDEO_FILE;
    self->heard = now;
    self->complained = -INFINITY;
    if (open_pipeline(self, error))
        return self;
    source_close(self);
    return NULL;
}

void source_close(VideoSource *source) {
    if (!source)
        return;
    pipeline_free(source->pipeline);
    if (source->newest)
        gst_sample_unref(source->newest);
    close(source->wake);
    free(source);
}

void source_play(VideoSource *source) {
    if (!source->playing && source->pipeline)
        gst_element_set_state(source->pipeline, GST_STATE_PLAYING);
    source->playing = true;
}

int source_descriptor(const VideoSource *source) {
    return source->wake;
}

static double arrival_of(const VideoSource *self, GstSample *sample, double now) {
    GstClockTime running =
        gst_segment_to_running_time(gst_sample_get_segment(sample), GST_FORMAT_TIME,
                                    GST_BUFFER_PTS(gst_sample_get_buffer(sample)));
    if (!self->pipeline || !GST_CLOCK_TIME_IS_VALID(running))
        return now;
    return lesser(now, (double)(gst_element_get_base_time(self->pipeline) + running) * 1e-9);
}

bool source_take(VideoSource *source, double now, Footage *footage) {
    eventfd_t unused;
    eventfd_read(source->wake, &unused);
    GstSample *sample = atomic_exchange(&source->newest, NULL);
    if (!sample)
        return false;
    *footage =
        (Footage){gst_buffer_ref(gst_sample_get_buffer(sample)),
                  gst_caps_ref(gst_sample_get_caps(sample)), arrival_of(source, sample, now)};
    gst_sample_unref(sample);
    footage->buffer = gst_buffer_make_writable(footage->buffer);
    if (source->told_silent || source->told_failure)
        notify(&source->notifier, "video is back");
    source->told_silent = source->told_failure = false;
    source->heard = now;
    return true;
}

static void take_failure(VideoSource *self, const Error *error, double now) {
    self->ended = self->spec->device.kind == VIDEO_FILE;
    if (!self->told_failure)
        notify(&self->notifier, "warning: %s%s", error->text, self->ended ? "" : "; trying again");
    self->told_failure = true;
    self->failed = now;
    pipeline_free(self->pipeline);
    self->pipeline = NULL;
}

static void read_bus(VideoSource *self, double now) {
    GstMessage *message =
        gst_bus_pop_filtered(GST_ELEMENT_BUS(self->pipeline), GST_MESSAGE_ERROR | GST_MESSAGE_EOS);
    if (!message)
        return;
    Error error;
    if (GST_MESSAGE_TYPE(message) == GST_MESSAGE_ERROR) {
        pipeline_explain(message, &error);
        error_prefix(&error, "the video from %s broke: ", self->spec->device.text);
        take_failure(self, &error, now);
    } else if (self->spec->device.kind == VIDEO_FILE) {
        notify(&self->notifier, "%s has ended", self->spec->device.text);
        self->ended = true;
    } else {
        error_set(&error, ERROR_LINK, "the video from %s ended", self->spec->device.text);
        take_failure(self, &error, now);
    }
    gst_message_unref(message);
}

static void tell_damage(VideoSource *self, double now, uint64_t counts[VIDEO_COUNTS]) {
    unsigned gaps = atomic_exchange(&self->gaps, 0), corrupt = atomic_exchange(&self->corrupt, 0);
    unsigned strays = atomic_exchange(&self->strays, 0);
    counts[VIDEO_BROKEN] += gaps > corrupt ? gaps : corrupt;
    if (atomic_exchange(&self->restarts, 0))
        notify(&self->notifier, "the stream has started again");
    if (gaps + corrupt + strays == 0 || now < self->complained + COMPLAIN_EVERY)
        return;
    self->complained = now;
    notify(&self->notifier, "warning: %s",
           gaps      ? "a frame is broken: some of its packets were lost on the way here"
           : corrupt ? "a frame is broken: the decoder could not make sense of it"
                     : "packets come that are not RTP; have the camera send H.264 over RTP");
}

void source_tend(VideoSource *source, double now, uint64_t counts[VIDEO_COUNTS]) {
    VideoSource *self = source;
    Error error;
    counts[VIDEO_DROPPED] += atomic_exchange(&self->dropped, 0);
    tell_damage(self, now, counts);
    if (self->pipeline)
        read_bus(self, now);
    else if (!self->ended && now >= self->failed + REOPEN_AFTER && !open_pipeline(self, &error))
        take_failure(self, &error, now);
    self->heard = self->playing ? self->heard : now;
    if (now < self->heard + SILENCE || self->ended || self->told_silent || self->told_failure)
        return;
    self->told_silent = true;
    notify(&self->notifier, "warning: no video comes from %s; check that the camera sends it there",
           self->spec->device.text);
}
