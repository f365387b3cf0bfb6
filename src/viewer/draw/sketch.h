// Lines and see-through sheets in the world, drawn on an easel. Solid things hide them.
#ifndef GHOSTPOOL_VIEWER_DRAW_SKETCH_H
#define GHOSTPOOL_VIEWER_DRAW_SKETCH_H

#include "viewer/draw/easel.h"

typedef struct {
    Easel *easel;
    const Gaze *gaze;
    bool in_front; // nothing hides it
} Sketch;

void sketch_line(Sketch sketch, Vec3 from, Vec3 to, Stroke stroke);
// The stroke's colour changes to `last` along it.
void sketch_fading_line(Sketch sketch, Vec3 from, Vec3 to, Stroke stroke, Colour last);

// `first` is the colour at corner a, and `rest` that at the others.
void sketch_triangle(Sketch sketch, Triangle triangle, Colour first, Colour rest);

// In the pose's own x-y plane, with these half-axes.
void sketch_ellipse(Sketch sketch, Pose pose, double x, double y, Stroke stroke);
void sketch_disc(Sketch sketch, Pose pose, double x, double y, Colour middle, Colour rim);

void sketch_box(Sketch sketch, Pose pose, Bounds own, Stroke stroke);

// A name on a dark plate, just above a point. Nothing hides it.
void sketch_label(Sketch sketch, Vec3 point, Colour colour, const char *text);

#endif
