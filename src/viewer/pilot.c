#include "viewer/pilot.h"

#include "base/memory.h"
#include "world/orders.h"

static const double ORDER_PERIOD = 0.1;
// What is asked for runs no further ahead of the vehicle than this, so that it soon settles when
// the sticks are let go. The depth's is in hull radii.
static const double HEADING_LEAD = 35 * DEGREE, DEPTH_LEAD = 4;
static const double FASTEST_TURN = 45 * DEGREE, CLIMB_SHARE = 0.6; // of the cruising speed

static void send_order(Pilot *pilot, Feed *feed, bool first, double clock) {
    char *const names[] = {"speed", "heading", "depth"};
    const double asked[] = {pilot->speed, pilot->heading, pilot->depth};
    char *set[COUNT_OF(names)];
    double values[COUNT_OF(names)];
    Gpool__VehicleOrder order = GPOOL__VEHICLE_ORDER__INIT;
    order.vehicle = pilot->name;
    order.course = first ? GPOOL__VEHICLE_ORDER__COURSE__STOP : GPOOL__VEHICLE_ORDER__COURSE__SAME;
    order.avoid = first ? -1 : 0; // or its detours would fight the sticks
    order.set = set;
    order.values = values;
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (!isnan(asked[i])) {
            set[order.n_set++] = names[i];
            values[order.n_values++] = asked[i];
        }
    feed->drive(feed, &order, clock);
    pilot->sent = clock;
}

static const char *hindrance(const Feed *feed, const Activity *robot, size_t *vehicle) {
    if (feed->playback)
        return "a recording's vehicles cannot be flown";
    if (!feed->may_edit)
        return "a spectator can only look";
    if (!robot || !shown_fleet_holds(&feed->replica.fleet, robot, vehicle) ||
        *vehicle >= feed->mirror.world->fleet->count)
        return feed->replica.fleet.count ? "only a virtual vehicle can be flown; Tab chooses one"
                                         : "this world has no virtual vehicle to fly";
    if (feed->mirror.world->fleet->vehicles[*vehicle].motion == MOTION_REPORTED)
        return "that vehicle goes only where it is reported to be";
    return NULL;
}

bool pilot_take(Pilot *pilot, Feed *feed, const Activity *robot, double clock) {
    size_t vehicle = 0;
    const char *trouble = hindrance(feed, robot, &vehicle);
    if (trouble) {
        notify(&feed->notifier, "%s", trouble);
        return false;
    }
    const Vehicle *own = &feed->mirror.world->fleet->vehicles[vehicle];
    const Handling *handling = &own->squad->model->handling;
    Pose pose = feed->replica.fleet.vehicles[vehicle].pose;
    *pilot = (Pilot){
        .flying = true,
        .speed = order_input_name(own->squad, own->motion, INPUT_SPEED) ? 0 : NAN,
        .heading = order_input_name(own->squad, own->motion, INPUT_HEADING)
                       ? quat_to_rpy(pose.attitude).z
                       : NAN,
        .depth = order_input_name(own->squad, own->motion, INPUT_DEPTH) ? pose.position.z : NAN,
        .cruise = handling->cruise,
        .turn_rate = lesser(handling->turn_rate, FASTEST_TURN),
        .steered = clock,
        .seen = feed->replica.time};
    name_copy(pilot->name, own->name);
    feed->drive_refusal[0] = '\0';
    send_order(pilot, feed, true, clock);
    notify(&feed->notifier, "flying %s; Enter gives it back", pilot->name);
    return true;
}

void pilot_give_back(Pilot *pilot, Feed *feed, double clock) {
    Gpool__VehicleOrder order = GPOOL__VEHICLE_ORDER__INIT;
    order.vehicle = pilot->name;
    order.release = true;
    feed->drive(feed, &order, clock);
    pilot->flying = false;
    notify(&feed->notifier, "gave %s back", pilot->name);
}

// Moves a lead by `step`, but not beyond `most`. A lead that is beyond it already stays.
static double led(double lead, double step, double most) {
    return clamp(lead + step, lesser(lead, -most), greater(lead, most));
}

void pilot_advance(Pilot *pilot, Feed *feed, Vec3 sticks, double clock) {
    const ShownFleet *fleet = &feed->replica.fleet;
    size_t vehicle = 0;
    if (feed->drive_refusal[0] || !shown_fleet_find(fleet, pilot->name, &vehicle)) {
        notify(&feed->notifier, "cannot fly %s: %s", pilot->name,
               feed->drive_refusal[0] ? feed->drive_refusal : "it has gone");
        pilot->flying = false;
        return;
    }
    const ShownVehicle *own = &fleet->vehicles[vehicle];
    double seconds = lesser(clock - pilot->steered, 0.5), radius = fleet->groups[own->group].radius;
    double heading = quat_to_rpy(own->pose.attitude).z, depth = own->pose.position.z;
    bool reset = feed->replica.time < pilot->seen;
    pilot->steered = clock;
    pilot->seen = feed->replica.time;
    if (reset)
        notify(&feed->notifier, "the world was reset; still flying %s", pilot->name);
    // Or it would leave its start for the heading and depth of before, with no key held.
    if (reset && !isnan(pilot->heading))
        pilot->heading = heading;
    if (reset && !isnan(pilot->depth))
        pilot->depth = depth;
    if (!isnan(pilot->speed))
        pilot->speed = clamp(sticks.x, -2, 2) * pilot->cruise;
    if (!isnan(pilot->heading))
        pilot->heading =
            angle_wrap(heading + led(angle_wrap(pilot->heading - heading),
                                     sticks.y * pilot->turn_rate * seconds, HEADING_LEAD));
    if (!isnan(pilot->depth))
        pilot->depth = greater(0, depth + led(pilot->depth - depth,
                                              sticks.z * CLIMB_SHARE * pilot->cruise * seconds,
                                              DEPTH_LEAD * radius));
    // After a reset or a lapse, the scene's commands may have taken it back.
    if ((reset || clock >= pilot->sent + ORDER_PERIOD) && !feed->trouble[0])
        send_order(pilot, feed, reset || clock > pilot->sent + 1, clock);
}
