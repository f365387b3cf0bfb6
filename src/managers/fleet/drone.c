// A drone knows where everything is. To avoid things it tries headings on either side of the one
// that it wants, starboard first, and takes the first that stays clear for the next few seconds.
#include "managers/fleet/stages.h"
#include "world/orders.h"

static const double THINKING_PERIOD = 0.2, FORESIGHT = 6; // seconds
static const double LEAD = 2; // seconds ahead of its leader that a follower aims
enum { HEADINGS_A_SIDE = 8, MOST_THREATS = 16 };

// Something that moves, as seen from the drone.
typedef struct {
    Vec3 offset, velocity;
    double reach; // its own and the drone's
} Threat;

typedef struct {
    const Lookaround *around;
    size_t index;
    Vec3 at;
    double reach, margin;
    double still_margin; // no more than it has already, or a drone near the bottom could go nowhere
    size_t count;
    Threat threats[MOST_THREATS];
} Sight;

static bool find_leader(const Lookaround *around, int32_t leader, Threat *found) {
    const Crowd *crowd = around->world->fleet->crowd;
    if (leader >= 0 && around->world->fleet->vehicles[leader].away > AWAY_SEEN)
        return false;
    if (leader >= 0)
        *found = (Threat){crowd->bodies[leader].pose.position, around->velocities[leader],
                          crowd->cubes[leader].reach};
    for (size_t i = 0; leader < 0 && i < around->response->passer_count; i++) {
        const Passer *passer = &around->response->passers[i];
        if (passer->leader == leader) {
            *found =
                (Threat){passer->body.pose.position, passer->velocity, body_reach(&passer->body)};
            return true;
        }
    }
    return leader >= 0;
}

// Towards the point at its distance from the leader, on its own side. It waits for one that is not
// there.
static void follow(const Lookaround *around, const Vehicle *vehicle, VehicleState *state) {
    Threat leader;
    if (!find_leader(around, vehicle->drone.leader, &leader))
        return;
    double distance = vehicle->drone.distance > 0 ? vehicle->drone.distance
                                                  : 3 * (leader.reach + vehicle->squad->hull.reach);
    Vec3 back = vec_sub(state->pose.position, leader.offset);
    back = hypot(back.x, back.y) > 0 ? vec_unit((Vec3){back.x, back.y, 0}) : (Vec3){-1, 0, 0};
    double lead = vehicle->motion == MOTION_FORCES ? LEAD : THINKING_PERIOD;
    double receding = greater(0, -vec_dot(leader.velocity, back));
    helm_keep_station(state, vec_along(leader.offset, back, distance - lead * receding));
}

static void add_threat(Sight *sight, Vec3 at, Vec3 velocity, double reach) {
    Threat threat = {vec_sub(at, sight->at), velocity, reach + sight->reach};
    size_t slot = sight->count;
    if (slot == MOST_THREATS) { // the farthest gives way
        slot = 0;
        for (size_t i = 1; i < MOST_THREATS; i++)
            if (vec_length(sight->threats[i].offset) > vec_length(sight->threats[slot].offset))
                slot = i;
        if (vec_length(sight->threats[slot].offset) < vec_length(threat.offset))
            return;
    }
    sight->count += slot == sight->count;
    sight->threats[slot] = threat;
}

static void add_vehicle(void *context, size_t other) {
    Sight *sight = context;
    const Crowd *crowd = sight->around->world->fleet->crowd;
    if (other != sight->index)
        add_threat(sight, crowd->bodies[other].pose.position, sight->around->velocities[other],
                   crowd->cubes[other].reach);
}

static void ignore(void *context, uint32_t id, double distance, double distance_at_end) {
    (void)context, (void)id, (void)distance, (void)distance_at_end;
}

static double still_clearance(const Sight *sight, Segment way) {
    const World *world = sight->around->world;
    Surroundings still = {.fixed = world->view->space, .seabed = INFINITY};
    double least = surroundings_sweep(&still, way, 0, ignore, NULL);
    // Only the pool's walls count, so it is asked high up, where the floor is far.
    const Pool *pool = fleet_pool_of(world, sight->index);
    double to_wall = pool_clearance(pool, (Vec3){way.to.x, way.to.y, -WORLD_REACH});
    return lesser(least, to_wall) - sight->reach;
}

// By how much this velocity keeps the margin; 0 is as good as need be.
static double shortfall(const Sight *sight, Vec3 velocity, double horizon) {
    double worst = lesser(
        0, still_clearance(sight, (Segment){sight->at, vec_along(sight->at, velocity, horizon)}) -
               sight->still_margin);
    for (const Threat *threat = sight->threats; threat < sight->threats + sight->count; threat++) {
        Segment way = {threat->offset,
                       vec_along(threat->offset, vec_sub(threat->velocity, velocity), horizon)};
        double nearest = vec_length(segment_nearest(way, (Vec3){0, 0, 0})) - threat->reach;
        double now = vec_length(threat->offset) - threat->reach;
        worst = lesser(worst, nearest - lesser(sight->margin, now - 1e-9));
    }
    return worst;
}

