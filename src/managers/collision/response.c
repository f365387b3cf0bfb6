#include "managers/collision/response.h"

#include "base/memory.h"
#include "world/robots.h"

#include <string.h>

// Room beyond this many metres is not worth measuring.
static const double FARTHEST_ROOM = 1000;

void response_start(Response *response, const World *world) {
    size_t count = world->fleet->count;
    *response = (Response){world, .neighbours = neighbours_new(count),
                           .rooms = memory_new(count, sizeof(Elbowroom)),
                           .rebounds = memory_new(count, sizeof(Rebound))};
}

void response_stop(Response *response) {
    neighbours_free(&response->neighbours);
    free(response->passers);
    free(response->rooms);
    free(response->rebounds);
}

static Passer passer_of(const World *world, size_t index) {
    Passer passer = {world->moving[index], .leader = NO_LEADER};
    WorldRobot robot;
    if (index < world->mover_count) {
        const Obstacle *obstacle = view_obstacle(world->view, passer.body.id);
        Vec3 was = obstacle_pose_at(obstacle, world_time(world) - world->step).position;
        passer.velocity = vec_scale(vec_sub(passer.body.pose.position, was), 1 / world->step);
    } else if (world_robot_with_id(world, passer.body.id, &robot)) {
        passer.velocity = robot.velocity;
        for (size_t i = 0; i < world->scene->robot_count; i++)
            if (robot.devices == &world->scene->devices[i])
                passer.leader = NO_LEADER - 1 - (int32_t)i;
    }
    return passer;
}

void response_begin_step(Response *response, Crowd *next) {
    const World *world = response->world;
    response->crowd = next;
    response->passer_count = world->moving_count;
    response->passers = memory_reserve(response->passers, &response->passer_capacity,
                                       world->moving_count + 1, sizeof(Passer));
    for (size_t i = 0; i < world->moving_count; i++)
        response->passers[i] = passer_of(world, i);
    if (response->revision != world->view->revision)
        memset(response->rooms, 0, world->fleet->count * sizeof(Elbowroom));
    response->revision = world->view->revision;
    response->strayed = response->any_rebound = false;
}

static void mark_near_passer(void *rooms, size_t vehicle) {
    ((Elbowroom *)rooms)[vehicle].near_passer = true;
}

static double measure_room(const World *world, size_t vehicle, Vec3 centre) {
    Convex point = {1, (Vec3[]){{0, 0, 0}}, .radius = 0};
    double room = lesser(FARTHEST_ROOM, world->view->seabed - centre.z);
    room = lesser(room, pool_clearance(fleet_pool_of(world, vehicle), centre));
    return hull_distance((Collider){&point, {centre, POSE_IDENTITY.attitude}},
                         &(Surroundings){.fixed = world->view->space}, greater(room, 0));
}

static bool is_near_still(const Response *response, size_t vehicle) {
    Elbowroom *room = &response->rooms[vehicle];
    Vec3 centre = response->crowd->bodies[vehicle].pose.position;
    Vec3 gone = vec_sub(centre, room->centre);
    if (vec_dot(gone, gone) < (double)room->room * room->room)
        return false;
    const World *world = response->world;
    double spare = measure_room(world, vehicle, centre) - response->crowd->cubes[vehicle].reach;
    room->centre = centre;
    room->room = (float)greater(0, 0.99 * spare - CONTACT_RELEASE);
    return true; // it may have come through something on its way here
}

static void find_rebounds(void *context, size_t first, size_t end) {
    Response *response = context;
    for (size_t i = first; i < end; i++) {
        Elbowroom *room = &response->rooms[i];
        if (response->world->fleet->vehicles[i].away) {
            *room = (Elbowroom){0};
            continue;
        }
        bool near_still = is_near_still(response, i);
        room->rebounds = (near_still || room->near_passer || response->neighbours.lists[i].count ||
                          response->world->fleet->vehicles[i].touched[0]) &&
                         rebound_find(response, i, near_still);
        room->near_passer = false;
        if (room->rebounds)
            atomic_store_explicit(&response->any_rebound, true, memory_order_relaxed);
    }
}

static void tell_collision(const World *world, size_t vehicle, uint32_t id, double speed) {
    Fleet *fleet = world->fleet;
    const char *other = world_name_of(world, id);
    fleet->vehicles[vehicle].collisions++;
    WorldRobot robot;
    if (world_robot_with_id(world, id, &robot) && robot.ghost)
        robot.ghost->bumped_by = fleet->first_id + (uint32_t)vehicle;
    Vec3 at = frame_convert(world->scene->frame, fleet->states[vehicle].pose.position);
    const Particular particulars[] = {{"with", other, 0},
                                      {"speed", NULL, speed},
                                      {"x", NULL, at.x},
                                      {"y", NULL, at.y},
                                      {"z", NULL, at.z}};
    world_tell(world, &(Happening){world_time(world), "collision", fleet->vehicles[vehicle].name,
                                   other, COUNT_OF(particulars), particulars});
}

static void take_rebound(const Response *response, size_t vehicle) {
    const World *world = response->world;
    const Rebound *rebound = &response->rebounds[vehicle];
    VehicleState *state = &world->fleet->states[vehicle];
    state->pose.position = rebound->position;
    state->velocity = rebound->velocity;
    state->spin = rebound->spin;
    response->rooms[vehicle].room = 0; // it may have been put outside it
    fleet_show(world->fleet, vehicle, response->crowd);
    memcpy(world->fleet->vehicles[vehicle].touched, rebound->touched, sizeof rebound->touched);
    for (size_t i = 0; i < MOST_CONTACTS && rebound->touched[i]; i++)
        if (rebound->speeds[i] >= 0)
            tell_collision(world, vehicle, rebound->touched[i], rebound->speeds[i]);
}

void response_end_step(Response *response) {
    const World *world = response->world;
    if (response->strayed)
        neighbours_renew(&response->neighbours, world, response->crowd->cubes);
    for (size_t i = 0; i < response->passer_count; i++) {
        const Body *body = &response->passers[i].body;
        box_tree_overlaps(&response->neighbours.tree,
                          cube_around(body->pose.position, body_reach(body) + CONTACT_RELEASE),
                          mark_near_passer, response->rooms);
    }
    fleet_each(world, find_rebounds, response);
    for (size_t i = 0; response->any_rebound && i < world->fleet->count; i++)
        if (response->rooms[i].rebounds)
            take_rebound(response, i);
}
