// Spheres and capsules meet in closed form, and all else by libccd's portal refinement.
#include "geometry/contact.h"

#include <ccd/ccd.h>

// A triangle's edge must be this much deeper than a face to count, or hulls would trip on the
// seams of flat ground.
static const double SEAM = 0.003;

Contact contact_with_plane(Collider hull, Plane plane) {
    const Convex *convex = hull.convex;
    Plane own = plane_unapply(hull.pose, plane);
    Vec3 sum = {0, 0, 0};
    double weight = 0, deepest = -INFINITY;
    for (size_t i = 0; i < convex->count; i++) {
        double depth = plane_height(own, convex->corners[i]) + convex->radius;
        deepest = greater(deepest, depth);
        sum = vec_along(sum, convex->corners[i], greater(depth, 0));
        weight += greater(depth, 0);
    }
    // Between the corners that are in, so that a hull can lie flat.
    Vec3 middle =
        vec_along(vec_scale(sum, weight > 0 ? 1 / weight : 0), own.normal, convex->radius);
    return (Contact){pose_apply(hull.pose, middle), vec_scale(plane.normal, -1), deepest};
}

static Segment spine_of(Collider hull) {
    return (Segment){pose_apply(hull.pose, hull.convex->corners[0]),
                     pose_apply(hull.pose, hull.convex->corners[hull.convex->count - 1])};
}

static Contact between_rounded(Collider hull, Collider other) {
    Segment a = spine_of(hull), b = spine_of(other);
    Vec3 along = vec_sub(a.to, a.from), beside = vec_sub(b.to, b.from);
    Vec3 common = vec_cross(along, beside);
    double squared = vec_dot(common, common);
    double share = squared > 1e-8 * vec_dot(along, along) * vec_dot(beside, beside)
                       ? vec_dot(vec_cross(vec_sub(b.from, a.from), beside), common) / squared
                       : 0.5;
    Vec3 there = segment_nearest(b, vec_along(a.from, along, clamp(share, 0, 1)));
    Vec3 here = segment_nearest(a, there);
    double gap = vec_distance(here, there);
    Vec3 normal = gap > 1e-9    ? vec_scale(vec_sub(here, there), 1 / gap)
                  : squared > 0 ? vec_unit(common)
                                : quat_rotate(hull.pose.attitude, (Vec3){0, 1, 0});
    return (Contact){vec_along(there, normal, other.convex->radius), normal,
                     hull.convex->radius + other.convex->radius - gap};
}

typedef struct {
    Collider hull;
    Vec3 inside;
} Solid;

static Vec3 from_ccd(const ccd_vec3_t *vector) {
    return (Vec3){vector->v[0], vector->v[1], vector->v[2]};
}

static void find_support(const void *solid, const ccd_vec3_t *direction, ccd_vec3_t *found) {
    Collider hull = ((const Solid *)solid)->hull;
    Vec3 own = quat_rotate(quat_inverse(hull.pose.attitude), from_ccd(direction));
    own = hull.convex->radius > 0 ? vec_unit(own) : own; // only rounding needs its length
    Vec3 point = pose_apply(hull.pose, convex_support(hull.convex, own));
    ccdVec3Set(found, (ccd_real_t)point.x, (ccd_real_t)point.y, (ccd_real_t)point.z);
}

static void find_inside(const void *solid, ccd_vec3_t *found) {
    Vec3 point = ((const Solid *)solid)->inside;
    ccdVec3Set(found, (ccd_real_t)point.x, (ccd_real_t)point.y, (ccd_real_t)point.z);
}

