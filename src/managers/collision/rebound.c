// One vehicle's contacts: an impulse through its whole mass matrix, with friction, and then a shift
// out of what it has entered.
#include "geometry/beam.h"
#include "managers/collision/response.h"

// Hulls are left this far inside, in metres, so that a resting contact lasts.
static const double SLOP = 0.001;
static const double FRICTION = 0.3;
// The share of the closing speed that comes back, above a speed at which things just come to rest.
static const double BOUNCE = 0.2, LEAST_BOUNCING_SPEED = 0.2;
enum { PASSES = 3 }; // over what stands still, for corners

typedef struct {
    const Response *response;
    size_t index;
    const Vehicle *vehicle;
    const VehicleState *was;
    VehicleState *state; // a copy, once there is a contact; until then NULL
    VehicleState copy;
    Collider hull;
    Rebound *rebound;
    size_t touched_count;
    bool pushed;
    double limit;
} Meeting;

// The other side of a contact. Without a model nothing can move it.
typedef struct {
    uint32_t id;
    Vec3 velocity; // at the contact
    const VehicleModel *model;
    const VehicleState *state;
    double share; // of the overlap that the first must give way by
} Obstruction;

static bool has_mass(const Vehicle *vehicle, const VehicleState *state) {
    return vehicle->motion == MOTION_FORCES && !state->diverged;
}

// What gives way to what: forces to all, and kinematic motion to all but those, while it moves.
static int firmness(const Vehicle *vehicle, const VehicleState *state) {
    bool moves = vec_length(state->velocity) + vec_length(state->spin) > 0;
    return has_mass(vehicle, state) ? 0 : vehicle->motion == MOTION_KINEMATIC && moves ? 1 : 2;
}

static bool was_touching(const Meeting *meeting, uint32_t id) {
    for (size_t i = 0; i < MOST_CONTACTS; i++)
        if (meeting->vehicle->touched[i] == id)
            return true;
    return false;
}

// With more contacts than can be remembered, the old ones are kept and the new ones wait.
static void note_touch(Meeting *meeting, uint32_t id, double closing) {
    Rebound *rebound = meeting->rebound;
    size_t slot = meeting->touched_count;
    for (size_t i = 0; i < meeting->touched_count; i++)
        if (rebound->touched[i] == id)
            return;
    bool old = was_touching(meeting, id);
    for (size_t i = 0; old && slot == MOST_CONTACTS && i < MOST_CONTACTS; i++)
        slot = rebound->speeds[i] >= 0 ? i : slot;
    if (slot == MOST_CONTACTS)
        return;
    meeting->touched_count += slot == meeting->touched_count;
    rebound->touched[slot] = id;
    rebound->speeds[slot] = old ? -1 : (float)greater(closing, 0);
}

static double mobility(const Meeting *meeting, const Obstruction *other, Vec3 point, Vec3 along) {
    return vehicle_mobility(meeting->vehicle->squad->model, meeting->state, point, along) +
           (other->model ? vehicle_mobility(other->model, other->state, point, along) : 0);
}

// Along one line, an impulse of up to twice that which stops the closing can only take energy away.
static void bounce(Meeting *meeting, const Obstruction *other, Contact contact, Vec3 relative) {
    double closing = -vec_dot(relative, contact.normal);
    Vec3 sliding = vec_along(relative, contact.normal, closing), aside = vec_unit(sliding);
    double push = closing / mobility(meeting, other, contact.point, contact.normal);
    double grip = vec_length(sliding) > 1e-9
                      ? vec_length(sliding) / mobility(meeting, other, contact.point, aside)
                      : 0;
    Vec3 impulse =
        vec_along(vec_scale(contact.normal, push), aside, -lesser(grip, FRICTION * push));
    Vec3 line = vec_unit(impulse);
    double stopping = -vec_dot(relative, line) / mobility(meeting, other, contact.point, line);
    double size =
        lesser(vec_length(impulse), stopping) * (closing > LEAST_BOUNCING_SPEED ? 1 + BOUNCE : 1);
    vehicle_apply_impulse(meeting->vehicle->squad->model, meeting->state, contact.point,
                          vec_scale(line, size));
}

static void shift(Meeting *meeting, Vec3 by) {
    meeting->state->pose.position = vec_add(meeting->state->pose.position, by);
    meeting->hull.pose.position = vec_add(meeting->hull.pose.position, by);
}

static VehicleState *own_state(Meeting *meeting) {
    if (!meeting->state) {
        meeting->copy = *meeting->was;
        meeting->state = &meeting->copy;
    }
    return meeting->state;
}

