#include "host/drive_orders.h"

#include "base/memory.h"
#include "net/messages.h"
#include "net/traffic.h"
#include "scene/joint.h"

#include <string.h>

static bool find_vehicle(const World *world, const char *name, size_t *vehicle, Error *error) {
    size_t count = 0;
    *vehicle = 0;
    if (!name[0] && scene_own_vehicles(world->scene) == 1)
        return true;
    return scene_pick_vehicles(world->scene, name, vehicle, &count, error) &&
           (count == 1 || FAIL(error, ERROR_INPUT, "'%s' is a group of %zu; name one, such as '%s'",
                               name, count, world->fleet->vehicles[*vehicle].name));
}

static bool check_form(const Gpool__VehicleOrder *message, Error *error) {
    if ((unsigned)message->motion > MOTIONS || (unsigned)message->course >= COURSES ||
        (unsigned)message->fault >= FAULTS)
        return FAIL(error, ERROR_INPUT, "that motion, course or fault is not known");
    if (message->n_set != message->n_values || message->n_set > MOST_SETTINGS)
        return FAIL(error, ERROR_INPUT, "give one value for each input, and %d at most",
                    MOST_SETTINGS);
    Course course = (Course)message->course;
    size_t most = course == COURSE_STATION                                ? 1
                  : course == COURSE_WAYPOINTS || course == COURSE_PATROL ? MOST_ROUTE_POINTS
                                                                          : 0;
    if (message->n_points % 3 || message->n_points > 3 * most || (most && !message->n_points))
        return FAIL(error, ERROR_INPUT, "that course takes %s%zu point%s, each with x, y and z",
                    most > 1 ? "1 to " : "", most, most == 1 ? "" : "s");
    for (size_t i = 0; i < message->n_points; i++)
        if (!(fabs(message->points[i]) <= A_POSITION.high))
            return FAIL(error, ERROR_INPUT, "a point is not a number, or is outside the world");
    return (message->distance >= 0 && message->distance <= WORLD_REACH && message->avoid <= 1000) ||
           FAIL(error, ERROR_INPUT, "the distance to follow at, or to avoid things by, is absurd");
}

// As it will be once a restart and the orders up to this one have been carried out.
static Motion motion_for(DriveOrders *orders, const Fleet *fleet, size_t index) {
    const Gpool__VehicleOrder *message = orders->drive->orders[index];
    size_t vehicle = orders->vehicles[index];
    Motion usual = fleet->vehicles[vehicle].squad->group->motion;
    if (message->motion || message->release) {
        if (!orders->motions)
            orders->motions = scratch_new(&orders->scratch, fleet->count, 1);
        orders->motions[vehicle] =
            (uint8_t)(message->release ? usual + 1 : (unsigned)message->motion);
    }
    if (orders->motions && orders->motions[vehicle])
        return (Motion)(orders->motions[vehicle] - 1);
    return orders->drive->restart ? usual : fleet->vehicles[vehicle].motion;
}

static bool read_order(DriveOrders *orders, const World *world, size_t index, Error *error) {
    const Gpool__VehicleOrder *message = orders->drive->orders[index];
    if (!find_vehicle(world, message->vehicle, &orders->vehicles[index], error) ||
        !check_form(message, error))
        return false;
    const Vehicle *vehicle = &world->fleet->vehicles[orders->vehicles[index]];
    Motion motion = motion_for(orders, world->fleet, index);
    if (motion == MOTION_FORCES && !vehicle->squad->group->model)
        return FAIL(error, ERROR_INPUT, "'%s' has no mass for forces to move", vehicle->name);
    size_t actuators = motion == MOTION_FORCES ? vehicle->squad->model->actuator_count : 0;
    if (message->n_shares > actuators)
        return FAIL(error, ERROR_INPUT, "'%s' has %zu actuators, not %zu", vehicle->name, actuators,
                    message->n_shares);
    Order *order =
        scratch_new(&orders->scratch, 1, sizeof *order + message->n_set * sizeof(Setting));
    *order = (Order){.setting_count = message->n_set,
                     .settings = (Setting *)(order + 1),
                     .course = (Course)message->course,
                     .point_count = message->n_points / 3,
                     .leader = message->leader,
                     .distance = message->distance,
                     .avoid = message->avoid == 0 ? NAN : greater(message->avoid, 0),
                     .has_pose = message->pose,
                     .fault = (Fault)message->fault,
                     .part = message->part};
    for (size_t i = 0; i < message->n_set; i++)
        order->settings[i] = (Setting){message->set[i], .value = message->values[i]};
    if (!read_pose_message(message->pose, &order->pose))
        return FAIL(error, ERROR_INPUT, "the pose for '%s' is absurd", vehicle->name);
    return plan_order(world, vehicle->squad, motion, order, &orders->plans[index], error);
}

