#include "viewer/draw/sketch.h"

enum { SIGHT_PLANES = 5, ELLIPSE_SIDES = 40 };

// So that a line on a surface is not hidden by it.
static const double LIFT = 0.004;

static Spot corner_at(Sketch sketch, Vec3 point, Colour colour) {
    const Gaze *gaze = sketch.gaze;
    Spot corner = {.colour = colour, .depth = -1};
    gaze_project(gaze, point, &corner.at);
    double lift = LIFT * (gaze->flat ? gaze->distance : gaze_depth(gaze, point));
    if (!sketch.in_front)
        corner.depth = gl_depth(gaze, vec_along(point, gaze->ahead, -lift));
    return corner;
}

// How far the point is inside each side of what can be seen.
static void margins_of(Sketch sketch, Vec3 point, double margins[SIGHT_PLANES]) {
    const Gaze *gaze = sketch.gaze;
    Screen screen = easel_screen(sketch.easel);
    Vec3 offset = vec_sub(point, gaze->eye);
    double ahead = vec_dot(offset, gaze->ahead), spread = (gaze->flat ? 1 : ahead) / gaze->focal;
    double x = vec_dot(offset, gaze->right), y = vec_dot(offset, gaze->up);
    margins[0] = ahead - gaze->near;
    margins[1] = spread * screen.width - x;
    margins[2] = spread * screen.width + x;
    margins[3] = spread * screen.height - y;
    margins[4] = spread * screen.height + y;
}

static Colour colour_between(Colour from, Colour to, double share) {
    Colour mixed = 0;
    for (unsigned shift = 0; shift < 32; shift += 8)
        mixed |= (Colour)((1 - share) * (from >> shift & 0xff) + share * (to >> shift & 0xff) + 0.5)
                 << shift;
    return mixed;
}

void sketch_fading_line(Sketch sketch, Vec3 from, Vec3 to, Stroke stroke, Colour last) {
    double at_start[SIGHT_PLANES], at_end[SIGHT_PLANES], enter = 0, leave = 1;
    if (!isfinite(vec_distance(from, to)))
        return;
    margins_of(sketch, from, at_start);
    margins_of(sketch, to, at_end);
    for (size_t i = 0; i < SIGHT_PLANES; i++) {
        if (at_start[i] < 0 && at_end[i] < 0)
            return;
        if (at_start[i] < 0)
            enter = greater(enter, at_start[i] / (at_start[i] - at_end[i]));
        if (at_end[i] < 0)
            leave = lesser(leave, at_start[i] / (at_start[i] - at_end[i]));
    }
    if (enter < leave)
        easel_deep_line(sketch.easel,
                        corner_at(sketch, vec_between(from, to, enter),
                                  colour_between(stroke.colour, last, enter)),
                        corner_at(sketch, vec_between(from, to, leave),
                                  colour_between(stroke.colour, last, leave)),
                        stroke.width, stroke.pattern);
}

void sketch_line(Sketch sketch, Vec3 from, Vec3 to, Stroke stroke) {
    sketch_fading_line(sketch, from, to, stroke, stroke.colour);
}

void sketch_triangle(Sketch sketch, Triangle triangle, Colour first, Colour rest) {
    const Gaze *gaze = sketch.gaze;
    Polygon polygon = {3, {triangle.a, triangle.b, triangle.c}};
    Vec3 nearest = vec_along(gaze->eye, gaze->ahead, 2 * gaze->near);
    Vec3 normal = triangle_normal(triangle), base = vec_sub(triangle.c, triangle.b);
    double area = vec_dot(normal, normal);
    if (!(area > 0 && area < INFINITY) ||
        !polygon_clip(&polygon, plane_through(nearest, vec_scale(gaze->ahead, -1))))
        return;
    Spot corners[MOST_CORNERS];
    for (size_t i = 0; i < polygon.count; i++) {
        Vec3 point = polygon.corners[i];
        double towards_a = vec_dot(vec_cross(base, vec_sub(point, triangle.b)), normal) / area;
        corners[i] = corner_at(sketch, point, colour_between(rest, first, clamp(towards_a, 0, 1)));
    }
    for (size_t i = 2; i < polygon.count; i++)
        easel_deep_triangle(sketch.easel, corners[0], corners[i - 1], corners[i]);
}

static Vec3 on_ellipse(Pose pose, double x, double y, int corner) {
    double angle = 2 * PI * corner / ELLIPSE_SIDES;
    return pose_apply(pose, (Vec3){x * cos(angle), y * sin(angle), 0});
}

void sketch_ellipse(Sketch sketch, Pose pose, double x, double y, Stroke stroke) {
    int step = stroke.pattern == LINE_SOLID ? 1 : 2;
    stroke.pattern = LINE_SOLID;
    for (int i = 0; i < ELLIPSE_SIDES; i += step)
        sketch_line(sketch, on_ellipse(pose, x, y, i), on_ellipse(pose, x, y, i + 1), stroke);
}

void sketch_disc(Sketch sketch, Pose pose, double x, double y, Colour middle, Colour rim) {
    for (int i = 0; i < ELLIPSE_SIDES; i += 2)
        sketch_triangle(
            sketch,
            (Triangle){pose.position, on_ellipse(pose, x, y, i), on_ellipse(pose, x, y, i + 2)},
            middle, rim);
}

void sketch_box(Sketch sketch, Pose pose, Bounds own, Stroke stroke) {
    for (int corner = 0; corner < 8; corner++)
        for (int axis = 1; axis < 8; axis *= 2)
            if (!(corner & axis))
                sketch_line(sketch, pose_apply(pose, bounds_corner(own, corner)),
                            pose_apply(pose, bounds_corner(own, corner | axis)), stroke);
}

void sketch_label(Sketch sketch, Vec3 point, Colour colour, const char *text) {
    Point at;
    Screen screen = easel_screen(sketch.easel);
    if (!gaze_project(sketch.gaze, point, &at) ||
        !area_holds((Area){0, 0, screen.width, screen.height}, at))
        return;
    Type type = {12, colour, ALIGN_CENTRE, false, 220};
    double width = lesser(easel_measure(sketch.easel, type, text), type.room) + 12;
    Area plate =
        easel_claim(sketch.easel, (Area){greater(at.x - width / 2, 2), at.y - 23, width, 18});
    easel_box(sketch.easel, plate, 5, colour_faded(COLOUR_DEEP, 0.78));
    easel_text(sketch.easel, (Point){plate.x + width / 2, plate.y + 9}, type, "%s", text);
}