// libccd's tolerances are absolute, so it works about the hull's own place.
static Contact between_solids(Collider hull, Solid other) {
    Vec3 origin = hull.pose.position;
    hull.pose.position = (Vec3){0, 0, 0};
    other.hull.pose.position = vec_sub(other.hull.pose.position, origin);
    other.inside = vec_sub(other.inside, origin);
    ccd_t ccd;
    CCD_INIT(&ccd);
    ccd.support1 = ccd.support2 = find_support;
    ccd.center1 = ccd.center2 = find_inside;
    ccd.max_iterations = 64;
    ccd_real_t depth = 0;
    ccd_vec3_t way_out, point;
    if (ccdMPRPenetration(&other, &(Solid){.hull = hull}, &ccd, &depth, &way_out, &point) != 0)
        return (Contact){0};
    Contact contact = {vec_add(origin, from_ccd(&point)), from_ccd(&way_out), depth};
    bool usable = vec_length(contact.normal) > 0.5 && isfinite(vec_length(contact.point));
    return usable ? contact : (Contact){0};
}

Contact contact_with_hull(Collider hull, Collider other) {
    if (hull.convex->count <= 2 && other.convex->count <= 2)
        return between_rounded(hull, other);
    return between_solids(hull, (Solid){other, other.pose.position});
}

// Both are in the mesh's frame.
typedef struct {
    Collider hull;
    const Shape *shape;
    double limit, best;
    Contact contact;
} MeshSearch;

static double gap_to_middle(void *context, Bounds bounds) {
    Collider hull = *(const Collider *)context;
    return bounds_gap(bounds, (Bounds){hull.pose.position, hull.pose.position}) -
           hull.convex->reach;
}

static void meet_triangle(void *context, size_t index) {
    MeshSearch *search = context;
    Collider hull = search->hull;
    Triangle triangle = shape_triangle(search->shape, index);
    Plane face = plane_through(triangle.a, vec_unit(triangle_normal(triangle)));
    face = plane_height(face, hull.pose.position) > 0 ? plane_flip(face) : face;
    Contact contact = contact_with_plane(hull, face);
    if (contact.depth <= 0 || contact.depth + SEAM <= search->best || vec_length(face.normal) == 0)
        return;
    Vec3 under = vec_along(contact.point, face.normal, -plane_height(face, contact.point));
    double score = contact.depth + SEAM;
    if (vec_distance(triangle_nearest(triangle, under), under) > 1e-6) {
        Vec3 nearest = triangle_nearest(triangle, hull.pose.position);
        if (vec_distance(nearest, hull.pose.position) >= hull.convex->reach)
            return;
        Convex flat = {.count = 3, .corners = (Vec3[]){triangle.a, triangle.b, triangle.c}};
        Vec3 middle = vec_scale(vec_add(triangle.a, vec_add(triangle.b, triangle.c)), 1.0 / 3);
        Vec3 inside = vec_along(nearest, vec_unit(vec_sub(middle, nearest)), 1e-4);
        contact = between_solids(hull, (Solid){{&flat, POSE_IDENTITY}, inside});
        score = contact.depth;
    }
    if (score > search->best) {
        search->best = score;
        search->contact = contact;
    }
}

static Contact contact_with_mesh(Collider hull, const Shape *shape) {
    Vec3 middle = hull.pose.position;
    if (shape_holds(shape, middle)) {
        size_t index = 0;
        shape_nearest_triangle(shape, (Segment){middle, middle}, INFINITY, &index);
        Vec3 way_out = triangle_nearest(shape_triangle(shape, index), middle);
        if (vec_distance(way_out, middle) > 0)
            return contact_with_plane(hull,
                                      plane_through(way_out, vec_unit(vec_sub(middle, way_out))));
    }
    MeshSearch search = {.hull = hull, .shape = shape};
    shape_search(shape, &(TreeSearch){gap_to_middle, meet_triangle, &search, &search.limit});
    return search.contact;
}

Contact contact_with_body(Collider hull, const Body *body) {
    if (body->shape->radius > 0) {
        Convex ball = {1, &(Vec3){0, 0, 0}, .radius = body->shape->radius};
        return contact_with_hull(hull, (Collider){&ball, body->pose});
    }
    hull.pose = pose_compose(pose_inverse(body->pose), hull.pose);
    Contact contact = contact_with_mesh(hull, body->shape);
    return (Contact){pose_apply(body->pose, contact.point),
                     quat_rotate(body->pose.attitude, contact.normal), contact.depth};
}