static void meet(Meeting *meeting, Obstruction other, Contact contact) {
    if (!(contact.depth > 0))
        return;
    VehicleState *state = own_state(meeting);
    Vec3 relative = vec_sub(vehicle_velocity_at(state, contact.point), other.velocity);
    double closing = -vec_dot(relative, contact.normal);
    note_touch(meeting, other.id, closing);
    if (other.share == 0 || firmness(meeting->vehicle, meeting->was) == 2)
        return;
    if (closing > 1e-12 && has_mass(meeting->vehicle, state))
        bounce(meeting, &other, contact, relative);
    else if (closing > 0)
        state->velocity = vec_along(state->velocity,
                                    quat_rotate(quat_inverse(state->pose.attitude), contact.normal),
                                    closing * other.share);
    shift(meeting, vec_scale(contact.normal, other.share * greater(0, contact.depth - SLOP)));
    meeting->pushed |= contact.depth > 2 * SLOP || closing > 0.01;
}

static void meet_plane(Meeting *meeting, uint32_t id, Plane plane) {
    if (plane_height(plane, meeting->hull.pose.position) + meeting->hull.convex->reach <
        -CONTACT_RELEASE)
        return;
    Contact contact = contact_with_plane(meeting->hull, plane);
    if (contact.depth > -CONTACT_RELEASE && was_touching(meeting, id))
        note_touch(meeting, id, 0);
    meet(meeting, (Obstruction){id, .share = 1}, contact);
}

static void meet_body(Meeting *meeting, const Body *body, Vec3 velocity) {
    Convex thicker = *meeting->hull.convex;
    thicker.radius += CONTACT_RELEASE;
    thicker.reach += CONTACT_RELEASE;
    Contact contact = contact_with_body(meeting->hull, body);
    if (contact.depth > 0)
        meet(meeting, (Obstruction){body->id, velocity, .share = 1}, contact);
    else if (was_touching(meeting, body->id) &&
             contact_with_body((Collider){&thicker, meeting->hull.pose}, body).depth > 0)
        note_touch(meeting, body->id, 0);
}

static double gap_to_hull(void *context, Bounds bounds) {
    const Collider *hull = &((const Meeting *)context)->hull;
    return bounds_gap(bounds, (Bounds){hull->pose.position, hull->pose.position}) -
           hull->convex->reach;
}

static void meet_fixed_body(void *meeting, const Body *body) {
    meet_body(meeting, body, (Vec3){0, 0, 0});
}

static void meet_pool(Meeting *meeting, const Pool *pool) {
    for (size_t i = 0; i < pool->side_count; i++)
        meet_plane(meeting, ID_POOL, pool->sides[i]);
    Vec3 middle = pool->spec.place.position, out = vec_sub(meeting->hull.pose.position, middle);
    out = vec_unit((Vec3){out.x, out.y, 0});
    if (pool->spec.shape == POOL_ROUND && vec_length(out) > 0) {
        // The wall curves, so it is met where the hull stands out farthest.
        Pose pose = meeting->hull.pose;
        Vec3 own = quat_rotate(quat_inverse(pose.attitude), out);
        out = vec_sub(pose_apply(pose, convex_support(meeting->hull.convex, own)), middle);
        out = vec_unit((Vec3){out.x, out.y, 0});
        meet_plane(meeting, ID_POOL,
                   plane_through(vec_along(middle, out, pool->spec.size.x / 2), out));
    } else if (pool->spec.shape == POOL_MESH) {
        meet_fixed_body(meeting, &(Body){pool->lining, pool->spec.place, ID_POOL});
    }
}

// A step that is long for this hull may have taken its middle through something thin.
static void undo_tunnelling(Meeting *meeting, const Surroundings *still) {
    const World *world = meeting->response->world;
    Vec3 from = world->fleet->crowd->bodies[meeting->index].pose.position;
    Vec3 way = vec_sub(meeting->hull.pose.position, from);
    double length = vec_length(way), margin = meeting->hull.convex->thinnest / 2;
    if (length < margin || firmness(meeting->vehicle, meeting->was) == 2 ||
        world_time(world) - meeting->vehicle->placed_at < 1.5 * world->step)
        return;
    Quat heading =
        quat_from_rpy((Vec3){0, -atan2(way.z, hypot(way.x, way.y)), atan2(way.y, way.x)});
    Beam beam = {{from, heading}, .max = length + margin};
    double range = beam_find(&beam, still, NULL).range;
    const Pool *pool = fleet_pool_of(world, meeting->index);
    if (pool->spec.shape == POOL_MESH && from.z > 0 && meeting->hull.pose.position.z > margin)
        range = lesser(range, beam_find_pool(&beam, pool).range);
    if (range == 0 || range == INFINITY)
        return;
    own_state(meeting);
    shift(meeting, vec_scale(way, greater(0, range - margin) / length - 1));
}

