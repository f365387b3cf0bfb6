// How a reading's source is shown, wherever it is: by colour, line and mark together.
#ifndef GHOSTPOOL_VIEWER_SIGNS_H
#define GHOSTPOOL_VIEWER_SIGNS_H

#include "base/sample.h"
#include "viewer/draw/easel.h"

Stroke source_stroke(Source source, double width);
// A disc, a diamond or a cross.
void source_mark(Easel *easel, Point at, double radius, Source source, double strength);

// A triangle with an exclamation mark.
void warning_sign(Easel *easel, Point at, double radius, Colour colour, Colour ink);

#endif
