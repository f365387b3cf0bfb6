// Trees of boxes are walked nearest first, skipping each box that is outside the cone, behind a
// wall, or farther than the best echo so far. Each triangle that is left is cut to the part that
// the pool does not hide, and gives its nearest point inside the cone.
#include "geometry/cone_search.h"

#include "geometry/cone.h"

enum {
    MOST_FENCES = CONE_SIDES + POOL_SIDES + 2,
    MOST_SHADOW_DEPTH = 64,
};

// The planes beyond which nothing can be heard, and the sensor, in the frame of one tree.
typedef struct {
    Vec3 eye;
    size_t count;
    Plane planes[MOST_FENCES];
} Fences;

typedef struct {
    const Beam *beam;
    const PoolSight *sight;
    Cone cone;
    double least_incidence;
    Fences in_sensor, in_world; // the cone's sides come first, then the walls
    Echo echo;
} Search;

// One body's turn.
typedef struct {
    Search *search;
    const Body *body;
    Pose in_sensor;
    Fences fences;
    bool from_behind_only;
} Visit;

// As plane_unapply, for many.
static void planes_unapply(const Pose *pose, const Plane *planes, size_t count, Plane *moved) {
    Vec3 x = quat_rotate(pose->attitude, (Vec3){1, 0, 0}), at = pose->position;
    Vec3 y = quat_rotate(pose->attitude, (Vec3){0, 1, 0}), z = vec_cross(x, y);
    for (size_t i = 0; i < count; i++) {
        Vec3 normal = planes[i].normal;
        moved[i] = (Plane){{vec_dot(normal, x), vec_dot(normal, y), vec_dot(normal, z)},
                           -plane_height(planes[i], at)};
    }
}

static void fences_unapply(Pose pose, const Fences *fences, Fences *moved) {
    moved->eye = pose_unapply(pose, fences->eye);
    moved->count = fences->count;
    planes_unapply(&pose, fences->planes, fences->count, moved->planes);
}

static double fences_promise(const Fences *fences, Bounds bounds) {
    Vec3 centre = bounds_centre(bounds), half = vec_scale(bounds_size(bounds), 0.5);
    for (size_t i = 0; i < fences->count; i++)
        if (plane_height(fences->planes[i], centre) >
            vec_dot(vec_abs(fences->planes[i].normal), half) + 1e-9)
            return INFINITY;
    return bounds_gap(bounds, (Bounds){fences->eye, fences->eye});
}

static void start_search(Search *search, const Beam *beam, const PoolSight *sight) {
    search->beam = beam;
    search->sight = sight;
    search->cone = cone_from_angles(beam->width, beam->height);
    search->least_incidence = beam->grazing > 0 ? sin(beam->grazing) : 0;
    search->echo = (Echo){.range = beam->max};
}

// Puts the walls in the sensor's frame, and ends the search where one of them cuts the cone off.
static size_t face_walls(Search *search, const PoolSight *sight, Plane *walls) {
    if (!sight)
        return 0;
    size_t count = sight->wall_count;
    planes_unapply(&search->beam->pose, sight->walls, count, walls);
    for (size_t i = 0; i < count; i++) {
        walls[i].offset = greater(walls[i].offset, 0);
        search->echo.range = lesser(search->echo.range, cone_cut_off(search->cone, walls[i]));
    }
    return count;
}

static void raise_fences(Search *search) {
    const Beam *beam = search->beam;
    Fences *fences = &search->in_sensor;
    fences->eye = (Vec3){0, 0, 0};
    fences->count = CONE_SIDES;
    cone_sides(search->cone, fences->planes);
    Plane walls[POOL_SIDES + 2];
    for (size_t i = 0, count = face_walls(search, search->sight, walls); i < count; i++) {
        walls[i].offset += 1e-6; // what lies flat on it is not behind it
        if (cone_may_reach(search->cone, walls[i], search->echo.range))
            fences->planes[fences->count++] = walls[i];
    }
    fences_unapply(pose_inverse(beam->pose), fences, &search->in_world);
}

// Points and polygons are in the sensor's frame from here on.

static void hear(Search *search, Vec3 point, Vec3 normal, uint32_t id) {
    double range = vec_length(point);
    double incidence = range > 1e-5 ? fabs(vec_dot(normal, point)) / range : 1;
    if (range < search->echo.range && incidence >= search->least_incidence)
        search->echo = (Echo){range, incidence, id};
}

