#include "managers/navigation/navigation.h"

#include "base/memory.h"
#include "managers/navigation/instruments.h"
#include "protocols/dvl.h"

enum { LEAST_BEAMS_FOR_LOCK = 3 };

typedef struct {
    InstrumentMemory memory;
    NavigationReading shown;
} Unit;

// One sensor of one of the scene's entries, with a Unit for each robot that the entry stands for.
typedef struct {
    const World *world;
    const Device *device;
    size_t index;       // among the robot's devices
    const Group *group; // NULL for a real robot
    const Devices *devices;
    uint64_t seed;
    Unit *units;
    size_t delayed; // how many readings its latency can hold back, for each unit
    NavigationReading *held;
    // At this tick.
    bool samples;
    uint64_t number;
    // A real robot's, when it was last sampled.
    uint32_t ghost_id;
    Quat attitude;
} Bank;

typedef struct {
    size_t count, capacity;
    Bank *banks;
    size_t *first_of; // by the scene's entry, and one more
} Navigation;

// The beams have the same rate and latency, so theirs is the reading of the same instant.
static void find_bottom(const Bank *bank, size_t member, NavigationReading *reading) {
    const NavigationSettings *settings = bank->device->settings;
    const double *beams =
        fleet_reading(bank->world->fleet, bank->group->first + member, settings->beams) + 1;
    size_t locked = 0;
    for (size_t i = 0; i < DVL_BEAMS; i++)
        locked += reading_is_hit(beams[i]);
    reading->values[3] = dvl_altitude(beams);
    if (locked < LEAST_BEAMS_FOR_LOCK)
        instrument_fail(reading);
}

static void show(const Bank *bank, size_t member, const NavigationReading *reading, Fault fault) {
    NavigationReading *shown = &bank->units[member].shown;
    if (fault == FAULT_STUCK && shown->number > 0) {
        shown->number = reading->number;
        shown->time = reading->time;
    } else if (fault != FAULT_SILENT) {
        *shown = *reading;
        if (bank->device->type == INSTRUMENT_DVL)
            find_bottom(bank, member, shown);
    }
}

static void serve(const Bank *bank, size_t member, const Truth *truth, Fault fault) {
    NavigationReading fresh, *held = bank->delayed ? &bank->held[member * bank->delayed] : NULL;
    if (bank->samples) {
        NavigationReading *reading = held ? &held[bank->number % bank->delayed] : &fresh;
        Random random = {random_mix(bank->seed + member, bank->number)};
        *reading = (NavigationReading){.number = bank->number};
        instrument_sample(bank->device, bank->world->sea, truth, random,
                          &bank->units[member].memory, reading);
        if (!held)
            show(bank, member, reading, fault);
    }
    for (size_t i = 1; held && i <= bank->delayed; i++) { // the oldest first
        NavigationReading *reading = &held[(bank->number + i) % bank->delayed];
        if (reading->number > 0 && reading->time + bank->device->latency <= truth->time + 1e-9) {
            show(bank, member, reading, fault);
            reading->number = 0;
        }
    }
}

// IMUs that sample now, and have no latency.
static void serve_imus(void *context, size_t first, size_t end) {
    const Bank *bank = context;
    const Fleet *fleet = bank->world->fleet;
    double time = world_time(bank->world);
    Inertial inertials[VEHICLES_A_RUN];
    for (size_t i = first; i < end; i++)
        imu_begin_sample(&bank->units[i - bank->group->first].memory, time, &inertials[i - first]);
    InertialsFeel *feel = AT_WIDTH(width_in_use(), inertials_feel);
    feel(&bank->device->mount, &fleet->states[first], inertials, end - first);
    for (size_t i = first; i < end; i++) {
        size_t member = i - bank->group->first;
        Unit *unit = &bank->units[member];
        Fault fault = fleet_device_fault(&fleet->vehicles[i], bank->index);
        NavigationReading faulty, *reading = fault ? &faulty : &unit->shown;
        reading->number = bank->number;
        imu_end_sample(bank->device, time, &inertials[i - first],
                       (Random){random_mix(bank->seed + member, bank->number)}, &unit->memory,
                       reading);
        if (fault)
            show(bank, member, reading, fault);
    }
}

static void serve_vehicles(void *context, size_t first, size_t end) {
    const Bank *bank = context;
    const Fleet *fleet = bank->world->fleet;
    for (size_t i = first; i < end; i++) {
        const VehicleState *state = &fleet->states[i];
        serve(bank, i - bank->group->first,
              &(Truth){world_time(bank->world), state->pose, state->velocity, state->spin},
              fleet_device_fault(&fleet->vehicles[i], bank->index));
    }
}

// A ghost tells no rate of turn, so that comes from its attitude at the last sample.
static void serve_ghost(Bank *bank, const Ghost *ghost) {
    InstrumentMemory *memory = &bank->units[0].memory;
    Quat to_body = quat_inverse(ghost->pose.attitude);
    Truth truth = {
        world_time(bank->world), ghost->pose, quat_rotate(to_body, ghost->velocity), {0, 0, 0}};
    memory->sampled &= bank->ghost_id == ghost->id;
    if (bank->samples && memory->sampled) {
        Quat turn = quat_multiply(quat_inverse(bank->attitude), ghost->pose.attitude);
        Vec3 axis = vec_scale((Vec3){turn.x, turn.y, turn.z}, copysign(1, turn.w));
        double angle = 2 * atan2(vec_length(axis), fabs(turn.w));
        truth.spin = vec_scale(vec_unit(axis), angle / (truth.time - memory->time));
    }
    if (bank->samples) {
        bank->attitude = ghost->pose.attitude;
        bank->ghost_id = ghost->id;
    }
    serve(bank, 0, &truth, FAULT_NONE);
}

