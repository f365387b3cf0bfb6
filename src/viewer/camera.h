// Where the world is seen from. Points on the screen are in the easel's units, from its top left.
#ifndef GHOSTPOOL_VIEWER_CAMERA_H
#define GHOSTPOOL_VIEWER_CAMERA_H

#include "geometry/primitives.h"

typedef struct {
    double x, y;
} Point;

typedef struct {
    double x, y, width, height;
} Area;

static inline bool area_holds(Area area, Point point) {
    return point.x >= area.x && point.x < area.x + area.width && point.y >= area.y &&
           point.y < area.y + area.height;
}

typedef enum { VIEW_ORBIT, VIEW_FLY, VIEW_FOLLOW, VIEW_PLAN, VIEW_MODES } ViewMode;
#define VIEW_MODE_NAMES ((const char *const[]){"orbit", "fly", "follow", "plan", NULL})

// It looks at `target` from `distance` metres away.
typedef struct {
    ViewMode mode;
    Vec3 target;
    double distance;
    double yaw, tilt; // of the line of sight: from north, and down from level
    double plan_yaw;  // what is up the page in a plan
    double heading;   // that it follows; `yaw` then counts from this
} Viewpoint;

// One frame's projection.
typedef struct {
    Vec3 eye, right, up, ahead;
    bool flat;    // a plan, without perspective
    Point centre; // where the line of sight is
    double focal; // screen units for a metre: a metre ahead or, in a plan, anywhere
    double near, far, distance;
} Gaze;

// `area` is the part of the screen that no panel covers.
Gaze gaze_of(const Viewpoint *viewpoint, Area area);

static inline double gaze_depth(const Gaze *gaze, Vec3 point) {
    return vec_dot(vec_sub(point, gaze->eye), gaze->ahead);
}

// Screen units for a metre, at that point.
double gaze_scale(const Gaze *gaze, Vec3 point);
// False if the point is behind the eye.
bool gaze_project(const Gaze *gaze, Vec3 point, Point *on_screen);
Ray gaze_ray(const Gaze *gaze, Point on_screen);

// `corner` is from 0 to 7, with a bit for each axis.
Vec3 bounds_corner(Bounds bounds, int corner);

// Moves the target and the distance so that all of `bounds` fills the area.
void viewpoint_frame(Viewpoint *viewpoint, Bounds bounds, Area area);
// A first view of `bounds`, from above its longer side.
void viewpoint_reset(Viewpoint *viewpoint, Bounds bounds, Area area);

// The pointer has been dragged this far.
void viewpoint_turn(Viewpoint *viewpoint, Point by);
void viewpoint_pan(Viewpoint *viewpoint, Point by, Area area);
void viewpoint_zoom(Viewpoint *viewpoint, double notches);
// `way` is ahead, right and down, each from -1 to 1.
void viewpoint_fly(Viewpoint *viewpoint, Vec3 way, double seconds);
void viewpoint_follow(Viewpoint *viewpoint, Pose robot, double seconds);

#endif
