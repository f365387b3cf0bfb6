#include "managers/disturbance/disturbance.h"

#include "base/memory.h"
#include "managers/disturbance/sea_sensors.h"
#include "world/conditions.h"
#include "world/fleet.h"

static const double WATCH_RATE = 1; // looks at where the vehicles are, a second

// One sensor of one group of vehicles.
typedef struct {
    const World *world;
    const Group *group;
    const Device *device;
    size_t index; // among the group's devices
    SeaReading *readings;
} Rack;

typedef struct {
    size_t count, capacity;
    Rack *racks;
    const char **troubles; // for each vehicle; NULL where the scene has no edge to leave
} Disturbance;

static void sample_vehicles(void *context, size_t first, size_t end) {
    const Rack *rack = context;
    const World *world = rack->world;
    uint64_t number = fleet_samples_by(world, rack->device->rate, world->tick);
    for (size_t i = first; i < end; i++) {
        SeaReading *reading = &rack->readings[i - rack->group->first];
        Fault fault = fleet_device_fault(&world->fleet->vehicles[i], rack->index);
        WorldRobot robot = world_robot(world, i);
        if (fault == FAULT_STUCK && reading->number > 0) {
            reading->number = number;
            reading->time = world_time(world);
        } else if (fault != FAULT_SILENT || reading->number == 0) {
            *reading =
                sea_sensor_sample(world, &robot, rack->device, fault == FAULT_SILENT ? 0 : number);
        }
    }
}

static void watch_places(const World *world, const char **troubles) {
    for (size_t i = 0; i < world->fleet->count; i++) {
        const char *trouble = place_trouble(
            world->view, world->sea, world->fleet->states[i].pose.position, world_time(world));
        if (trouble && trouble != troubles[i] && !world->fleet->vehicles[i].away)
            world_tell(world, &(Happening){world_time(world), "uncharted",
                                           world->fleet->vehicles[i].name, .detail = trouble});
        troubles[i] = trouble;
    }
}

static void step(World *world, void *state) {
    Disturbance *self = state;
    for (size_t i = 0; i < self->count; i++)
        if (fleet_samples_now(world, self->racks[i].device->rate))
            fleet_each_of(world, self->racks[i].group, sample_vehicles, &self->racks[i]);
    if (self->troubles && fleet_samples_now(world, WATCH_RATE))
        watch_places(world, self->troubles);
}

static void *start(World *world) {
    const Scene *scene = world->scene;
    if (sea_is_supplied(world->sea))
        disturbance_supply(world, &(Fields){0});
    Disturbance self = {0};
    for (size_t entry = 0; entry < scene->group_count; entry++) {
        const Devices *devices = &scene->devices[scene->robot_count + entry];
        const Group *group = &scene->groups[entry];
        for (size_t i = 0; i < devices->count; i++) {
            if (devices->items[i].kind != &SEA_SENSOR)
                continue;
            self.racks = memory_reserve(self.racks, &self.capacity, self.count + 1, sizeof(Rack));
            Rack *rack = &self.racks[self.count++];
            *rack = (Rack){world, group, &devices->items[i], i,
                           memory_new(group->count, sizeof(SeaReading))};
            fleet_each_of(world, group, sample_vehicles, rack);
        }
    }
    if (world->fleet->count > 0 && scene_has_edges(scene))
        self.troubles = memory_new(world->fleet->count, sizeof *self.troubles);
    return self.racks || self.troubles ? memory_copy(&self, sizeof self) : NULL;
}

static void stop(void *state) {
    Disturbance *self = state;
    for (size_t i = 0; i < self->count; i++)
        free(self->racks[i].readings);
    free(self->racks);
    free(self->troubles);
    free(self);
}

static void carry(const World *world, void *state, size_t vehicle, Baggage *baggage) {
    const Disturbance *self = state;
    for (size_t i = 0; i < self->count; i++) {
        const Rack *rack = &self->racks[i];
        if (rack->group != world->fleet->vehicles[vehicle].squad->group)
            continue;
        SeaReading *reading = &rack->readings[vehicle - rack->group->first];
        baggage_carry_number(baggage, fleet_samples_by(world, rack->device->rate, world->tick),
                             &reading->number);
        baggage_carry_time(baggage, world, &reading->time);
        CARRY(baggage, reading->values);
        CARRY(baggage, reading->anomaly);
    }
}

const Manager DISTURBANCE_MANAGER = {.start = start, .step = step, .stop = stop, .carry = carry};

SeaReading disturbance_reading(const World *world, const WorldRobot *robot, size_t device) {
    bool sampled = !robot->ghost && !world->fleet->vehicles[robot->vehicle].away;
    const Disturbance *self = sampled ? world_state_of(world, &DISTURBANCE_MANAGER) : NULL;
    const Device *sensor = &robot->devices->items[device];
    for (size_t i = 0; self && i < self->count; i++)
        if (self->racks[i].device == sensor)
            return self->racks[i].readings[robot->vehicle - self->racks[i].group->first];
    return sea_sensor_sample(world, robot, sensor,
                             (uint64_t)(world_time(world) * sensor->rate) + 1);
}

void disturbance_supply(World *world, const Fields *fields) {
    Sea *before = world->sea;
    world->sea = sea_with_supply(before, fields);
    sea_release(before);
}
