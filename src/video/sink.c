#include "video/sink.h"

#include "base/memory.h"
#include "link/spec.h"

#include <gst/app/gstappsrc.h>

enum { USUAL_RATE = 30 };

// The encoder wants even sides. Each key frame has the headers, so a player can join or mend there.
#define ENCODER                                                                                    \
    "videoconvert ! videoscale ! video/x-raw,format=I420,width=[2,16384,2],height=[2,16384,2] ! "  \
    "x264enc name=encoder tune=zerolatency speed-preset=ultrafast key-int-max=30 ! "               \
    "video/x-h264,stream-format=byte-stream ! tee name=encoded "

struct VideoSink {
    const VideoSpec *spec;
    Notifier notifier;
    bool records;
    GstElement *pipeline, *entrance; // NULL if frames go nowhere
    GstCaps *caps;                   // as they came
};

// A slow disk loses part of the file, and never holds up the stream.
static char *describe(const VideoSink *self) {
    const VideoEnd *client = &self->spec->client;
    bool encodes = client->kind == VIDEO_UDP || self->records;
    return string_format(
        "appsrc name=entrance is-live=true do-timestamp=true format=time max-bytes=0 "
        "max-buffers=1 leaky-type=downstream ! tee name=raw %s%s%s%s%s",
        encodes ? "raw. ! " ENCODER : "",
        client->kind == VIDEO_UDP ? "encoded. ! rtph264pay pt=96 ! "
                                    "udpsink name=udp sync=false async=false "
                                  : "",
        self->records
            ? "encoded. ! queue leaky=upstream max-size-buffers=0 max-size-time=0 "
              "max-size-bytes=67108864 ! h264parse ! mpegtsmux ! "
              "filesink name=file append=true buffer-mode=unbuffered sync=false async=false "
            : "",
        client->kind == VIDEO_GSTREAMER
            ? "raw. ! queue max-size-buffers=1 leaky=downstream ! videoconvert ! "
            : "",
        client->kind == VIDEO_GSTREAMER ? client->text : "");
}

static bool open_pipeline(VideoSink *self, Error *error) {
    const VideoSpec *spec = self->spec;
    if (spec->client.kind == VIDEO_NONE && !self->records)
        return true;
    self->pipeline = pipeline_new(describe(self), error);
    if (!self->pipeline)
        return false;
    LinkSpec link;
    if (spec->client.kind == VIDEO_UDP && link_spec_parse(spec->client.text, &link, error))
        pipeline_set(self->pipeline, "udp", "host", link.host, "port", link.port, NULL);
    if (self->records)
        pipeline_set(self->pipeline, "file", "location", spec->record, NULL);
    pipeline_set(self->pipeline, "encoder", "bitrate", (guint)spec->bitrate, NULL);
    self->entrance = gst_bin_get_by_name(GST_BIN(self->pipeline), "entrance");
    return pipeline_start(self->pipeline, GST_STATE_PLAYING, error);
}

static void close_pipeline(VideoSink *self) {
    gst_clear_object(&self->entrance);
    gst_clear_caps(&self->caps);
    pipeline_free(self->pipeline);
    self->pipeline = NULL;
}

VideoSink *sink_open(const VideoSpec *spec, Notifier notifier, Error *error) {
    VideoSink *self = memory_new(1, sizeof *self);
    *self = (VideoSink){spec, notifier, .records = spec->record[0]};
    if (open_pipeline(self, error))
        return self;
    error_prefix(error, "cannot send video on: ");
    close_pipeline(self);
    free(self);
    return NULL;
}

void sink_close(VideoSink *sink) {
    if (!sink)
        return;
    if (sink->caps) {
        gst_app_src_end_of_stream(GST_APP_SRC(sink->entrance));
        GstMessage *end = gst_bus_timed_pop_filtered(GST_ELEMENT_BUS(sink->pipeline), GST_SECOND,
                                                     GST_MESSAGE_EOS | GST_MESSAGE_ERROR);
        gst_clear_message(&end);
    }
    close_pipeline(sink);
    free(sink);
}

// Without a rate, the encoder would hold each frame back until it had seen the next.
static void take_caps(VideoSink *self, GstCaps *caps) {
    int frames = 0, seconds = 1;
    gst_caps_replace(&self->caps, caps);
    GstCaps *own = gst_caps_copy(caps);
    gst_structure_get_fraction(gst_caps_get_structure(own, 0), "framerate", &frames, &seconds);
    if (frames == 0)
        gst_caps_set_simple(own, "framerate", GST_TYPE_FRACTION, USUAL_RATE, 1, NULL);
    gst_app_src_set_caps(GST_APP_SRC(self->entrance), own);
    gst_caps_unref(own);
}

bool sink_send(VideoSink *sink, Footage footage) {
    if (sink->entrance && (!sink->caps || !gst_caps_is_equal(sink->caps, footage.caps)))
        take_caps(sink, footage.caps);
    gst_caps_unref(footage.caps);
    if (!sink->entrance) {
        gst_buffer_unref(footage.buffer);
        return true;
    }
    bool had_room = gst_app_src_get_current_level_buffers(GST_APP_SRC(sink->entrance)) == 0;
    // It is stamped afresh, since a camera that restarts takes its clock back.
    GST_BUFFER_PTS(footage.buffer) = GST_BUFFER_DTS(footage.buffer) = GST_CLOCK_TIME_NONE;
    gst_app_src_push_buffer(GST_APP_SRC(sink->entrance), footage.buffer);
    return had_room;
}

bool sink_tend(VideoSink *sink, Error *error) {
    GstMessage *message =
        sink->pipeline ? gst_bus_pop_filtered(GST_ELEMENT_BUS(sink->pipeline), GST_MESSAGE_ERROR)
                       : NULL;
    if (!message)
        return true;
    pipeline_explain(message, error);
    gst_message_unref(message);
    close_pipeline(sink);
    if (!sink->records) {
        error_prefix(error, "cannot send video on: ");
        return false;
    }
    notify(&sink->notifier, "warning: %s is given up, and the video goes on: %s",
           sink->spec->record, error->text);
    sink->records = false;
    return open_pipeline(sink, error);
}
