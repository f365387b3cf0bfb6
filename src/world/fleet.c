#include "world/fleet.h"

#include "base/memory.h"

#include <string.h>

static const double UNSEEN_HEIGHT = 1000; // metres

Pose fleet_start_of(const World *world, size_t vehicle) {
    const Squad *squad = world->fleet->vehicles[vehicle].squad;
    size_t side = (size_t)ceil(sqrt((double)squad->group->count));
    size_t member = vehicle - squad->group->first, row = member / side;
    Vec3 place =
        frame_convert(world->scene->frame, (Vec3){(double)(member % side), (double)row, 0});
    Pose start = squad->group->spec->start;
    start.position = vec_along(start.position, place, squad->spacing);
    return start;
}

void fleet_restart(World *world) {
    Fleet *fleet = world->fleet;
    fleet->epoch = world->tick;
    fleet->fresh = true;
    if (fleet->count == 0)
        return;
    Crowd *crowd = fleet_own_crowd(fleet);
    for (size_t i = 0; i < fleet->count; i++) {
        Vehicle *vehicle = &fleet->vehicles[i];
        const Squad *squad = vehicle->squad;
        Pose start = fleet_start_of(world, i);
        bool inside = pool_clearance(world->pool, start.position) >= 0;
        free(vehicle->route);
        *vehicle =
            (Vehicle){squad,
                      vehicle->name,
                      squad->group->motion,
                      squad->group->penned == PENNED_IF_INSIDE ? inside : squad->group->penned,

                      .placed_at = -INFINITY,
                      .drone.leader = NO_LEADER,
                      .away = vehicle->away ? AWAY_UNKNOWN : AWAY_NOT};
        vehicle_start(squad->model, &fleet->states[i], start);
        fleet_show(fleet, i, crowd);
    }
    for (Squad *squad = fleet->squads; squad < fleet->squads + fleet->squad_count; squad++)
        for (size_t i = 0; i < squad->reading_size * squad->group->count; i++)
            squad->readings[i] = NAN;
    box_order_sort(crowd->tree.order, fleet->count, crowd->cubes, NULL, NULL);
}

Pool *fleet_pool_of(const World *world, size_t vehicle) {
    return world->fleet->vehicles[vehicle].penned ? world->pool : world->fleet->open_water;
}

Surroundings fleet_surroundings(const World *world, size_t vehicle) {
    return (Surroundings){world->view->space,  world->moving,
                          world->moving_count, world->fleet->first_id + (uint32_t)vehicle,
                          world->view->seabed, world->fleet->crowd};
}

Crowd *fleet_own_crowd(Fleet *fleet) {
    Crowd *shared = fleet->crowd;
    if (shared->references > 1) {
        fleet->crowd = crowd_new(fleet->count);
        memcpy(fleet->crowd->bodies, shared->bodies, fleet->count * sizeof(Body));
        memcpy(fleet->crowd->cubes, shared->cubes, fleet->count * sizeof(Cube));
        crowd_changed(fleet->crowd, shared->tree.order);
        crowd_release(shared);
    }
    crowd_changed(fleet->crowd, NULL);
    fleet->showings++;
    return fleet->crowd;
}

void fleet_show(const Fleet *fleet, size_t vehicle, Crowd *crowd) {
    const Squad *squad = fleet->vehicles[vehicle].squad;
    Pose pose = fleet->states[vehicle].pose;
    pose.position = pose_apply(pose, squad->model->hull.centre);
    bool unseen = fleet->vehicles[vehicle].away > AWAY_SEEN;
    if (unseen) // up there, it also touches none of those that had it as a neighbour
        pose.position.z = -UNSEEN_HEIGHT;
    crowd->bodies[vehicle] = (Body){squad->hull.shape, pose, fleet->first_id + (uint32_t)vehicle};
    crowd->cubes[vehicle] = cube_around(pose.position, unseen ? -UNSEEN_HEIGHT : squad->hull.reach);
}

