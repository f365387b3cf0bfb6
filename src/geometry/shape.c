#include "geometry/shape.h"

#include "base/memory.h"
#include "base/random.h"

Shape *shape_new_sphere(double radius) {
    Shape *shape = memory_new(1, sizeof *shape);
    shape->references = 1;
    shape->radius = radius;
    shape->bounds = shape_bounds(shape, POSE_IDENTITY);
    return shape;
}

static Bounds triangle_bounds(const void *mesh, size_t index) {
    Triangle triangle = mesh_triangle(mesh, index);
    return bounds_include(bounds_of_segment((Segment){triangle.a, triangle.b}), triangle.c);
}

static RTCScene prepare_rays(const Mesh *mesh) {
    RTCScene scene = rtcNewScene(embree_device());
    rtcSetSceneFlags(scene, RTC_SCENE_FLAG_ROBUST); // or rays aimed at vertices leak
    RTCGeometry geometry = rtcNewGeometry(embree_device(), RTC_GEOMETRY_TYPE_TRIANGLE);
    rtcSetSharedGeometryBuffer(geometry, RTC_BUFFER_TYPE_VERTEX, 0, RTC_FORMAT_FLOAT3,
                               mesh->vertices, 0, sizeof *mesh->vertices, mesh->vertex_count);
    rtcSetSharedGeometryBuffer(geometry, RTC_BUFFER_TYPE_INDEX, 0, RTC_FORMAT_UINT3,
                               mesh->triangles, 0, sizeof *mesh->triangles, mesh->triangle_count);
    rtcCommitGeometry(geometry);
    rtcAttachGeometry(scene, geometry);
    rtcReleaseGeometry(geometry);
    rtcCommitScene(scene);
    return scene;
}

Shape *shape_new_mesh(Mesh mesh) {
    Shape *shape = memory_new(1, sizeof *shape);
    shape->references = 1;
    shape->mesh = mesh;
    shape->bounds = mesh_bounds(&mesh, POSE_IDENTITY);
    shape->solids = mesh_find_solids(&mesh);
    shape->tree = tree_new(mesh.triangle_count, triangle_bounds, &mesh);
    shape->rays = prepare_rays(&mesh);
    return shape;
}

Shape *shape_new_relief(Lattice lattice, double back) {
    Shape *shape = memory_new(1, sizeof *shape);
    shape->references = 1;
    shape->relief = relief_new(lattice, back);
    Bounds surface = relief_bounds(shape->relief);
    shape->bounds = bounds_include(surface, (Vec3){surface.low.x, surface.low.y, back});
    shape->rays = relief_rays(shape->relief);
    return shape;
}

Shape *shape_retain(Shape *shape) {
    shape->references++;
    return shape;
}

void shape_release(Shape *shape) {
    if (!shape || --shape->references > 0)
        return;
    if (shape->rays)
        rtcReleaseScene(shape->rays);
    relief_free(shape->relief);
    tree_free(shape->tree);
    free(shape->solids);
    mesh_free(&shape->mesh);
    free(shape);
}

Bounds shape_bounds(const Shape *shape, Pose pose) {
    if (shape->relief)
        return (Bounds){vec_add(shape->bounds.low, pose.position),
                        vec_add(shape->bounds.high, pose.position)};
    if (shape->radius == 0)
        return mesh_bounds(&shape->mesh, pose);
    Vec3 reach = {shape->radius, shape->radius, shape->radius};
    return (Bounds){vec_sub(pose.position, reach), vec_add(pose.position, reach)};
}

double shape_area(const Shape *shape) {
    double area = 4 * PI * shape->radius * shape->radius;
    for (size_t i = 0; i < shape->mesh.triangle_count; i++)
        area += vec_length(triangle_normal(mesh_triangle(&shape->mesh, i))) / 2;
    return area;
}

typedef struct {
    const Shape *shape;
    Ray ray;
    double limit;
    void (*crossed)(void *context, size_t triangle, double distance);
    void *context;
} Crossings;

static double crossing_promise(void *context, Bounds bounds) {
    return bounds_entry(bounds, ((Crossings *)context)->ray);
}

static void try_crossing(void *context, size_t triangle) {
    Crossings *search = context;
    double distance = triangle_entry(shape_triangle(search->shape, triangle), search->ray);
    if (distance < search->limit)
        search->crossed(search->context, triangle, distance);
}

void shape_each_crossing(const Shape *shape, Ray ray, double limit,
                         void (*crossed)(void *context, size_t triangle, double distance),
                         void *context) {
    Crossings search = {shape, ray, limit, crossed, context};
    shape_search(shape, &(TreeSearch){crossing_promise, try_crossing, &search, &search.limit});
}

typedef struct {
    const uint32_t *solids;
    uint64_t odd; // zero when each solid was crossed an even number of times
} Parity;

static void toggle_solid(void *context, size_t triangle, double distance) {
    (void)distance;
    Parity *parity = context;
    if (parity->solids[triangle])
        parity->odd ^= random_mix(0, parity->solids[triangle]);
}

bool shape_holds(const Shape *shape, Vec3 point) {
    if (shape->radius > 0)
        return vec_length(point) <= shape->radius;
    if (bounds_gap(shape->bounds, (Bounds){point, point}) > 0)
        return false;
    if (shape->relief)
        return relief_holds(shape->relief, point);
    // A direction that no drawn edge lies along, since a ray through an edge would count twice.
    Ray ray = {point, vec_unit((Vec3){0.5773502, 0.3819661, -0.7213475})};
    Parity parity = {shape->solids, 0};
    shape_each_crossing(shape, ray, INFINITY, toggle_solid, &parity);
    return parity.odd != 0;
}