static bool in_shadow(const Search *search, Vec3 point, Shadow *shadow) {
    return search->sight &&
           pool_shadows(search->sight, pose_apply(search->beam->pose, point), shadow);
}

// If the polygon's nearest point is in a shadow, that shadow is cut away and the rest is tried.
// Where that takes too many cuts, the point counts as heard: better a false echo than a lost one.
static void try_unshadowed(Search *search, Polygon *polygon, Vec3 normal, uint32_t id, int depth) {
    Vec3 point;
    if (!cone_meet_polygon(search->cone, polygon, normal, &point) ||
        vec_length(point) >= search->echo.range)
        return;
    Shadow shadow;
    if (depth == MOST_SHADOW_DEPTH || !in_shadow(search, point, &shadow)) {
        hear(search, point, normal, id);
        return;
    }
    for (size_t i = 0; i < shadow.count; i++) {
        Plane plane = plane_unapply(search->beam->pose, shadow.planes[i]);
        Polygon lit = *polygon;
        if (polygon_clip(&lit, plane))
            try_unshadowed(search, &lit, normal, id, depth + 1);
        if (!polygon_clip(polygon, plane_flip(plane)))
            return;
    }
}

static void try_polygon(Search *search, Polygon *polygon, Vec3 normal, uint32_t id) {
    Plane plane = plane_through(polygon->corners[0], normal);
    if (fabs(plane.offset) >= search->echo.range ||
        (fabs(plane.offset) > 1e-9 &&
         !cone_may_reach(search->cone, plane.offset < 0 ? plane_flip(plane) : plane,
                         search->echo.range)))
        return;
    for (size_t i = CONE_SIDES; i < search->in_sensor.count; i++)
        if (!polygon_clip(polygon, search->in_sensor.planes[i]))
            return;
    try_unshadowed(search, polygon, normal, id, 0);
}

static void try_triangle(Search *search, Triangle triangle, uint32_t id) {
    Polygon polygon;
    polygon.count = 3;
    polygon.corners[0] = triangle.a;
    polygon.corners[1] = triangle.b;
    polygon.corners[2] = triangle.c;
    Vec3 normal = vec_unit(triangle_normal(triangle));
    if (vec_dot(normal, normal) > 0)
        try_polygon(search, &polygon, normal, id);
}

// A patch of a sphere, given by directions from its centre, is split until it is flat to 0.5 mm.
static void try_sphere_patch(Search *search, const Body *body, Vec3 centre, Triangle patch) {
    double radius = body->shape->radius;
    Vec3 middle = vec_unit(vec_add(patch.a, vec_add(patch.b, patch.c)));
    double chord = greater(vec_distance(middle, patch.a),
                           greater(vec_distance(middle, patch.b), vec_distance(middle, patch.c)));
    Vec3 around = vec_along(centre, middle, radius);
    if (vec_length(around) - chord * radius >= search->echo.range)
        return;
    for (size_t i = 0; i < search->in_sensor.count; i++)
        if (plane_height(search->in_sensor.planes[i], around) > chord * radius)
            return;
    if (radius * chord * chord / 2 < 5e-4) {
        Triangle flat = {vec_along(centre, patch.a, radius), vec_along(centre, patch.b, radius),
                         vec_along(centre, patch.c, radius)};
        try_triangle(search, flat, body->id);
        return;
    }
    Vec3 ab = vec_unit(vec_add(patch.a, patch.b)), bc = vec_unit(vec_add(patch.b, patch.c));
    Vec3 ca = vec_unit(vec_add(patch.c, patch.a));
    try_sphere_patch(search, body, centre, (Triangle){ab, bc, ca});
    try_sphere_patch(search, body, centre, (Triangle){patch.a, ab, ca});
    try_sphere_patch(search, body, centre, (Triangle){patch.b, bc, ab});
    try_sphere_patch(search, body, centre, (Triangle){patch.c, ca, bc});
}

static bool is_hidden(const Search *search, Vec3 point) {
    for (size_t i = CONE_SIDES; i < search->in_sensor.count; i++)
        if (plane_height(search->in_sensor.planes[i], point) > 0)
            return true;
    Shadow shadow;
    return in_shadow(search, point, &shadow);
}

