// Gilbert, Johnson and Keerthi's search for the least distance, which libccd does not give.
#include "geometry/contact.h"

enum { MOST_TURNS = 48 };

static Vec3 corner_towards(const Convex *convex, Vec3 direction) {
    Convex core = {convex->count, convex->corners, .radius = 0};
    return convex_support(&core, direction);
}

// Both are in one frame, and their radii are left out. It is a bound from below at every turn, so
// it is 0 where they overlap, and it may stop at `limit`.
static double core_distance(const Convex *a, const Convex *b, Vec3 guess, double limit) {
    const Vec3 origin = {0, 0, 0};
    Triangle simplex = {0};
    Vec3 nearest = guess;
    double least = 0;
    for (int turn = 0; turn < MOST_TURNS && vec_length(nearest) > 1e-12; turn++) {
        Vec3 along = vec_unit(nearest);
        Vec3 point = vec_sub(corner_towards(b, vec_scale(along, -1)), corner_towards(a, along));
        least = greater(least, vec_dot(point, along));
        if (least >= limit || (turn > 0 && vec_length(nearest) - least < 1e-8))
            break;
        Triangle was = turn > 0 ? simplex : (Triangle){point, point, point};
        const Triangle faces[] = {
            {was.a, was.b, point}, {was.b, was.c, point}, {was.c, was.a, point}};
        for (size_t i = 0; i < 3; i++) {
            Vec3 found = triangle_nearest(faces[i], origin);
            if (i == 0 || vec_dot(found, found) < vec_dot(nearest, nearest)) {
                nearest = found;
                simplex = faces[i];
            }
        }
    }
    return least;
}

typedef struct {
    Collider hull;
    const Shape *shape;
    double limit;
} Measure;

// All of the box is beyond the plane through its nearest point.
static double gap_to_box(void *context, Bounds bounds) {
    Collider hull = ((const Measure *)context)->hull;
    Vec3 middle = hull.pose.position;
    Vec3 way = vec_sub(vec_max(bounds.low, vec_min(middle, bounds.high)), middle);
    Vec3 own = quat_rotate(quat_inverse(hull.pose.attitude), vec_unit(way));
    return vec_length(way) - vec_dot(convex_support(hull.convex, own), own);
}

// The other is in the hull's own frame.
static void measure_to(Measure *measure, Convex other, Vec3 guess) {
    double radii = measure->hull.convex->radius + other.radius;
    double distance = core_distance(measure->hull.convex, &other, guess, measure->limit + radii);
    measure->limit = clamp(distance - radii, 0, measure->limit);
}

static void measure_triangle(void *context, size_t index) {
    Measure *measure = context;
    Triangle t =
        triangle_apply(pose_inverse(measure->hull.pose), shape_triangle(measure->shape, index));
    measure_to(measure, (Convex){3, (Vec3[]){t.a, t.b, t.c}, .radius = 0},
               triangle_nearest(t, (Vec3){0, 0, 0}));
}

static void measure_body(void *context, const Body *body) {
    Measure *whole = context;
    if (body->shape->radius > 0) {
        Vec3 centre = pose_unapply(whole->hull.pose, body->pose.position);
        measure_to(whole, (Convex){1, &centre, .radius = body->shape->radius}, centre);
        return;
    }
    Measure part = {{whole->hull.convex, pose_compose(pose_inverse(body->pose), whole->hull.pose)},
                    body->shape,
                    whole->limit};
    if (shape_holds(body->shape, part.hull.pose.position))
        part.limit = 0;
    else
        shape_search(body->shape, &(TreeSearch){gap_to_box, measure_triangle, &part, &part.limit});
    whole->limit = part.limit;
}

double hull_distance(Collider hull, const Surroundings *surroundings, double limit) {
    Measure measure = {hull, .limit = limit};
    surroundings_search(surroundings,
                        &(BodySearch){gap_to_box, measure_body, &measure, &measure.limit});
    return measure.limit;
}
