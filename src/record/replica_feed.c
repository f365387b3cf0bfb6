#include "record/replica_feed.h"

#include "base/memory.h"
#include "net/messages.h"
#include "net/packet.h"
#include "record/moment.h"
#include "record/replica_traffic.h"
#include "record/watch_messages.h"

#include <string.h>

// Further than this between two snapshots, a robot that reports no samples did not swim.
static const double LEAP = 20;

enum { MOST_DEPARTED = 8 };

static void take_borders(Replica *replica, const Gpool__Snapshot *snapshot) {
    replica->border_count = 0;
    for (size_t i = 0; i < snapshot->n_frontiers && i < SIDES; i++) {
        const Gpool__Frontier *frontier = snapshot->frontiers[i];
        if (!(fabs(frontier->at) <= WORLD_REACH))
            continue;
        ReplicaBorder *border = &replica->borders[replica->border_count++];
        SHOWN_TEXT(border->neighbour, frontier->neighbour);
        border->runs_east = frontier->side <= GPOOL__FRONTIER__SIDE__NORTH;
        border->at = frontier->at;
    }
}

static void take_setting(Replica *replica, const Gpool__Setting *setting) {
    SHOWN_TEXT(replica->name, setting->name);
    replica->frame = setting->frame == GPOOL__FRAME__FRAME_ENU ? FRAME_ENU : FRAME_NED;
    replica->seabed = isfinite(setting->seabed) ? setting->seabed : INFINITY;
    const Gpool__Pool *pool = setting->pool;
    replica->pool = (PoolSpec){.place = POSE_IDENTITY};
    Pose place;
    if (pool && (unsigned)pool->shape <= POOL_MESH && read_pose_message(pool->place, &place))
        replica->pool = (PoolSpec){
            (PoolShape)pool->shape,
            read_shown_vector((double[]){pool->length, pool->width, pool->depth}, 3), place};
    replica->zone_count = 0;
    for (size_t i = 0; i < setting->n_zones && i < MOST_ZONES; i++) {
        const Gpool__Setting__Zone *given = setting->zones[i];
        Zone *zone = &replica->zones[replica->zone_count++];
        SHOWN_TEXT(zone->name, given->name);
        zone->centre = read_shown_vector(given->centre, given->n_centre);
        zone->size = read_shown_vector(given->size, given->n_size);
        zone->radius = given->radius > 0 ? lesser(given->radius, WORLD_REACH) : 0;
    }
}

static int compare_id(const void *id, const void *obstacle) {
    uint32_t wanted = *(const uint32_t *)id, own = ((const ReplicaObstacle *)obstacle)->id;
    return wanted == own ? 0 : wanted < own ? -1 : 1;
}

static ReplicaObstacle *find_obstacle(const Replica *replica, uint32_t id) {
    if (replica->obstacle_count == 0)
        return NULL;
    return bsearch(&id, replica->obstacles, replica->obstacle_count, sizeof(ReplicaObstacle),
                   compare_id);
}

static void take_obstacles(Replica *replica, const Gpool__Snapshot *snapshot) {
    free(replica->obstacles);
    replica->obstacles = memory_new(snapshot->n_obstacles, sizeof(ReplicaObstacle));
    replica->obstacle_count = 0;
    for (size_t i = 0; i < snapshot->n_obstacles; i++) {
        const Gpool__Obstacle *given = snapshot->obstacles[i];
        ReplicaObstacle *obstacle = &replica->obstacles[replica->obstacle_count];
        Vec3 half = vec_scale(read_shown_vector(given->size, given->n_size), 0.5);
        obstacle->id = given->id;
        SHOWN_TEXT(obstacle->name, given->name);
        obstacle->shape =
            (unsigned)given->shape < SHAPE_MESH ? (ObstacleShape)given->shape : SHAPE_MESH;
        obstacle->bounds = (Bounds){vec_scale(half, -1), half};
        for (unsigned channel = 0; channel < 3; channel++)
            obstacle->colour[channel] = (uint8_t)(given->colour >> (16 - 8 * channel));
        replica->obstacle_count += read_pose_message(given->pose, &obstacle->pose);
    }
    for (size_t i = 0; i < snapshot->n_extents; i++) {
        const Gpool__Extent *extent = snapshot->extents[i];
        ReplicaObstacle *obstacle = find_obstacle(replica, extent->id);
        if (obstacle)
            obstacle->bounds = (Bounds){read_shown_vector(extent->low, extent->n_low),
                                        read_shown_vector(extent->high, extent->n_high)};
    }
}

static void take_movers(Replica *replica, const Gpool__Snapshot *snapshot) {
    for (size_t i = 0; i < snapshot->n_movers; i++) {
        ReplicaObstacle *obstacle = find_obstacle(replica, snapshot->movers[i]->id);
        Pose pose;
        if (obstacle && read_pose_message(snapshot->movers[i]->pose, &pose))
            obstacle->pose = pose;
    }
}

