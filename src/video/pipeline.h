// What the video tap's two GStreamer pipelines share.
#ifndef GHOSTPOOL_VIDEO_PIPELINE_H
#define GHOSTPOOL_VIDEO_PIPELINE_H

#include "base/error.h"

#include <gst/gst.h>

// Frames pass between the two in this form.
#define FRAME_CAPS "video/x-raw,format=RGBx"

// Frees the description. Fails with ERROR_INPUT, naming any element that is not installed.
GstElement *pipeline_new(char *description, Error *error);
void pipeline_free(GstElement *pipeline); // accepts NULL

// Sets properties of the element with that name, if there is one. Users' paths go in this way, and
// never into a description. The list ends with NULL.
void pipeline_set(GstElement *pipeline, const char *element, const char *property, ...);

// Fails with ERROR_LINK.
bool pipeline_start(GstElement *pipeline, GstState state, Error *error);

// The text of an error or a warning, with what the system said if that is known.
void pipeline_explain(GstMessage *message, Error *error);

#endif
