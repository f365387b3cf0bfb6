// Sweeps a ghost's hull from its last pose to the new one. A contact is told once, when it begins.
#include "managers/manager.h"
#include "world/fleet.h"

#include <string.h>

typedef struct {
    const World *world;
    const Ghost *ghost;
    SenseReply *reply;
    size_t touched_count;
    uint32_t touched[MOST_TOUCHED];
} Contacts;

static bool was_touching(const Ghost *ghost, uint32_t id) {
    for (size_t i = 0; i < ghost->touched_count; i++)
        if (ghost->touched[i] == id)
            return true;
    return false;
}

static void note_near(void *context, uint32_t id, double distance, double distance_at_end) {
    Contacts *contacts = context;
    SenseReply *reply = contacts->reply;
    double radius = contacts->ghost->spec.radius;
    if (!was_touching(contacts->ghost, id)) {
        if (distance >= radius)
            return;
        if (reply->contact_count < MOST_NEW_CONTACTS)
            name_copy(reply->contacts[reply->contact_count++], world_name_of(contacts->world, id));
    }
    if (distance_at_end < radius + CONTACT_RELEASE && contacts->touched_count < MOST_TOUCHED)
        contacts->touched[contacts->touched_count++] = id;
}

// An obstacle that follows waypoints is met along the hull's motion relative to it, unless an edit
// or a restart has put it somewhere else meanwhile.
static double sweep(Contacts *contacts, Segment path, bool swept) {
    const World *world = contacts->world;
    const Ghost *ghost = contacts->ghost;
    double reach = ghost->spec.radius + CONTACT_RELEASE, least = INFINITY;
    Surroundings rest = world_surroundings(world, ghost);
    bool went_on =
        ghost->swept_revision == world->view->revision && ghost->swept_at <= world_time(world);
    size_t movers = swept && went_on ? world->mover_count : 0;
    for (size_t i = 0; i < movers; i++, rest.moving++, rest.moving_count--) {
        Vec3 was =
            obstacle_pose_at(view_obstacle(world->view, rest.moving->id), ghost->swept_at).position;
        Segment relative = {vec_add(path.from, vec_sub(rest.moving->pose.position, was)), path.to};
        Surroundings alone = {.moving = rest.moving, .moving_count = 1, .seabed = INFINITY};
        least = lesser(least, surroundings_sweep(&alone, relative, reach, note_near, contacts));
    }
    return lesser(least, surroundings_sweep(&rest, path, reach, note_near, contacts));
}

// The water's surface is no danger, and must not hide a wall from a robot that rises.
static double time_to_pool(const Ghost *ghost, Vec3 from, Vec3 velocity) {
    velocity.z = greater(velocity.z, 0);
    double speed = vec_length(velocity);
    if (!(speed > 1e-3 && speed < WORLD_REACH))
        return INFINITY;
    PoolSight sight = pool_sight(ghost->pool, from);
    Vec3 normal, direction = vec_unit(velocity);
    double distance = pool_exit(&sight, direction, &normal);
    if (distance == INFINITY)
        return INFINITY;
    return greater(0, distance - ghost->spec.radius / fabs(vec_dot(normal, direction))) / speed;
}

static void follow_velocity(Ghost *ghost, const SenseRequest *request, bool swept) {
    double gap = request->time - ghost->paced_at;
    if (swept && fabs(gap) < 0.01) // readings that come together would only show noise
        return;
    Vec3 velocity = vec_scale(vec_sub(request->pose.position, ghost->paced_from), 1 / gap);
    ghost->velocity = swept && gap > 0 && gap < LONGEST_POSE_GAP ? velocity : (Vec3){0, 0, 0};
    ghost->paced_at = request->time;
    ghost->paced_from = request->pose.position;
}

// A vehicle may have hit the ghost and bounced off between two of its poses.
static void note_bump(Contacts *contacts, const Ghost *ghost) {
    bool known = !ghost->bumped_by;
    for (size_t i = 0; i < contacts->touched_count; i++)
        known |= contacts->touched[i] == ghost->bumped_by;
    if (!known) {
        note_near(contacts, ghost->bumped_by, 0, INFINITY);
        contacts->reply->clearance = lesser(contacts->reply->clearance, 0);
    }
}

static void answer(const World *world, Ghost *ghost, const SenseRequest *request,
                   SenseReply *reply) {
    Vec3 to = request->pose.position;
    bool swept = ghost->placed && !request->jumped;
    Segment path = {swept ? ghost->pose.position : to, to};
    Contacts contacts = {.world = world, .ghost = ghost, .reply = reply};
    double radius = ghost->spec.radius;
    reply->contact_count = 0;
    follow_velocity(ghost, request, swept);
    reply->pool_clearance = pool_clearance(ghost->pool, to) - radius;
    reply->wall_time = time_to_pool(ghost, to, request->velocity);
    reply->pool_depth = ghost->pool->side_count > 0 ? ghost->pool->bounds.high.z : 0;
    if (reply->where.lost) { // a guess touches nothing
        reply->clearance = INFINITY;
        reply->least_clearance = ghost->least_clearance;
        return;
    }
    reply->clearance = sweep(&contacts, path, swept) - radius;
    note_bump(&contacts, ghost);
    ghost->bumped_by = ID_NOTHING;
    ghost->swept_at = world_time(world);
    ghost->swept_revision = world->view->revision;
    reply->least_clearance = ghost->least_clearance =
        lesser(ghost->least_clearance, reply->clearance);
    ghost->touched_count = contacts.touched_count;
    memcpy(ghost->touched, contacts.touched, sizeof ghost->touched);
}

const Manager COLLISION_MANAGER = {.answer = answer};
