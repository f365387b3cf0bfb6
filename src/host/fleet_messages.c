#include "host/fleet_messages.h"

#include "host/navigation.h"
#include "net/messages.h"
#include "scene/joint.h"
#include "world/orders.h"

#include <string.h>

enum { MOST_NEARBY = 256 };

RobotSpec vehicle_as_robot(const World *world, size_t vehicle) {
    const Vehicle *own = &world->fleet->vehicles[vehicle];
    RobotSpec spec = *own->squad->group->spec;
    name_copy(spec.name, own->name);
    spec.start = fleet_start_of(world, vehicle);
    spec.radius = own->squad->model->hull.reach;
    spec.pool = fleet_pool_of(world, vehicle)->spec;
    return spec;
}

Gpool__Traffic draft_traffic(const World *world, size_t first, size_t count, uint8_t *room) {
    Gpool__Traffic traffic = GPOOL__TRAFFIC__INIT;
    traffic.first = (uint32_t)first;
    traffic.poses = (ProtobufCBinaryData){count * TRAFFIC_POSE_SIZE, room};
    traffic.marks = (ProtobufCBinaryData){count, room + traffic.poses.len};
    for (size_t i = 0; i < count; i++) {
        const Vehicle *vehicle = &world->fleet->vehicles[first + i];
        const VehicleState *state = &world->fleet->states[first + i];
        traffic_write_pose(room + i * TRAFFIC_POSE_SIZE, state->pose);
        traffic.marks.data[i] =
            (uint8_t)((vehicle->touched[0] ? TRAFFIC_IN_CONTACT : 0) |
                      (state->diverged ? TRAFFIC_DIVERGED : 0) |
                      (vehicle->driver ? TRAFFIC_DRIVEN : 0) | (vehicle->away ? TRAFFIC_AWAY : 0) |
                      (vehicle->away > AWAY_SEEN ? TRAFFIC_UNSEEN : 0));
    }
    return traffic;
}

typedef struct {
    Gpool__VehicleGroup message;
    RobotSpec spec;
    RobotDraft robot;
    char *inputs[VEHICLE_INPUTS], *actuators[MOST_ACTUATORS];
} GroupDraft;

static Gpool__VehicleGroup *draft_group(const World *world, const Squad *squad, GroupDraft *draft) {
    const Group *group = squad->group;
    Hull *hull = &squad->model->hull;
    Gpool__VehicleGroup *message = &draft->message;
    gpool__vehicle_group__init(message);
    draft->spec = vehicle_as_robot(world, group->first);
    name_copy(draft->spec.name, group->spec->name);
    message->robot = draft_robot(&draft->robot, &draft->spec);
    message->count = (uint32_t)group->count;
    message->guest = group->first >= scene_own_vehicles(world->scene);
    message->model = group->model ? group->model : squad->model->name;
    message->shape = (Gpool__VehicleGroup__Shape)hull->shape;
    message->n_size = message->n_centre = 3;
    message->size = &hull->size.x;
    message->centre = &hull->centre.x;
    message->file = hull->file;
    message->scale = hull->scale;
    message->inputs = draft->inputs;
    for (int input = 0; input < VEHICLE_INPUTS; input++)
        if (order_input_name(squad, group->motion, input))
            draft->inputs[message->n_inputs++] =
                (char *)order_input_name(squad, group->motion, input);
    message->actuators = draft->actuators;
    for (; message->n_actuators < squad->model->actuator_count; message->n_actuators++)
        draft->actuators[message->n_actuators] = squad->model->actuators[message->n_actuators].name;
    return message;
}

Gpool__VehicleGroup **draft_groups(const World *world, Scratch *scratch) {
    const Fleet *fleet = world->fleet;
    Gpool__VehicleGroup **list = scratch_new(scratch, fleet->squad_count, sizeof(void *));
    GroupDraft *drafts = scratch_new(scratch, fleet->squad_count, sizeof *drafts);
    for (size_t i = 0; i < fleet->squad_count; i++)
        list[i] = draft_group(world, &fleet->squads[i], &drafts[i]);
    return list;
}

typedef struct {
    Gpool__VehicleReport message;
    Gpool__Pose pose;
    double velocity[AXES];
    char *contacts[MOST_CONTACTS];
    Gpool__VehicleReading *reading_list[MOST_SENSORS], readings[];
} ReportDraft;