static void meet_what_stands_still(Meeting *meeting) {
    const World *world = meeting->response->world;
    Surroundings still = {.fixed = world->view->space, .seabed = INFINITY};
    undo_tunnelling(meeting, &still);
    meeting->pushed = true;
    for (int pass = 0; pass < PASSES && meeting->pushed; pass++) {
        meeting->pushed = false;
        surroundings_search(&still,
                            &(BodySearch){gap_to_hull, meet_fixed_body, meeting, &meeting->limit});
        if (world->view->seabed < INFINITY)
            meet_plane(meeting, ID_SEABED, (Plane){{0, 0, 1}, world->view->seabed});
        meet_pool(meeting, fleet_pool_of(world, meeting->index));
    }
}

// Both find the same contact, as the one with the lower index sees it.
static Contact contact_between(const Meeting *meeting, size_t other, double thicker) {
    const Fleet *fleet = meeting->response->world->fleet;
    const Body *bodies = meeting->response->crowd->bodies;
    size_t low = other < meeting->index ? other : meeting->index,
           high = other + meeting->index - low;
    Convex first = fleet->vehicles[low].squad->hull;
    first.radius += thicker;
    Contact contact =
        contact_with_hull((Collider){&first, bodies[low].pose},
                          (Collider){&fleet->vehicles[high].squad->hull, bodies[high].pose});
    contact.normal = vec_scale(contact.normal, low == meeting->index ? 1 : -1);
    return contact;
}

static void meet_vehicle(void *context, size_t index) {
    Meeting *meeting = context;
    const Crowd *crowd = meeting->response->crowd;
    Vec3 apart =
        vec_sub(crowd->bodies[index].pose.position, crowd->bodies[meeting->index].pose.position);
    double reach = crowd->cubes[index].reach + crowd->cubes[meeting->index].reach + CONTACT_RELEASE;
    if (vec_dot(apart, apart) > reach * reach)
        return;
    const Fleet *fleet = meeting->response->world->fleet;
    const Vehicle *vehicle = &fleet->vehicles[index];
    const VehicleState *state = &fleet->states[index];
    Obstruction other = {crowd->bodies[index].id, .state = state};
    Contact contact = contact_between(meeting, index, 0);
    if (!(contact.depth > 0)) {
        if (was_touching(meeting, other.id) &&
            contact_between(meeting, index, CONTACT_RELEASE).depth > 0)
            note_touch(meeting, other.id, 0);
        return;
    }
    int mine = firmness(meeting->vehicle, meeting->was), theirs = firmness(vehicle, state);
    other.velocity = vehicle_velocity_at(state, contact.point);
    other.share = mine == theirs ? 0.5 : mine < theirs;
    if (mine == 0 && theirs == 0) {
        other.model = vehicle->squad->model;
        other.share =
            other.model->mass / (other.model->mass + meeting->vehicle->squad->model->mass);
    }
    meet(meeting, other, contact);
}

bool rebound_find(const Response *response, size_t vehicle, bool near_still) {
    const Fleet *fleet = response->world->fleet;
    Meeting meeting; // its copy is too large to clear for every vehicle in every step
    meeting.response = response;
    meeting.index = vehicle;
    meeting.vehicle = &fleet->vehicles[vehicle];
    meeting.was = &fleet->states[vehicle];
    meeting.state = NULL;
    meeting.hull = (Collider){&meeting.vehicle->squad->hull, response->crowd->bodies[vehicle].pose};
    meeting.rebound = &response->rebounds[vehicle];
    meeting.touched_count = 0;
    meeting.pushed = false;
    meeting.limit = CONTACT_RELEASE;
    neighbours_each(&response->neighbours, vehicle, response->crowd->cubes[vehicle], meet_vehicle,
                    &meeting);
    for (size_t i = 0; response->rooms[vehicle].near_passer && i < response->passer_count; i++) {
        const Passer *passer = &response->passers[i];
        if (vec_distance(passer->body.pose.position, meeting.hull.pose.position) <
            body_reach(&passer->body) + meeting.hull.convex->reach + CONTACT_RELEASE)
            meet_body(&meeting, &passer->body, passer->velocity);
    }
    if (near_still || meeting.state) // last, so that nothing is pushed through a wall
        meet_what_stands_still(&meeting);
    if (!meeting.state && meeting.touched_count == 0 && !meeting.vehicle->touched[0])
        return false;
    const VehicleState *state = meeting.state ? meeting.state : meeting.was;
    if (!pose_is_sane(state->pose) ||
        !isfinite(vec_length(state->velocity) + vec_length(state->spin)))
        state = meeting.was;
    meeting.rebound->position = state->pose.position;
    meeting.rebound->velocity = state->velocity;
    meeting.rebound->spin = state->spin;
    for (size_t i = meeting.touched_count; i < MOST_CONTACTS; i++)
        meeting.rebound->touched[i] = ID_NOTHING;
    return true;
}