static void take_activity(Activity *robot, const Gpool__Activity *activity, double now) {
    RobotSpec spec;
    if (activity->description && read_robot_message(activity->description, &spec) &&
        strcmp(spec.name, robot->spec.name) == 0)
        activity_describe(robot, &spec);
    if (activity->health)
        read_health(activity->health, &robot->health);
    if (activity->standing)
        read_standing(activity->standing, &robot->standing);
    if (!robot->described || activity->n_samples == 0)
        return;
    Unpacker unpacker = {0};
    Result result;
    for (size_t i = 0; i < activity->n_samples; i++) {
        const Gpool__Record__Sample *sample =
            unpack(&unpacker, &gpool__record__sample__descriptor, activity->samples[i].data,
                   activity->samples[i].len);
        if (sample && read_moment(sample, &robot->spec, &result))
            activity_take(robot, &result, now);
    }
    unpacker_clear(&unpacker);
}

// Samples, where there are any, place the robot, so that it stays with its beams.
static void take_ghost(Activity *robot, const Gpool__Ghost *ghost, double now) {
    Pose pose;
    SHOWN_TEXT(robot->driver, ghost->driver);
    if (!robot->described && ghost->radius > 0)
        robot->spec.radius = lesser(ghost->radius, 1000);
    if ((!robot->placed || robot->samples == 0 || now > robot->heard + 0.5) &&
        read_pose_message(ghost->pose, &pose))
        activity_place(robot, pose, vec_distance(pose.position, robot->pose.position) > LEAP,
                       false);
}

static bool take_robots(Replica *replica, const Gpool__Snapshot *snapshot, double now) {
    bool complete = true;
    for (size_t i = 0; i < snapshot->n_activities; i++) {
        Activity *robot = replica_admit_robot(replica, snapshot->activities[i]->robot, i);
        if (!robot)
            continue;
        take_activity(robot, snapshot->activities[i], now);
        robot->listed = replica->snapshots;
        complete &= robot->described;
    }
    for (size_t i = 0; i < snapshot->n_ghosts; i++) {
        Activity *robot = replica_admit_robot(replica, snapshot->ghosts[i]->name, i);
        if (!robot)
            continue;
        take_ghost(robot, snapshot->ghosts[i], now);
        robot->listed = replica->snapshots;
    }
    for (size_t i = replica->robot_count, departed = 0; i-- > 0;) {
        Activity *robot = replica->robots[i];
        robot->departed = robot->listed != replica->snapshots;
        if (robot->departed &&
            (!replica->keeps_departed || !robot->placed || ++departed > MOST_DEPARTED))
            replica_remove_robot(replica, i);
    }
    return complete;
}

static void take_post(Replica *replica, const Gpool__Snapshot *snapshot) {
    replica_take_flights(replica, snapshot->flights, snapshot->n_flights);
    for (size_t i = 0; i < snapshot->n_fates; i++)
        replica_take_fate(replica, snapshot->fates[i]);
    for (size_t i = 0; i < snapshot->n_fate_counts && i < POST_STEPS; i++)
        replica->post.tally.steps[i] = snapshot->fate_counts[i];
}

// A vehicle's samples come only with its readings, so its traffic is newer.
static void place_vehicles(const Replica *replica) {
    const ShownFleet *fleet = &replica->fleet;
    for (size_t i = 0, vehicle = 0; fleet->count > 0 && i < replica->robot_count; i++)
        if (shown_fleet_holds(fleet, replica->robots[i], &vehicle)) {
            replica->robots[i]->pose = fleet->vehicles[vehicle].pose;
            replica->robots[i]->placed = fleet->vehicles[vehicle].placed;
        }
}

bool replica_take_snapshot(Replica *replica, const Gpool__Reply *reply, double now) {
    const Gpool__Snapshot *snapshot = reply->snapshot;
    if (snapshot->witness)
        return true;
    replica->snapshots++;
    replica->heard = now;
    replica->time = snapshot->time >= 0 ? lesser(snapshot->time, 1e12) : 0;
    replica->paused = snapshot->paused;
    if (snapshot->setting)
        take_setting(replica, snapshot->setting);
    if (snapshot->has_obstacles) {
        take_obstacles(replica, snapshot);
        take_borders(replica, snapshot);
        replica_take_groups(replica, snapshot->groups, snapshot->n_groups);
        replica->revision = reply->revision;
    }
    take_movers(replica, snapshot);
    replica_take_traffic(replica, snapshot->traffic, now);
    take_post(replica, snapshot);
    for (size_t i = 0; i < snapshot->n_events; i++) {
        const Gpool__Event *event = snapshot->events[i];
        replica_note_event(replica, now, event->time, event->kind, event->subject, event->detail);
    }
    bool complete = take_robots(replica, snapshot, now);
    place_vehicles(replica);
    return complete && replica->revision == reply->revision;
}