// The mean velocity that its orders ask for over the next seconds.
static Vec3 wanted_velocity(const VehicleState *state, double speed, double horizon) {
    const Helm *helm = &state->helm;
    if (helm->guidance == GUIDE_NONE && !isnan(helm->heading))
        return vec_scale((Vec3){cos(helm->heading), sin(helm->heading), 0},
                         isnan(helm->speed) ? 0 : helm->speed);
    if (helm->guidance == GUIDE_NONE)
        return quat_rotate(state->pose.attitude, state->velocity);
    Vec3 goal = helm->guidance == GUIDE_ROUTE ? helm->route.points[helm->next] : helm->station;
    Vec3 way = vec_sub(goal, state->pose.position);
    return vec_scale(vec_unit(way), lesser(speed, vec_length(way) / horizon));
}

static void look_around(Sight *sight, double range) {
    const Lookaround *around = sight->around;
    box_tree_overlaps(crowd_tree(around->world->fleet->crowd), cube_around(sight->at, range),
                      add_vehicle, sight);
    for (size_t i = 0; i < around->response->passer_count; i++) {
        const Passer *passer = &around->response->passers[i];
        add_threat(sight, passer->body.pose.position, passer->velocity, body_reach(&passer->body));
    }
    sight->still_margin =
        lesser(sight->margin, still_clearance(sight, (Segment){sight->at, sight->at}) - 1e-6);
}

// A waypoint that something is sitting on counts as passed, or the drone would circle it for ever.
static void pass_blocked_waypoint(const Sight *sight, Helm *helm) {
    if (helm->guidance != GUIDE_ROUTE ||
        (helm->next + 1 == helm->route.count && !helm->route.loops))
        return;
    Vec3 point = helm->route.points[helm->next];
    double spare = still_clearance(sight, (Segment){point, point});
    if (spare < sight->still_margin &&
        vec_distance(point, sight->at) < 2 * (sight->margin + sight->reach))
        helm->next = (helm->next + 1) % helm->route.count;
}

static void avoid(const Lookaround *around, size_t index, Vehicle *vehicle, VehicleState *state) {
    Helm *helm = &state->helm;
    const Handling *handling = &vehicle->squad->model->handling;
    double speed = fabs(helm->speed) > 0 ? fabs(helm->speed) : handling->cruise;
    double horizon = greater(FORESIGHT, PI / handling->turn_rate);
    Sight sight = {around, index, around->world->fleet->crowd->bodies[index].pose.position,
                   vehicle->squad->hull.reach, .margin = vehicle->drone.avoid};
    look_around(&sight, sight.reach + sight.margin + 2 * speed * horizon);
    Vec3 wanted = wanted_velocity(state, speed, horizon), best = wanted;
    double least = shortfall(&sight, wanted, horizon);
    if (least == 0)
        return;
    pass_blocked_waypoint(&sight, helm);
    double course = hypot(wanted.x, wanted.y) > 1e-3 ? atan2(wanted.y, wanted.x)
                                                     : quat_to_rpy(state->pose.attitude).z;
    for (int i = 1; i <= 2 * HEADINGS_A_SIDE && least < 0; i++) {
        int turns = i % 2 ? (i + 1) / 2 : -i / 2;
        double heading = course + turns * PI / HEADINGS_A_SIDE;
        Vec3 velocity = {speed * cos(heading), speed * sin(heading), 0};
        double found = shortfall(&sight, velocity, horizon);
        if (found > least) {
            least = found;
            best = velocity;
        }
    }
    vehicle->drone.evading = true;
    vehicle->drone.guidance = helm->guidance;
    vehicle->drone.station = helm->station;
    helm_keep_station(state, vec_along(state->pose.position, best, horizon));
}

void drone_steer(const Lookaround *around, size_t vehicle) {
    const World *world = around->world;
    Vehicle *own = &world->fleet->vehicles[vehicle];
    VehicleState *state = &world->fleet->states[vehicle];
    uint64_t period = (uint64_t)greater(1, round(THINKING_PERIOD / world->step));
    if ((world->tick - world->fleet->epoch + vehicle) % period != 0 ||
        own->motion == MOTION_REPORTED)
        return;
    vehicle_end_detour(&own->drone, state);
    if (own->drone.leader != NO_LEADER)
        follow(around, own, state);
    const Helm *helm = &state->helm;
    bool piloted = helm->guidance != GUIDE_NONE || !isnan(helm->heading) || !isnan(helm->speed);
    if (own->drone.avoid > 0 && piloted)
        avoid(around, vehicle, own, state);
}
