// A sonar's beam as a solid elliptic cone. Everything here is in the sensor's frame: the apex is
// the origin and the axis is +x.
#ifndef GHOSTPOOL_GEOMETRY_CONE_H
#define GHOSTPOOL_GEOMETRY_CONE_H

#include "geometry/primitives.h"

typedef struct {
    double slope_y, slope_z; // tangents of the half angles
} Cone;

// Full angles in radians, each below PI. Zero gives the thinnest cone that doubles handle well.
Cone cone_from_angles(double width, double height);

// The direction inside the cone that is closest to `toward`, with length one. Where the whole cone
// points away from `toward`, it is some direction of the cone.
Vec3 cone_direction_toward(Cone cone, Vec3 toward);

// A quick test: false if the cone surely does not reach beyond the plane within this range.
static inline bool cone_may_reach(Cone cone, Plane plane, double range) {
    double y = plane.normal.y * cone.slope_y, z = plane.normal.z * cone.slope_z;
    return (plane.normal.x + sqrt(y * y + z * z)) * range > plane.offset;
}

// Planes through the apex that touch the cone, which is never beyond them.
enum { CONE_SIDES = 8 };
void cone_sides(Cone cone, Plane sides[CONE_SIDES]);

// Each finds the point inside the cone that is nearest to the apex, and is false if there is none.
// A plane counts only from its near side; the normal is the polygon's, by the right-hand rule.
bool cone_meet_plane(Cone cone, Plane plane, Vec3 *nearest);
bool cone_meet_polygon(Cone cone, const Polygon *polygon, Vec3 normal, Vec3 *nearest);
bool cone_meet_ball(Cone cone, Vec3 centre, double radius, Vec3 *nearest);

// A range past which all of the cone is beyond the plane, or INFINITY.
static inline double cone_cut_off(Cone cone, Plane plane) {
    // For each metre along the axis; both are bounds, to spare two roots.
    double least_closing =
        plane.normal.x - fabs(plane.normal.y) * cone.slope_y - fabs(plane.normal.z) * cone.slope_z;
    double widest = greater(cone.slope_y, cone.slope_z), longest = 1 + widest * widest / 2;
    return least_closing > 1e-3 ? (greater(plane.offset, 0) + 1e-5) * longest / least_closing
                                : INFINITY;
}

#endif