bool drive_orders_read(DriveOrders *orders, const World *world, const Gpool__Drive *drive,
                       Error *error) {
    *orders = (DriveOrders){drive, .count = drive->n_orders};
    orders->vehicles =
        scratch_new(&orders->scratch, orders->count + drive->n_observe, sizeof(size_t));
    orders->plans = scratch_new(&orders->scratch, orders->count, sizeof(Directive));
    for (size_t i = 0; i < orders->count; i++)
        if (!read_order(orders, world, i, error))
            return false;
    for (size_t i = 0; i < drive->n_observe; i++)
        if (!find_vehicle(world, drive->observe[i], &orders->vehicles[orders->count + i], error))
            return false;
    Pose pose;
    for (size_t i = 0; i < traffic_count(drive->place); i++)
        if (drive->place->first + i >= world->fleet->count ||
            !traffic_read_pose(drive->place, i, &pose))
            return FAIL(error, ERROR_INPUT,
                        "a pose to place is absurd, or there is no such vehicle");
    return true;
}

void drive_orders_clear(DriveOrders *orders) {
    scratch_clear(&orders->scratch);
}

static void change_motion(const World *world, size_t vehicle, Motion motion) {
    if (world->fleet->vehicles[vehicle].motion == motion)
        return;
    vehicle_stand_down(world, vehicle); // the same inputs mean other things there
    world->fleet->vehicles[vehicle].motion = motion;
}

void vehicle_give_back(const World *world, size_t vehicle) {
    Vehicle *own = &world->fleet->vehicles[vehicle];
    vehicle_stand_down(world, vehicle);
    own->motion = own->squad->group->motion;
    own->driver = 0;
}

static void obey(World *world, size_t vehicle, const Gpool__VehicleOrder *message,
                 const Directive *plan) {
    Vehicle *own = &world->fleet->vehicles[vehicle];
    if (message->n_points > 0) {
        free(own->route);
        own->route = memory_copy(message->points, message->n_points * sizeof(double));
    }
    vehicle_obey(world, vehicle, plan, own->route);
    vehicle_suffer(world, vehicle, plan);
    helm_set_shares(own->squad->model, &world->fleet->states[vehicle], message->shares,
                    message->n_shares);
    if (plan->order->has_pose)
        fleet_show(world->fleet, vehicle, fleet_own_crowd(world->fleet));
}

void drive_orders_obey(const DriveOrders *orders, World *world, uint64_t driver) {
    const Gpool__Drive *drive = orders->drive;
    Vehicle *vehicles = world->fleet->vehicles;
    for (size_t i = 0; i < orders->count; i++) {
        size_t vehicle = orders->vehicles[i];
        if (drive->orders[i]->release) {
            vehicle_give_back(world, vehicle);
            continue;
        }
        vehicles[vehicle].driver = driver;
        if (drive->orders[i]->motion)
            change_motion(world, vehicle, (Motion)(drive->orders[i]->motion - 1));
        obey(world, vehicle, drive->orders[i], &orders->plans[i]);
    }
    for (size_t i = 0; i < traffic_count(drive->place); i++) {
        size_t vehicle = drive->place->first + i;
        Order order = {.avoid = NAN, .has_pose = true};
        traffic_read_pose(drive->place, i, &order.pose);
        vehicles[vehicle].driver = driver;
        change_motion(world, vehicle, MOTION_REPORTED);
        vehicle_obey(world, vehicle, &(Directive){&order, .leader = NO_LEADER}, NULL);
        fleet_show(world->fleet, vehicle, fleet_own_crowd(world->fleet));
    }
}
