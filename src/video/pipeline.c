#include "video/pipeline.h"

#include <stdlib.h>
#include <string.h>

GstElement *pipeline_new(char *description, Error *error) {
    GError *cause = NULL;
    GstElement *pipeline =
        gst_parse_launch_full(description, NULL, GST_PARSE_FLAG_FATAL_ERRORS, &cause);
    free(description);
    if (pipeline)
        return pipeline;
    error_set(error, ERROR_INPUT, "GStreamer: %s%s", cause->message,
              cause->code == GST_PARSE_ERROR_NO_SUCH_ELEMENT
                  ? "; install its base, good, bad, ugly and libav plug-ins"
                  : "");
    g_error_free(cause);
    return NULL;
}

void pipeline_free(GstElement *pipeline) {
    if (!pipeline)
        return;
    gst_element_set_state(pipeline, GST_STATE_NULL);
    gst_object_unref(pipeline);
}

void pipeline_set(GstElement *pipeline, const char *element, const char *property, ...) {
    GstElement *found = gst_bin_get_by_name(GST_BIN(pipeline), element);
    if (!found)
        return;
    va_list values;
    va_start(values, property);
    g_object_set_valist(G_OBJECT(found), property, values);
    va_end(values);
    gst_object_unref(found);
}

void pipeline_explain(GstMessage *message, Error *error) {
    GError *cause = NULL;
    char *detail = NULL;
    if (GST_MESSAGE_TYPE(message) == GST_MESSAGE_ERROR)
        gst_message_parse_error(message, &cause, &detail);
    else
        gst_message_parse_warning(message, &cause, &detail);
    const char *last_line = detail ? strrchr(detail, '\n') : NULL; // the first names a source file
    if (last_line)
        error_set(error, ERROR_LINK, "%s (%s)", cause->message, last_line + 1);
    else
        error_set(error, ERROR_LINK, "%s", cause->message);
    g_error_free(cause);
    g_free(detail);
}

bool pipeline_start(GstElement *pipeline, GstState state, Error *error) {
    if (gst_element_set_state(pipeline, state) != GST_STATE_CHANGE_FAILURE)
        return true;
    error_set(error, ERROR_LINK, "it does not start");
    GstMessage *message = gst_bus_pop_filtered(GST_ELEMENT_BUS(pipeline), GST_MESSAGE_ERROR);
    if (message) {
        pipeline_explain(message, error);
        gst_message_unref(message);
    }
    return false;
}

#ifdef SANITIZED
// GLib loses its first table of names on purpose, and its stack shows no more than this.
const char *__lsan_default_suppressions(void);
const char *__lsan_default_suppressions(void) {
    return "leak:^g_malloc$";
}
#endif
