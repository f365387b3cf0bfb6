#include "geometry/frustum.h"

// Looking inside a box that is less than this many times as wide as the pyramid saves little.
static const double SMALL_BOX = 3;

// In the world's frame or a body's.
typedef struct {
    Vec3 apex;
    Vec3 inwards[4]; // the normals of its sides
    double spread;   // its width a metre out
    double limit;    // below zero once something is found, which ends the search
} Pyramid;

static bool reaches(const Pyramid *pyramid, Bounds bounds) {
    Vec3 centre = vec_sub(bounds_centre(bounds), pyramid->apex);
    Vec3 half = vec_scale(bounds_size(bounds), 0.5);
    for (size_t i = 0; i < 4; i++)
        if (vec_dot(pyramid->inwards[i], centre) + vec_dot(vec_abs(pyramid->inwards[i]), half) < 0)
            return false;
    return true;
}

static double body_promise(void *context, Bounds bounds) {
    const Pyramid *pyramid = context;
    return reaches(pyramid, bounds) ? bounds_gap(bounds, (Bounds){pyramid->apex, pyramid->apex})
                                    : INFINITY;
}

static double triangles_promise(void *context, Bounds bounds) {
    Pyramid *pyramid = context;
    double distance = body_promise(pyramid, bounds), small = SMALL_BOX * pyramid->spread * distance;
    if (distance < pyramid->limit &&
        vec_dot(bounds_size(bounds), bounds_size(bounds)) < small * small)
        pyramid->limit = -1;
    return distance;
}

static void find_triangle(void *context, size_t triangle) {
    (void)triangle;
    ((Pyramid *)context)->limit = -1;
}

static bool reaches_ball(const Pyramid *pyramid, double radius) {
    for (size_t i = 0; i < 4; i++)
        if (vec_dot(vec_unit(pyramid->inwards[i]), pyramid->apex) > radius)
            return false;
    return true;
}

static void try_body(void *context, const Body *body) {
    Pyramid *pyramid = context, own = *pyramid;
    const Shape *shape = body->shape;
    own.apex = pose_unapply(body->pose, own.apex);
    for (size_t i = 0; i < 4; i++)
        own.inwards[i] = quat_rotate(quat_inverse(body->pose.attitude), own.inwards[i]);
    if (shape->radius == 0)
        shape_search(shape, &(TreeSearch){triangles_promise, find_triangle, &own, &own.limit});
    else if (reaches_ball(&own, shape->radius))
        own.limit = -1;
    pyramid->limit = own.limit;
}

bool frustum_may_hit(const Frustum *frustum, const Surroundings *surroundings) {
    const Vec3 *edges = frustum->edges;
    Pyramid pyramid = {
        .apex = frustum->apex, .spread = vec_distance(edges[0], edges[2]), .limit = frustum->max};
    double steepest = -1;
    for (size_t i = 0; i < 4; i++) {
        pyramid.inwards[i] = vec_cross(edges[i], edges[(i + 1) % 4]);
        steepest = greater(steepest, edges[i].z + pyramid.spread * pyramid.spread);
    }
    if (surroundings->seabed - frustum->apex.z <= greater(0, steepest) * frustum->max)
        return true;
    surroundings_search(surroundings,
                        &(BodySearch){body_promise, try_body, &pyramid, &pyramid.limit});
    return pyramid.limit < 0;
}
