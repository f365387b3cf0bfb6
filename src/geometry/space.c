#include "geometry/space.h"

#include "base/memory.h"
#include "geometry/crowd.h"

// Round the shape's own box, which is quick and nearly tight.
static Bounds body_bounds(const void *bodies, size_t index) {
    const Body *body = (const Body *)bodies + index;
    if (body->shape->radius > 0)
        return shape_bounds(body->shape, body->pose);
    Bounds own = body->shape->bounds, bounds = BOUNDS_EMPTY;
    for (int corner = 0; corner < 8; corner++) {
        Vec3 point = {corner & 1 ? own.high.x : own.low.x, corner & 2 ? own.high.y : own.low.y,
                      corner & 4 ? own.high.z : own.low.z};
        bounds = bounds_include(bounds, pose_apply(body->pose, point));
    }
    return bounds;
}

double body_reach(const Body *body) {
    Bounds own = body->shape->bounds;
    return body->shape->radius > 0 ? body->shape->radius
                                   : vec_length(vec_max(vec_abs(own.low), vec_abs(own.high)));
}

Space *space_new(const Body *bodies, size_t count) {
    Space *space = memory_new(1, sizeof *space);
    space->count = count;
    space->bodies = memory_copy(bodies, count * sizeof *bodies);
    for (size_t i = 0; i < count; i++)
        shape_retain(bodies[i].shape);
    space->tree = tree_new(count, body_bounds, bodies);
    return space;
}

void space_free(Space *space) {
    if (!space)
        return;
    for (size_t i = 0; i < space->count; i++)
        shape_release(space->bodies[i].shape);
    tree_free(space->tree);
    free(space->bodies);
    free(space);
}

typedef struct {
    const Surroundings *surroundings;
    const BodySearch *search;
} Relay;

static double relay_promise(void *context, Bounds bounds) {
    const BodySearch *search = ((Relay *)context)->search;
    return search->promise(search->context, bounds);
}

static void relay_visit(void *context, size_t index) {
    const Relay *relay = context;
    relay->search->visit(relay->search->context, &relay->surroundings->fixed->bodies[index]);
}

static void relay_visit_crowd(void *context, size_t index) {
    const Relay *relay = context;
    const Body *body = &relay->surroundings->crowd->bodies[index];
    if (body->id != relay->surroundings->own_id)
        relay->search->visit(relay->search->context, body);
}

void surroundings_search(const Surroundings *surroundings, const BodySearch *search) {
    Relay relay = {surroundings, search};
    if (surroundings->fixed)
        tree_search(surroundings->fixed->tree,
                    &(TreeSearch){relay_promise, relay_visit, &relay, search->limit});
    for (size_t i = 0; i < surroundings->moving_count; i++)
        if (surroundings->moving[i].id != surroundings->own_id &&
            search->promise(search->context, body_bounds(surroundings->moving, i)) < *search->limit)
            search->visit(search->context, &surroundings->moving[i]);
    if (surroundings->crowd)
        box_tree_search(crowd_tree(surroundings->crowd),
                        &(TreeSearch){relay_promise, relay_visit_crowd, &relay, search->limit});
}

void surroundings_search_along(const Surroundings *surroundings, Ray ray,
                               const BodySearch *search) {
    Surroundings others = *surroundings;
    others.crowd = NULL;
    surroundings_search(&others, search);
    if (surroundings->crowd)
        box_tree_along(crowd_tree(surroundings->crowd), ray, search->limit, relay_visit_crowd,
                       &(Relay){surroundings, search});
}

typedef struct {
    Segment segment;
    double reach, least;
    double limit; // beyond both the reach and the nearest so far, nothing matters
    NearThing *near;
    void *context;
} Sweep;

static double sweep_promise(void *context, Bounds bounds) {
    return bounds_gap(bounds, bounds_of_segment(((Sweep *)context)->segment));
}

static void note_distance(Sweep *sweep, double distance) {
    sweep->least = lesser(sweep->least, distance);
    sweep->limit = greater(sweep->least, sweep->reach);
}

static void sweep_body(void *context, const Body *body) {
    Sweep *sweep = context;
    Segment own = {pose_unapply(body->pose, sweep->segment.from),
                   pose_unapply(body->pose, sweep->segment.to)};
    double distance = shape_distance(body->shape, own, sweep->limit);
    note_distance(sweep, distance);
    if (distance < sweep->reach)
        sweep->near(sweep->context, body->id, distance,
                    shape_distance(body->shape, (Segment){own.to, own.to}, sweep->reach));
}

double surroundings_sweep(const Surroundings *surroundings, Segment segment, double reach,
                          NearThing *near, void *context) {
    Sweep sweep = {segment, reach, INFINITY, INFINITY, near, context};
    double at_end = greater(0, surroundings->seabed - segment.to.z);
    note_distance(&sweep, clamp(surroundings->seabed - segment.from.z, 0, at_end));
    if (sweep.least < reach)
        near(context, ID_SEABED, sweep.least, at_end);
    surroundings_search(surroundings,
                        &(BodySearch){sweep_promise, sweep_body, &sweep, &sweep.limit});
    return sweep.least;
}
