#include "world/guard.h"

#include "scene/joint.h"
#include "scene/modem.h"
#include "world/fleet.h"

// A real robot, where it is taken to be.
typedef struct {
    const char *name;
    Vec3 position;
    double radius;
    bool placed;
} Guarded;

static bool stays_put(const World *world, uint32_t id, Pose pose) {
    const Obstacle *before = view_obstacle(world->view, id);
    if (!before)
        return false;
    Pose was = obstacle_pose_at(before, world_time(world));
    return vec_distance(was.position, pose.position) == 0 &&
           fabs(quat_multiply(quat_inverse(was.attitude), pose.attitude).w) > 1 - 1e-14;
}

// One with nothing but modems is an operator's, and never gives a pose.
static bool may_be_in_the_water(const RobotSpec *spec, const Devices *devices) {
    bool senses = spec->sensor_count > 0 || devices->count == 0;
    for (size_t i = 0; i < devices->count; i++)
        senses |= devices->items[i].kind != &MODEM_DEVICE;
    return senses;
}

static bool ghost_is_guarded(const Ghost *ghost, Guarded *guarded) {
    *guarded =
        (Guarded){ghost->spec.name, (ghost->placed ? ghost->pose : ghost->spec.start).position,
                  ghost->spec.radius, ghost->placed};
    return ghost->placed || may_be_in_the_water(&ghost->spec, ghost->devices);
}

static bool guest_is_guarded(const Fleet *fleet, size_t index, Guarded *guarded) {
    const Vehicle *guest = &fleet->vehicles[index];
    const Group *group = guest->squad->group;
    *guarded = (Guarded){guest->name, fleet->states[index].pose.position, group->spec->radius,
                         guest->away == AWAY_SEEN};
    return group->real && (guarded->placed || (guest->away == AWAY_BODILESS &&
                                               may_be_in_the_water(group->spec, group->devices)));
}

static bool refuse(const Guarded *robot, const char *thing, const char *verb, double gap,
                   const char *forcing, Error *error) {
    return FAIL(error, ERROR_LINK,
                "'%s' would %s %.2f m from the live robot '%s'%s; keep %.1f m away, or force it "
                "with %s",
                thing, verb, greater(gap, 0), robot->name,
                robot->placed ? "" : ", which is taken to be at its start until it gives a pose",
                SAFE_EDIT_GAP, forcing);
}

static bool keeps_away(const char *name, Body body, const Guarded *robot, Error *error) {
    Vec3 own = pose_unapply(body.pose, robot->position);
    double reach = robot->radius + SAFE_EDIT_GAP;
    double distance = shape_distance(body.shape, (Segment){own, own}, reach);
    return distance >= reach ||
           refuse(robot, name, "land", distance - robot->radius, "--force", error);
}

// The world's own real robots, and then those of the worlds that it is linked to.
static bool keeps_from_robots(const World *world, const char *name, Body body, Error *error) {
    Guarded robot;
    for (size_t i = 0; i < world->ghost_count; i++)
        if (ghost_is_guarded(world->ghosts[i], &robot) && !keeps_away(name, body, &robot, error))
            return false;
    for (size_t i = 0; world->fleet->linked && i < world->fleet->count; i++)
        if (guest_is_guarded(world->fleet, i, &robot) && !keeps_away(name, body, &robot, error))
            return false;
    return true;
}

bool draft_is_safe(const Draft *draft, double time, Error *error) {
    for (size_t i = 0; i < draft->view.count; i++) {
        const Obstacle *obstacle = &draft->view.obstacles[i];
        Body body = draft->view.bodies[i];
        body.pose = obstacle_pose_at(obstacle, time);
        if (!stays_put(draft->world, body.id, body.pose) &&
            !keeps_from_robots(draft->world, obstacle->name, body, error))
            return false;
    }
    return true;
}

static bool vehicles_keep_away(const World *world, const Guarded *robot, Error *error) {
    for (size_t i = 0; i < scene_own_vehicles(world->scene); i++) {
        const Vehicle *vehicle = &world->fleet->vehicles[i];
        Vec3 start = fleet_start_of(world, i).position;
        double gap = vec_distance(start, robot->position) - robot->radius -
                     vehicle->squad->model->hull.reach;
        if (gap < SAFE_EDIT_GAP && vec_distance(start, world->fleet->states[i].pose.position) > 0)
            return refuse(robot, vehicle->name, "start", gap, "`world reset --force`", error);
    }
    return true;
}

bool vehicles_may_restart(const World *world, Error *error) {
    Guarded robot;
    for (size_t i = 0; i < world->ghost_count; i++)
        if (ghost_is_guarded(world->ghosts[i], &robot) && !vehicles_keep_away(world, &robot, error))
            return false;
    for (size_t i = 0; world->fleet->linked && i < world->fleet->count; i++)
        if (guest_is_guarded(world->fleet, i, &robot) && !vehicles_keep_away(world, &robot, error))
            return false;
    return true;
}
