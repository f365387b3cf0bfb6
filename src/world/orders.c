#include "world/orders.h"

#include "base/text.h"

#include <string.h>

static const double FASTEST_KINEMATIC = 100; // m/s or rad/s

static const char *const KINEMATIC_INPUTS[] = {"surge", "sway",  "heave",   "roll",  "pitch",
                                               "yaw",   "depth", "heading", "speed", NULL};

const char *order_input_name(const Squad *squad, Motion motion, int input) {
    if (motion == MOTION_FORCES)
        return helm_input_name(squad->model, input);
    return motion == MOTION_KINEMATIC && input >= INPUT_PUSH ? KINEMATIC_INPUTS[input - INPUT_PUSH]
                                                             : NULL;
}

static double read_kinematic_value(int input, Frame frame, double written) {
    bool enu = frame == FRAME_ENU;
    int axis = input - INPUT_PUSH;
    if (input == INPUT_HEADING)
        return (enu ? 90 - written : written) * DEGREE;
    if (axis >= AXES)
        return written;
    return written * (axis >= ROLL ? DEGREE : 1) * (enu && axis != SURGE && axis != ROLL ? -1 : 1);
}

static bool plan_setting(const World *world, const Squad *squad, Motion motion, size_t index,
                         Directive *plan, Error *error) {
    const Setting *setting = &plan->order->settings[index];
    int input = -1;
    if (motion == MOTION_FORCES) {
        input = helm_find_input(squad->model, setting->name, error);
    } else if ((input = text_find(setting->name, KINEMATIC_INPUTS)) >= 0) {
        input += INPUT_PUSH;
    } else {
        char advice[320];
        text_suggest(setting->name, KINEMATIC_INPUTS, advice, sizeof advice);
        error_set(error, ERROR_INPUT, "kinematic motion has no input '%s'; %s", setting->name,
                  advice);
    }
    if (input < 0)
        return false;
    Frame frame = world->scene->frame;
    plan->inputs[index] = (uint8_t)input;
    plan->values[index] = !plan->order->written ? setting->value
                          : motion == MOTION_FORCES
                              ? helm_read_value(squad->model, input, frame, setting->value)
                              : read_kinematic_value(input, frame, setting->value);
    return true;
}

static bool plan_leader(const Scene *scene, Directive *plan, Error *error) {
    const char *name = plan->order->leader;
    size_t index = 0;
    if (scene_find_vehicle(scene, name, &index))
        plan->leader = (int32_t)index;
    for (size_t i = 0; i < scene->robot_count; i++)
        if (strcmp(scene->robots[i].name, name) == 0)
            plan->leader = NO_LEADER - 1 - (int32_t)i;
    return plan->leader != NO_LEADER ||
           FAIL(error, ERROR_INPUT,
                "there is no robot '%s' to follow; name one of the scene's, and one of a group as "
                "NAME-1",
                name);
}

static bool plan_fault(const Squad *squad, Directive *plan, Error *error) {
    const Group *group = squad->group;
    // A DVL is both a beam and a device.
    const char *part = plan->order->part, *names[2 * MOST_SENSORS + MOST_ACTUATORS + 1] = {0};
    Fault fault = plan->order->fault;
    size_t count = 0;
    for (size_t i = 0; fault != FAULT_DEAD && i < group->spec->sensor_count; i++)
        if (strcmp(names[count++] = group->spec->sensors[i].name, part) == 0)
            plan->sensor = (int)i;
    for (size_t i = 0; fault != FAULT_DEAD && i < group->devices->count; i++)
        if (strcmp(names[count++] = group->devices->items[i].name, part) == 0)
            plan->device = (int)i;
    bool of_actuator = fault == FAULT_DEAD || fault == FAULT_MEND;
    for (size_t i = 0; of_actuator && i < squad->model->actuator_count; i++)
        if (strcmp(names[count++] = squad->model->actuators[i].name, part) == 0)
            plan->actuator = (int)i;
    char advice[320] = "it has none";
    if (count > 0)
        text_suggest(part, names, advice, sizeof advice);
    return text_find(part, names) >= 0 ||
           FAIL(error, ERROR_INPUT, "'%s' has no %s '%s'; %s", group->spec->name,
                fault == FAULT_MEND ? "part"
                : of_actuator       ? "actuator"
                                    : "sensor",
                part, advice);
}

bool plan_order(const World *world, const Squad *squad, Motion motion, const Order *order,
                Directive *plan, Error *error) {
    *plan = (Directive){order, .leader = NO_LEADER, .actuator = -1, .sensor = -1, .device = -1};
    Place place = order->place;
    bool steers = order->setting_count > 0 || (order->course && order->course != COURSE_STOP);
    bool fine = motion != MOTION_REPORTED || !steers ||
                FAIL(error, ERROR_INPUT,
                     "'%s' goes only where it is reported to be; give it a pose, or another motion",
                     squad->group->spec->name);
    fine = fine && (order->course != COURSE_FOLLOW || plan_leader(world->scene, plan, error)) &&
           (!order->fault || plan_fault(squad, plan, error));
    for (size_t i = 0; fine && i < order->setting_count; i++) {
        place = order->settings[i].place;
        fine = plan_setting(world, squad, motion, i, plan, error);
    }
    if (!fine && order->written)
        error_prefix(error, "%s:%d:%d: ", world->scene->path, place.line, place.column);
    return fine;
}