typedef struct {
    const World *world;
    size_t first, end, length;
    FleetWork *work;
    void *context;
} Runs;

static void work_on_run(void *context, size_t part, size_t hand) {
    (void)hand;
    const Runs *runs = context;
    size_t first = runs->first + part * runs->length, end = first + runs->length;
    runs->work(runs->context, first, end < runs->end ? end : runs->end);
    const Audience *audience = &runs->world->audience;
    if (audience->breathe && !runs->world->fleet->crew)
        audience->breathe(audience->context);
}

static void work_on_runs(Runs runs) {
    enum { LEAST_SHARED = 4 }; // with fewer runs, waking the threads takes longer than the work
    size_t count = (runs.end - runs.first + runs.length - 1) / runs.length;
    crew_run(count < LEAST_SHARED ? NULL : runs.world->fleet->crew, count, work_on_run, &runs);
}

void fleet_each(const World *world, FleetWork *work, void *context) {
    work_on_runs((Runs){world, 0, world->fleet->count, VEHICLES_A_RUN, work, context});
}

static void work_on_those_here(void *context, size_t first, size_t end) {
    const Runs *runs = context;
    for (size_t i = first; i < end; i++)
        if (!runs->world->fleet->vehicles[i].away)
            runs->work(runs->context, i, i + 1);
}

void fleet_each_of(const World *world, const Group *group, FleetWork *work, void *context) {
    Runs all = {world, group->first, group->first + group->count, VEHICLES_A_RUN / 8,
                work,  context};
    work_on_runs(world->fleet->linked
                     ? (Runs){world, all.first, all.end, all.length, work_on_those_here, &all}
                     : all);
}

// How many times the command has been given before the step that begins at `time`, with that.
static double times_given(const Cue *cue, double time) {
    double since = time - cue->at;
    return since < 0 ? 0 : cue->every > 0 ? 1 + floor(since / cue->every) : 1;
}

bool fleet_cue_is_due(const World *world, const Cue *cue, int64_t ahead) {
    double begun = (double)(world->tick - world->fleet->epoch) + (double)ahead - 1 + 1e-6;
    return times_given(cue, begun * world->step) > times_given(cue, (begun - 1) * world->step);
}

uint64_t fleet_samples_by(const World *world, double rate, uint64_t tick) {
    double steps = (double)(tick - world->fleet->epoch);
    return 1 + (uint64_t)(steps * lesser(1, rate * world->step) + 1e-6);
}

bool fleet_samples_now(const World *world, double rate) {
    return world->tick == world->fleet->epoch || fleet_samples_by(world, rate, world->tick) >
                                                     fleet_samples_by(world, rate, world->tick - 1);
}

static Fault fault_in(uint32_t stuck, uint32_t silent, size_t index) {
    return silent >> index & 1 ? FAULT_SILENT : stuck >> index & 1 ? FAULT_STUCK : FAULT_NONE;
}

Fault fleet_device_fault(const Vehicle *vehicle, size_t device) {
    return fault_in(vehicle->stuck_devices, vehicle->silent_devices, device);
}

Fault fleet_sensor_fault(const Vehicle *vehicle, size_t sensor) {
    return fault_in(vehicle->stuck_sensors, vehicle->silent_sensors, sensor);
}

double *fleet_reading(const Fleet *fleet, size_t vehicle, size_t sensor) {
    const Squad *squad = fleet->vehicles[vehicle].squad;
    return squad->readings + (vehicle - squad->group->first) * squad->reading_size +
           squad->slots[sensor].offset;
}

bool fleet_reading_is_new(const World *world, const SensorSpec *sensor, const double *reading) {
    return reading[0] + sensor->latency > world_time(world) - world->step + 2e-9;
}

double fleet_part_bearing(const SensorSpec *sensor, size_t part, size_t parts) {
    return ((double)part + (sensor->type == SENSOR_DVL ? 0.5 : 0)) * 2 * PI / (double)parts;
}