static void try_sphere(Search *search, const Body *body) {
    Vec3 centre = pose_unapply(search->beam->pose, body->pose.position), point;
    if (!cone_meet_ball(search->cone, centre, body->shape->radius, &point) ||
        vec_length(point) >= search->echo.range)
        return;
    if (!is_hidden(search, point)) {
        hear(search, point, vec_unit(vec_sub(point, centre)), body->id);
        return;
    }
    for (int octant = 0; octant < 8; octant++) {
        Triangle patch = {
            {octant & 1 ? 1 : -1, 0, 0}, {0, octant & 2 ? 1 : -1, 0}, {0, 0, octant & 4 ? 1 : -1}};
        try_sphere_patch(search, body, centre, patch);
    }
}

static double triangle_promise(void *context, Bounds bounds) {
    return fences_promise(&((Visit *)context)->fences, bounds);
}

static void visit_triangle(void *context, size_t index) {
    Visit *visit = context;
    Triangle triangle = shape_triangle(visit->body->shape, index);
    for (size_t i = 0; i < visit->fences.count; i++) {
        Plane fence = visit->fences.planes[i];
        if (plane_height(fence, triangle.a) > 0 && plane_height(fence, triangle.b) > 0 &&
            plane_height(fence, triangle.c) > 0)
            return;
    }
    triangle = triangle_apply(visit->in_sensor, triangle);
    if (!visit->from_behind_only || vec_dot(triangle_normal(triangle), triangle.a) > 0)
        try_triangle(visit->search, triangle, visit->body->id);
}

static void try_mesh(Search *search, const Body *body, bool from_behind_only) {
    Visit visit;
    visit.search = search;
    visit.body = body;
    visit.in_sensor = pose_compose(pose_inverse(search->beam->pose), body->pose);
    visit.from_behind_only = from_behind_only;
    fences_unapply(body->pose, &search->in_world, &visit.fences);
    shape_search(body->shape,
                 &(TreeSearch){triangle_promise, visit_triangle, &visit, &search->echo.range});
}

static double body_promise(void *context, Bounds bounds) {
    return fences_promise(&((Search *)context)->in_world, bounds);
}

static void visit_body(void *context, const Body *body) {
    Search *search = context;
    if (shape_holds(body->shape, pose_unapply(body->pose, search->beam->pose.position)))
        search->echo = (Echo){0, 1, body->id};
    else if (body->shape->radius > 0)
        try_sphere(search, body);
    else
        try_mesh(search, body, false);
}

static void try_seabed(Search *search, double depth) {
    Pose sensor = search->beam->pose;
    if (!cone_may_reach(search->cone, plane_unapply(sensor, (Plane){{0, 0, 1}, depth}),
                        search->echo.range))
        return;
    double reach = search->beam->max;
    Polygon bed = {.count = 4};
    for (int i = 0; i < 4; i++) {
        Vec3 corner = {sensor.position.x + (i == 0 || i == 3 ? reach : -reach),
                       sensor.position.y + (i < 2 ? reach : -reach), depth};
        bed.corners[i] = pose_unapply(sensor, corner);
    }
    try_polygon(search, &bed, quat_rotate(quat_inverse(sensor.attitude), (Vec3){0, 0, 1}),
                ID_SEABED);
}

Echo cone_search(const Beam *beam, const Surroundings *surroundings, const PoolSight *sight) {
    Search search;
    start_search(&search, beam, sight);
    raise_fences(&search);
    if (surroundings->seabed < INFINITY)
        try_seabed(&search, surroundings->seabed);
    surroundings_search(surroundings,
                        &(BodySearch){body_promise, visit_body, &search, &search.echo.range});
    return search.echo;
}

Echo cone_search_pool(const Beam *beam, const PoolSight *sight) {
    Search search;
    start_search(&search, beam, NULL);
    Plane walls[POOL_SIDES + 2];
    size_t count = face_walls(&search, sight, walls);
    if (beam->grazing > 0 || sight->pool->lining) // that wall may give no echo
        search.echo.range = beam->max;
    for (size_t i = 0; i < count; i++) {
        Vec3 point;
        if (cone_may_reach(search.cone, walls[i], search.echo.range) &&
            cone_meet_plane(search.cone, walls[i], &point))
            hear(&search, point, walls[i].normal, ID_POOL);
    }
    const Pool *pool = sight->pool;
    if (pool->lining) {
        raise_fences(&search);
        try_mesh(&search, &(Body){pool->lining, pool->spec.place, ID_POOL}, true);
    }
    return search.echo;
}