void vehicle_end_detour(Drone *drone, VehicleState *state) {
    Helm *helm = &state->helm;
    if (!drone->evading)
        return;
    drone->evading = false;
    helm->guidance = drone->guidance;
    helm->station = drone->station;
    helm->from = state->pose.position; // going back to the old leg would cut across what it avoided
}

// As with forces, a rate turns off whatever held its axis, and a heading ends a course.
static void set_kinematic(Helm *helm, int input, double value) {
    int axis = input - INPUT_PUSH;
    if (input == INPUT_SPEED || axis < AXES)
        value = isfinite(value) ? clamp(value, -FASTEST_KINEMATIC, FASTEST_KINEMATIC) : NAN;
    else
        value = fabs(value) < WORLD_REACH ? value : NAN;
    if (axis < AXES)
        helm->push[axis] = isnan(value) ? 0 : value;
    if (input == INPUT_DEPTH || axis == HEAVE)
        helm->depth = axis == HEAVE ? NAN : value;
    if (input == INPUT_HEADING || axis == YAW)
        helm->heading = axis == YAW ? NAN : value;
    if (input == INPUT_SPEED || axis == SURGE)
        helm->speed = axis == SURGE ? NAN : value;
    if (axis < AXES || (input == INPUT_HEADING && helm->guidance == GUIDE_ROUTE))
        helm->guidance = GUIDE_NONE;
}

static void put_at(const World *world, Vehicle *vehicle, VehicleState *state, Pose pose) {
    double gap = world_time(world) - vehicle->placed_at;
    if (vehicle->motion != MOTION_REPORTED || gap > LONGEST_POSE_GAP) {
        state->velocity = state->spin = (Vec3){0, 0, 0};
        memset(state->level, 0, sizeof state->level);
    } else if (gap > 0) {
        Quat turn = quat_multiply(quat_inverse(state->pose.attitude), pose.attitude);
        state->velocity = vec_scale(pose_unapply(pose, state->pose.position), -1 / gap);
        state->spin = vec_scale((Vec3){turn.x, turn.y, turn.z}, copysign(2, turn.w) / gap);
    }
    state->pose = pose;
    state->diverged = false;
    vehicle->placed_at = world_time(world);
    world->fleet->placings++;
}

void vehicle_stand_down(const World *world, size_t vehicle) {
    VehicleState *state = &world->fleet->states[vehicle];
    Vehicle *own = &world->fleet->vehicles[vehicle];
    helm_stop(state);
    own->drone.evading = false;
    own->drone.leader = NO_LEADER;
    if (own->motion != MOTION_FORCES)
        state->velocity = state->spin = (Vec3){0, 0, 0};
}

void vehicle_obey(const World *world, size_t vehicle, const Directive *plan, const Vec3 *points) {
    const Order *order = plan->order;
    VehicleState *state = &world->fleet->states[vehicle];
    Vehicle *own = &world->fleet->vehicles[vehicle];
    Drone *drone = &own->drone;
    if (order->has_pose)
        put_at(world, own, state, order->pose);
    if (order->course || order->setting_count > 0 || order->avoid == 0)
        vehicle_end_detour(drone, state);
    if (order->course == COURSE_STOP)
        vehicle_stand_down(world, vehicle);
    for (size_t i = 0; i < order->setting_count; i++) {
        if (own->motion == MOTION_FORCES)
            helm_set(own->squad->model, state, plan->inputs[i], plan->values[i]);
        else
            set_kinematic(&state->helm, plan->inputs[i], plan->values[i]);
    }
    if (order->course || state->helm.guidance != GUIDE_STATION)
        drone->leader = plan->leader == (int32_t)vehicle ? NO_LEADER : plan->leader;
    if (order->course == COURSE_FOLLOW) {
        drone->distance = (float)order->distance;
        helm_keep_station(state, state->pose.position);
    } else if (order->course == COURSE_STATION) {
        helm_keep_station(state, points[0]);
    } else if (order->point_count > 0) {
        state->helm.route.count = order->point_count;
        state->helm.route.points = points;
        state->helm.route.loops = order->course == COURSE_PATROL;
        helm_follow(state, state->helm.route);
    }
    if (!isnan(order->avoid))
        drone->avoid = (float)order->avoid;
}

static void mark_fault(uint32_t *stuck, uint32_t *silent, int index, Fault fault) {
    uint32_t bit = index < 0 ? 0 : 1U << index;
    *stuck = fault == FAULT_STUCK ? *stuck | bit : *stuck & ~bit;
    *silent = fault == FAULT_SILENT ? *silent | bit : *silent & ~bit;
}

void vehicle_suffer(const World *world, size_t vehicle, const Directive *plan) {
    Vehicle *own = &world->fleet->vehicles[vehicle];
    Fault fault = plan->order->fault;
    if (plan->actuator >= 0)
        world->fleet->states[vehicle].health[plan->actuator] = fault == FAULT_MEND;
    mark_fault(&own->stuck_sensors, &own->silent_sensors, plan->sensor, fault);
    mark_fault(&own->stuck_devices, &own->silent_devices, plan->device, fault);
}