typedef struct {
    Crossings search;
    size_t triangle;
} FirstCrossing;

static void keep_nearer(void *context, size_t triangle, double distance) {
    FirstCrossing *first = context;
    first->search.limit = distance;
    first->triangle = triangle;
}

// In doubles all the way, since a relief is wide and is often met at a shallow angle.
static double cast_at_relief(const Shape *shape, Ray ray, double limit, Vec3 *normal) {
    FirstCrossing first = {{shape, ray, limit, keep_nearer, &first}, 0};
    shape_search(shape,
                 &(TreeSearch){crossing_promise, try_crossing, &first.search, &first.search.limit});
    if (first.search.limit == limit)
        return INFINITY;
    *normal = vec_unit(triangle_normal(shape_triangle(shape, first.triangle)));
    return first.search.limit;
}

double shape_cast(const Shape *shape, Ray ray, double limit, Vec3 *normal) {
    if (shape->radius > 0) {
        double distance = ball_entry(shape->radius, ray);
        if (distance >= limit)
            return INFINITY;
        *normal = vec_unit(vec_along(ray.origin, ray.direction, distance));
        return distance;
    }
    if (shape->relief)
        return cast_at_relief(shape, ray, limit, normal);
    double entry = bounds_entry(shape->bounds, ray);
    if (!(entry < limit))
        return INFINITY;
    // Starting beside the shape keeps floats precise, and the ray small enough for Embree.
    double skipped = greater(0, entry - 1);
    Vec3 start = vec_along(ray.origin, ray.direction, skipped);
    struct RTCRayHit cast = {.ray = {.org_x = (float)start.x,
                                     .org_y = (float)start.y,
                                     .org_z = (float)start.z,
                                     .dir_x = (float)ray.direction.x,
                                     .dir_y = (float)ray.direction.y,
                                     .dir_z = (float)ray.direction.z,
                                     .tfar = (float)lesser(limit - skipped, 4 * WORLD_REACH),
                                     .mask = ~0U},
                             .hit = {.geomID = RTC_INVALID_GEOMETRY_ID}};
    embree_intersect(shape->rays, &cast);
    if (cast.hit.geomID == RTC_INVALID_GEOMETRY_ID)
        return INFINITY;
    Triangle triangle = mesh_triangle(&shape->mesh, cast.hit.primID);
    *normal = vec_unit(triangle_normal(triangle));
    double in_doubles = triangle_entry(triangle, ray); // may miss at an edge
    return in_doubles < INFINITY ? in_doubles : skipped + cast.ray.tfar;
}

typedef struct {
    const Shape *shape;
    Segment segment;
    Bounds around;
    double least;
    size_t triangle;
    bool is_long;
    // From the nearest so far towards the segment, which lies wholly beyond `front` that way.
    Vec3 way;
    double front;
} Nearest;

static double nearest_promise(void *context, Bounds bounds) {
    const Nearest *search = context;
    double gap = bounds_gap(bounds, search->around);
    if (gap >= search->least || !search->is_long)
        return gap;
    // The box round a long, slanting segment is mostly empty.
    Vec3 centre = bounds_centre(bounds), size = bounds_size(bounds);
    Vec3 way = vec_unit(vec_sub(centre, segment_nearest(search->segment, centre)));
    double beyond = vec_dot(way, centre) - vec_dot(vec_abs(way), size) / 2 -
                    greater(vec_dot(way, search->segment.from), vec_dot(way, search->segment.to));
    return greater(gap, beyond);
}

static void try_nearest(void *context, size_t index) {
    Nearest *search = context;
    Triangle triangle = shape_triangle(search->shape, index);
    double foremost =
        greater(vec_dot(search->way, triangle.a),
                greater(vec_dot(search->way, triangle.b), vec_dot(search->way, triangle.c)));
    if (search->front - foremost >= search->least)
        return;
    // It lies behind the plane through its nearest point, so most are ruled out by that alone.
    Vec3 nearest = triangle_nearest(triangle, search->segment.to);
    Vec3 away = vec_sub(search->segment.to, nearest);
    double at_end = vec_length(away);
    double at_start = vec_dot(away, vec_sub(search->segment.from, nearest)); // times `at_end`
    if (at_end >= search->least && at_start > search->least * at_end)
        return;
    double distance =
        at_start >= vec_dot(away, away) ? at_end : triangle_distance(triangle, search->segment);
    if (distance < search->least) {
        search->least = distance;
        search->triangle = index;
        Segment segment = search->segment;
        search->way = vec_unit(
            distance == at_end ? away
                               : vec_sub(segment.from, triangle_nearest(triangle, segment.from)));
        search->front =
            lesser(vec_dot(search->way, segment.from), vec_dot(search->way, segment.to));
    }
}

double shape_nearest_triangle(const Shape *shape, Segment segment, double limit, size_t *triangle) {
    Nearest search = {shape,
                      segment,
                      bounds_of_segment(segment),
                      limit,
                      0,
                      vec_distance(segment.from, segment.to) > 1,
                      .front = -INFINITY};
    if (bounds_gap(shape->bounds, search.around) < limit)
        shape_search(shape, &(TreeSearch){nearest_promise, try_nearest, &search, &search.least});
    *triangle = search.triangle;
    return search.least;
}

double shape_distance(const Shape *shape, Segment segment, double limit) {
    if (shape->radius > 0) {
        double to_centre = vec_length(segment_nearest(segment, (Vec3){0, 0, 0}));
        return clamp(to_centre - shape->radius, 0, limit);
    }
    size_t triangle = 0;
    return shape_holds(shape, segment.to)
               ? 0
               : shape_nearest_triangle(shape, segment, limit, &triangle);
}