static void step(World *world, void *state) {
    const Navigation *self = state;
    for (Bank *bank = self->banks; bank < self->banks + self->count; bank++) {
        bank->samples = fleet_samples_now(world, bank->device->rate);
        bank->number = fleet_samples_by(world, bank->device->rate, world->tick);
        if (!bank->samples && !bank->delayed)
            continue;
        bool in_lanes =
            bank->device->type == INSTRUMENT_IMU && !bank->delayed && width_in_use() > PLAIN_WIDTH;
        if (bank->group)
            fleet_each_of(world, bank->group, in_lanes ? serve_imus : serve_vehicles, bank);
        for (size_t i = 0; !bank->group && i < world->ghost_count; i++)
            if (world->ghosts[i]->devices == bank->devices && world->ghosts[i]->placed)
                serve_ghost(bank, world->ghosts[i]);
    }
}

static void add_bank(Navigation *self, const World *world, size_t entry, size_t index) {
    const Scene *scene = world->scene;
    const Device *device = &scene->devices[entry].items[index];
    const Group *group =
        entry < scene->robot_count ? NULL : &scene->groups[entry - scene->robot_count];
    size_t members = group ? group->count : 1;
    double rate = lesser(device->rate, 1 / world->step);
    size_t delayed = device->latency > 0 ? (size_t)ceil(device->latency * rate) + 2 : 0;
    uint64_t seed = random_mix_text(world->fleet->seed, scene->robots[entry].name);
    self->banks = memory_reserve(self->banks, &self->capacity, self->count + 1, sizeof(Bank));
    self->banks[self->count++] =
        (Bank){world,
               device,
               index,
               group,
               &scene->devices[entry],
               random_mix(random_mix_text(seed, device->name), INSTRUMENTS), // not as its beams'
               memory_new(members, sizeof(Unit)),
               delayed,
               .held = delayed ? memory_new(members * delayed, sizeof(NavigationReading)) : NULL};
}

static void stop(void *state) {
    Navigation *self = state;
    for (size_t i = 0; i < self->count; i++) {
        free(self->banks[i].units);
        free(self->banks[i].held);
    }
    free(self->banks);
    free(self->first_of);
    free(self);
}

static void *start(World *world) {
    const Scene *scene = world->scene;
    size_t entries = scene->robot_count + scene->group_count;
    Navigation *self = memory_new(1, sizeof *self);
    self->first_of = memory_new(entries + 1, sizeof(size_t));
    for (size_t entry = 0; entry < entries; entry++) {
        for (size_t i = 0; i < scene->devices[entry].count; i++)
            if (scene->devices[entry].items[i].kind == &NAVIGATION_DEVICE)
                add_bank(self, world, entry, i);
        self->first_of[entry + 1] = self->count;
    }
    if (self->count == 0) {
        stop(self);
        return NULL;
    }
    step(world, self);
    return self;
}

static void carry_reading(const Bank *bank, NavigationReading *reading, Baggage *baggage) {
    baggage_carry_number(baggage, bank->number, &reading->number);
    baggage_carry_time(baggage, bank->world, &reading->time);
    CARRY(baggage, reading->valid);
    CARRY(baggage, reading->values);
}

static void carry(const World *world, void *state, size_t vehicle, Baggage *baggage) {
    const Navigation *self = state;
    for (const Bank *bank = self->banks; bank < self->banks + self->count; bank++) {
        if (bank->group != world->fleet->vehicles[vehicle].squad->group)
            continue;
        size_t member = vehicle - bank->group->first;
        InstrumentMemory *memory = &bank->units[member].memory;
        CARRY(baggage, memory->sampled);
        baggage_carry_time(baggage, world, &memory->time);
        CARRY(baggage, memory->velocity);
        CARRY(baggage, memory->wander);
        carry_reading(bank, &bank->units[member].shown, baggage);
        for (size_t i = 1; i <= bank->delayed; i++)
            carry_reading(bank,
                          &bank->held[member * bank->delayed + (bank->number + i) % bank->delayed],
                          baggage);
    }
}

const Manager NAVIGATION_MANAGER = {.start = start, .step = step, .stop = stop, .carry = carry};

const NavigationReading *navigation_reading(const World *world, const WorldRobot *robot,
                                            size_t device) {
    const Navigation *self = world_state_of(world, &NAVIGATION_MANAGER);
    if (!self || robot->devices->count == 0)
        return NULL;
    size_t entry = (size_t)(robot->devices - world->scene->devices);
    for (size_t i = self->first_of[entry]; i < self->first_of[entry + 1]; i++) {
        const Bank *bank = &self->banks[i];
        if (bank->index == device)
            return &bank->units[bank->group ? robot->vehicle - bank->group->first : 0].shown;
    }
    return NULL;
}