Gpool__VehicleReport *draft_report(const World *world, size_t vehicle, Scratch *scratch) {
    const Vehicle *own = &world->fleet->vehicles[vehicle];
    const VehicleState *state = &world->fleet->states[vehicle];
    size_t sensors = own->squad->group->spec->sensor_count;
    ReportDraft *draft = scratch_new(scratch, 1, sizeof *draft + sensors * sizeof *draft->readings);
    Gpool__VehicleReport *message = &draft->message;
    gpool__vehicle_report__init(message);
    message->name = (char *)own->name;
    draft->pose = draft_pose(state->pose);
    message->pose = &draft->pose;
    memcpy(draft->velocity, (Vec3[]){state->velocity, state->spin}, sizeof draft->velocity);
    message->n_velocity = AXES;
    message->velocity = draft->velocity;
    message->n_readings = sensors;
    message->readings = draft->reading_list;
    for (size_t i = 0; i < sensors; i++) {
        double *numbers = fleet_reading(world->fleet, vehicle, i);
        Gpool__VehicleReading *reading = draft->reading_list[i] = &draft->readings[i];
        gpool__vehicle_reading__init(reading);
        reading->time = numbers[0];
        reading->n_ranges = own->squad->slots[i].parts;
        reading->ranges = numbers + 1;
    }
    message->contacts = draft->contacts;
    for (size_t i = 0; i < MOST_CONTACTS && own->touched[i]; i++)
        draft->contacts[message->n_contacts++] = (char *)world_name_of(world, own->touched[i]);
    message->collisions = own->collisions;
    message->diverged = state->diverged;
    message->charge = state->charge;
    WorldRobot robot = world_robot(world, vehicle);
    message->navigation = draft_navigation(world, &robot, scratch);
    message->group = (uint32_t)(own->squad - world->fleet->squads);
    message->waypoint = (uint32_t)state->helm.next;
    return message;
}

size_t report_size(const World *world, size_t vehicle) {
    enum { PLAIN_SIZE = 160, BEAM_SIZE = 16, DEVICE_SIZE = 112 };
    const Vehicle *own = &world->fleet->vehicles[vehicle];
    const Group *group = own->squad->group;
    size_t size = PLAIN_SIZE + strlen(own->name) + DEVICE_SIZE * group->devices->count;
    for (size_t i = 0; i < group->spec->sensor_count; i++)
        size += BEAM_SIZE + sizeof(double) * own->squad->slots[i].parts;
    return size;
}

// Gathers all within `limit`, and the nearest however far. When it is full, the farthest goes.
typedef struct {
    Gpool__Nearby message;
    const Crowd *crowd;
    Vec3 at;
    double reach, limit;
    uint32_t vehicles[MOST_NEARBY];
    double gaps[MOST_NEARBY];
} NearbyDraft;

static double gap_to_ghost(void *context, Bounds bounds) {
    Vec3 at = ((const NearbyDraft *)context)->at;
    return bounds_gap(bounds, (Bounds){at, at});
}

static void add_nearby(void *context, size_t vehicle) {
    NearbyDraft *draft = context;
    double distance = vec_distance(draft->at, draft->crowd->bodies[vehicle].pose.position);
    size_t slot = draft->message.n_vehicles;
    if (slot == MOST_NEARBY) {
        slot = 0;
        for (size_t i = 1; i < MOST_NEARBY; i++)
            slot = draft->gaps[i] > draft->gaps[slot] ? i : slot;
        draft->limit = lesser(draft->limit, draft->gaps[slot]);
        if (distance >= draft->gaps[slot])
            return;
    }
    draft->message.n_vehicles += slot == draft->message.n_vehicles;
    draft->vehicles[slot] = (uint32_t)vehicle;
    draft->gaps[slot] = distance;
    draft->limit = lesser(draft->limit, greater(draft->reach, distance));
}

Gpool__Nearby *draft_nearby(const World *world, const Ghost *ghost, const SenseRequest *request,
                            Scratch *scratch) {
    const double stray = 2; // metres that a beam's pose may be from the newest
    const Crowd *crowd = world->fleet->crowd;
    if (!crowd || !request)
        return NULL;
    NearbyDraft *draft = scratch_new(scratch, 1, sizeof *draft);
    Gpool__Nearby *message = &draft->message;
    gpool__nearby__init(message);
    draft->crowd = crowd;
    // A request's own pose has yet to be corrected.
    draft->at = (ghost->placed && ghost->spec.localize ? ghost->pose : request->pose).position;
    draft->reach = ghost->spec.radius + stray;
    draft->limit = INFINITY;
    for (const SensorSpec *sensor = ghost->spec.sensors;
         sensor < ghost->spec.sensors + ghost->spec.sensor_count; sensor++)
        draft->reach =
            greater(draft->reach, sensor->max + vec_length(sensor->mount.position) + stray);
    box_tree_search(crowd_tree(crowd),
                    &(TreeSearch){gap_to_ghost, add_nearby, draft, &draft->limit});
    message->vehicles = draft->vehicles;
    message->n_hulls = 7 * message->n_vehicles;
    message->hulls = scratch_new(scratch, message->n_vehicles, sizeof(Pose));
    for (size_t i = 0; i < message->n_vehicles; i++)
        memcpy(message->hulls + 7 * i, &crowd->bodies[draft->vehicles[i]].pose, sizeof(Pose));
    message->robot = (char *)ghost->spec.name;
    message->bumped_by = (char *)world_name_of(world, ghost->bumped_by);
    return message;
}
