#include "geometry/cone.h"

#include <string.h>

Cone cone_from_angles(double width, double height) {
    const double thinnest = 1e-6;
    // A ring's sectors, and most robots' sensors, are all alike.
    static _Thread_local struct {
        double width, height;
        Cone cone;
    } last = {.width = -1};
    if (width != last.width || height != last.height) {
        last.cone = (Cone){greater(tan(width / 2), thinnest), greater(tan(height / 2), thinnest)};
        last.width = width;
        last.height = height;
    }
    return last.cone;
}

// In these coordinates every cone is round, with a half angle of 45 degrees.
static Vec3 rounded(Cone cone, Vec3 point) {
    return (Vec3){point.x, point.y / cone.slope_y, point.z / cone.slope_z};
}

static bool holds_rounded(Vec3 point) {
    return point.x >= 0 && point.y * point.y + point.z * point.z <= point.x * point.x;
}

// Projecting onto the cone shrinks each side's component by 1 + multiplier / slope². This is the
// point of the cone's surface that a multiplier gives.
static Vec3 surface_point(Cone cone, Vec3 toward, double multiplier) {
    double y = toward.y * cone.slope_y / (cone.slope_y * cone.slope_y + multiplier);
    double z = toward.z * cone.slope_z / (cone.slope_z * cone.slope_z + multiplier);
    return (Vec3){sqrt(y * y + z * z), y * cone.slope_y, z * cone.slope_z};
}

// The right multiplier has (1 - multiplier) * x = toward.x. As 1 / x is concave and nearly
// straight, Newton's method closes in from one side, starting from the root of the line that bounds
// it.
static double find_multiplier(Cone cone, Vec3 toward) {
    double square_y = cone.slope_y * cone.slope_y, square_z = cone.slope_z * cone.slope_z;
    double across_y = toward.y * toward.y * square_y, across_z = toward.z * toward.z * square_z;
    double lean = toward.x / sqrt(across_y + across_z);
    if (lean <= -1) // the whole cone points away
        return 1;
    double multiplier = greater(0, (1 - lean * greater(square_y, square_z)) / (1 + lean));
    for (int i = 0; i < 40; i++) {
        double per_y = 1 / (square_y + multiplier), per_z = 1 / (square_z + multiplier);
        double y = across_y * per_y * per_y, z = across_z * per_z * per_z;
        double ratio = toward.x / sqrt(y + z);
        double step = (1 - multiplier - ratio) / (1 + ratio * (y * per_y + z * per_z) / (y + z));
        multiplier += step;
        if (!(fabs(step) > 1e-5 * (multiplier + lesser(square_y, square_z))))
            break;
    }
    return multiplier >= 0 && multiplier < 1e100 ? multiplier : 1;
}

Vec3 cone_direction_toward(Cone cone, Vec3 toward) {
    if (holds_rounded(rounded(cone, toward)))
        return vec_unit(toward);
    if (toward.y == 0 && toward.z == 0)
        return (Vec3){1, 0, 0};
    // Any multiplier gives the right direction for a round cone.
    double multiplier = cone.slope_y == cone.slope_z ? 1 : find_multiplier(cone, toward);
    return vec_unit(surface_point(cone, toward, multiplier));
}

static void find_sides(Cone cone, Plane sides[CONE_SIDES]) {
    double per_y = 1 / cone.slope_y, per_z = 1 / cone.slope_z;
    Vec3 right = vec_unit((Vec3){-1, per_y, 0}), down = vec_unit((Vec3){-1, 0, per_z});
    Vec3 between = vec_unit((Vec3){-1, M_SQRT1_2 * per_y, M_SQRT1_2 * per_z});
    const Vec3 half[CONE_SIDES / 2] = {right, down, between, {between.x, between.y, -between.z}};
    for (size_t i = 0; i < CONE_SIDES / 2; i++) {
        sides[2 * i] = (Plane){half[i], 0};
        sides[2 * i + 1] = (Plane){{half[i].x, -half[i].y, -half[i].z}, 0};
    }
}

void cone_sides(Cone cone, Plane sides[CONE_SIDES]) {
    static _Thread_local struct {
        Cone cone;
        Plane sides[CONE_SIDES];
    } last;
    if (cone.slope_y != last.cone.slope_y || cone.slope_z != last.cone.slope_z)
        find_sides(last.cone = cone, last.sides);
    memcpy(sides, last.sides, sizeof last.sides);
}

bool cone_meet_plane(Cone cone, Plane plane, Vec3 *nearest) {
    Vec3 direction = cone_direction_toward(cone, plane.normal);
    double closing = vec_dot(direction, plane.normal);
    if (plane.offset < 0 || closing <= 1e-5) // the thinnest cone runs along a parallel plane
        return false;
    *nearest = vec_scale(direction, plane.offset / closing);
    return true;
}

// The cone is convex, so what it holds of a segment is one piece, whose ends are among the
// segment's own and its crossings of the surface.
static bool clip_segment(Cone cone, Segment *segment) {
    Vec3 from = rounded(cone, segment->from), to = rounded(cone, segment->to);
    double first = holds_rounded(from) ? 0 : INFINITY, last = holds_rounded(to) ? 1 : -INFINITY;
    if (first == 0 && last == 1)
        return true;
    Vec3 step = vec_sub(to, from), moment = vec_cross(from, step);
    // The quadratic's discriminant, in the form that keeps its digits for a thin cone.
    double discriminant = moment.y * moment.y + moment.z * moment.z - moment.x * moment.x;
    if (discriminant >= 0) {
        double a = step.y * step.y + step.z * step.z - step.x * step.x;
        double b = from.y * step.y + from.z * step.z - from.x * step.x;
        double c = from.y * from.y + from.z * from.z - from.x * from.x;
        double q = -(b + copysign(sqrt(discriminant), b));
        const double crossings[] = {q / a, c / q};
        for (size_t i = 0; i < 2; i++) {
            if (crossings[i] >= 0 && crossings[i] <= 1 && from.x + crossings[i] * step.x >= 0) {
                first = lesser(first, crossings[i]);
                last = greater(last, crossings[i]);
            }
        }
    }
    if (first > last)
        return false;
    *segment = (Segment){vec_between(segment->from, segment->to, first),
                         vec_between(segment->from, segment->to, last)};
    return true;
}

// Polygon and cone are convex, so the nearest point of the whole plane is the answer if the polygon
// holds it, and otherwise the answer is on an edge.
bool cone_meet_polygon(Cone cone, const Polygon *polygon, Vec3 normal, Vec3 *nearest) {
    Plane plane = plane_through(polygon->corners[0], normal);
    if (cone_meet_plane(cone, plane.offset < 0 ? plane_flip(plane) : plane, nearest) &&
        polygon_holds(polygon, normal, *nearest))
        return true;
    double least = INFINITY;
    for (size_t i = 0; i < polygon->count; i++) {
        Segment edge = {polygon->corners[i], polygon->corners[(i + 1) % polygon->count]};
        if (!clip_segment(cone, &edge))
            continue;
        Vec3 point = segment_nearest(edge, (Vec3){0, 0, 0});
        if (vec_dot(point, point) < least) {
            least = vec_dot(point, point);
            *nearest = point;
        }
    }
    return least < INFINITY;
}

bool cone_meet_ball(Cone cone, Vec3 centre, double radius, Vec3 *nearest) {
    Vec3 direction = cone_direction_toward(cone, centre);
    double range = ball_entry(radius, (Ray){vec_scale(centre, -1), direction});
    *nearest = vec_scale(direction, range);
    return range < INFINITY;
}
