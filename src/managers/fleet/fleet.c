#include "managers/fleet/fleet.h"

#include "base/memory.h"
#include "managers/fleet/stages.h"
#include "vehicle/batch.h"
#include "world/orders.h"
#include "world/robots.h"
#include "world/swell.h"

typedef struct {
    World *world;
    Response response;
    Crowd *next; // is filled while rays still see the last
    Vec3 *velocities;
    bool *just_diverged;
    bool uniform;     // the sea is, at this step
    Ambient anywhere; // if so
    atomic_bool any_diverged, any_drone;
} Stepper;

typedef struct {
    const World *world;
    const Group *group;
    const Directive *plan;
    const Cue *cue;
} Briefing;

static void obey_cue(void *context, size_t first, size_t end) {
    const Briefing *briefing = context;
    const World *world = briefing->world;
    const Group *group = briefing->group;
    const Order *order = briefing->plan->order;
    for (size_t vehicle = first; vehicle < end; vehicle++) {
        if (world->fleet->linked &&
            !fleet_cue_is_due(world, briefing->cue, world->fleet->vehicles[vehicle].ahead))
            continue;
        vehicle_suffer(world, vehicle, briefing->plan);
        if (world->fleet->vehicles[vehicle].driver)
            continue;
        Directive plan = *briefing->plan;
        Order moved = *order;
        if (order->has_pose) { // a group keeps its grid
            Vec3 aside =
                vec_sub(fleet_start_of(world, vehicle).position, group->spec->start.position);
            moved.pose.position = vec_add(order->pose.position, aside);
            plan.order = &moved;
        }
        vehicle_obey(world, vehicle, &plan,
                     plan.routes + (vehicle - group->first) * order->point_count);
    }
}

static void obey_cues(const World *world, const Squad *squad) {
    const Group *group = squad->group;
    for (size_t cue = 0; cue < group->script->count; cue++)
        if (world->fleet->linked || fleet_cue_is_due(world, &group->script->cues[cue], 0))
            fleet_each_of(world, group, obey_cue,
                          &(Briefing){world, group, &squad->plans[cue], &group->script->cues[cue]});
}

static Ambient ambient_at(const World *world, Vec3 at, double time) {
    Ambient ambient = STILL_WATER;
    ambient.current = sea_current(world->sea, at, time);
    ambient.wind = sea_wind(world->sea, time);
    ambient.density = sea_density(world->sea, at, time);
    ambient.surface = sea_surface(world->sea, at, time);
    ambient.sunlight = world->scene->optics.daylight * WATTS_A_LUMEN;
    return ambient;
}

// Vehicles of one squad that forces move, gathered to be stepped together.
typedef struct {
    const Squad *squad;
    Batch batch;
    Ambient ambients[LARGEST_BATCH];
} Flight;
_Static_assert((int)VEHICLES_A_RUN <= (int)LARGEST_BATCH, "a run fits in a batch");

static void step_flight(Stepper *stepper, Flight *flight) {
    const World *world = stepper->world;
    if (flight->batch.count == 0)
        return;
    uint64_t diverged = batch_step(flight->squad->model, &flight->batch, world->step);
    for (; diverged; diverged &= diverged - 1) {
        const VehicleState *state = flight->batch.states[__builtin_ctzll(diverged)];
        stepper->any_diverged = stepper->just_diverged[state - world->fleet->states] = true;
    }
    flight->batch.count = 0;
}

static void join_flight(Stepper *stepper, Flight *flight, size_t index) {
    const World *world = stepper->world;
    const Squad *squad = world->fleet->vehicles[index].squad;
    if (squad != flight->squad)
        step_flight(stepper, flight);
    flight->squad = squad;
    size_t place = flight->batch.count++;
    VehicleState *state = flight->batch.states[place] = &world->fleet->states[index];
    Ambient *own = &flight->ambients[place];
    flight->batch.ambients[place] = stepper->uniform ? &stepper->anywhere : own;
    if (stepper->uniform)
        return;
    double time = world_time(world) - world->step;
    *own = ambient_at(world, state->pose.position, time);
    if (squad->model->boat)
        own->slope = swell_slope(world->sea, state->pose, squad->model->hull.size, time);
}

static bool move_without_forces(const World *world, size_t index) {
    const Vehicle *vehicle = &world->fleet->vehicles[index];
    VehicleState *state = &world->fleet->states[index];
    if (vehicle->motion == MOTION_REPORTED &&
        world_time(world) > vehicle->placed_at + LONGEST_POSE_GAP)
        state->velocity = state->spin = (Vec3){0, 0, 0};
    return vehicle->motion == MOTION_REPORTED || state->diverged ||
           kinematic_step(vehicle->squad->model, state, world->step);
}

static void move_vehicles(void *context, size_t first, size_t end) {
    Stepper *stepper = context;
    const World *world = stepper->world;
    Flight flight;
    flight.squad = world->fleet->vehicles[first].squad;
    flight.batch.count = 0;
    for (size_t i = first; i < end; i++) {
        const Vehicle *vehicle = &world->fleet->vehicles[i];
        if (vehicle->away)
            continue;
        if (vehicle->drone.leader != NO_LEADER || vehicle->drone.avoid > 0) {
            drone_steer(&(Lookaround){world, &stepper->response, stepper->velocities}, i);
            atomic_store_explicit(&stepper->any_drone, true, memory_order_relaxed);
        }
        if (vehicle->motion == MOTION_FORCES)
            join_flight(stepper, &flight, i);
        else if (!move_without_forces(world, i))
            stepper->any_diverged = stepper->just_diverged[i] = true;
    }
    step_flight(stepper, &flight);
    for (size_t i = first; i < end; i++) {
        fleet_show(world->fleet, i, stepper->next);
        response_note_move(&stepper->response, i);
    }
}

static void note_velocities(void *context, size_t first, size_t end) {
    Stepper *stepper = context;
    const VehicleState *states = stepper->world->fleet->states;
    for (size_t i = first; i < end; i++)
        stepper->velocities[i] = quat_rotate(states[i].pose.attitude, states[i].velocity);
}

static void name_the_diverged(Stepper *stepper) {
    const World *world = stepper->world;
    for (size_t i = 0; i < world->fleet->count; i++) {
        if (!stepper->just_diverged[i])
            continue;
        stepper->just_diverged[i] = false;
        world->fleet->states[i].velocity = world->fleet->states[i].spin = (Vec3){0, 0, 0};
        world_tell(world,
                   &(Happening){world_time(world), "diverged", world->fleet->vehicles[i].name,
                                .detail = "it is stopped where it last made sense"});
    }
    stepper->any_diverged = false;
}

// A picture that is being made may still hold the crowd of the step before last.
static void ready_next_crowd(Stepper *stepper) {
    if (stepper->next->references == 1)
        return;
    crowd_release(stepper->next);
    stepper->next = crowd_new(stepper->world->fleet->count);
}

static void show_next_crowd(Stepper *stepper) {
    Fleet *fleet = stepper->world->fleet;
    Crowd *shown = stepper->next;
    crowd_changed(shown, stepper->response.neighbours.tree.order);
    stepper->next = fleet->crowd;
    fleet->crowd = shown;
    fleet->showings++;
}

static void step(World *world, void *state) {
    Stepper *stepper = state;
    for (size_t i = 0; i < world->fleet->squad_count; i++)
        obey_cues(world, &world->fleet->squads[i]);
    ready_next_crowd(stepper);
    response_begin_step(&stepper->response, stepper->next);
    stepper->any_drone = false;
    stepper->uniform = sea_is_uniform(world->sea) && width_in_use() > PLAIN_WIDTH;
    if (stepper->uniform)
        stepper->anywhere = ambient_at(world, (Vec3){0, 0, 0}, world_time(world) - world->step);
    fleet_each(world, move_vehicles, stepper);
    if (stepper->any_diverged)
        name_the_diverged(stepper);
    response_end_step(&stepper->response);
    show_next_crowd(stepper);
    if (stepper->any_drone)
        fleet_each(world, note_velocities, stepper);
    ranging_step(world);
}

static void *start(World *world) {
    size_t count = world->fleet->count;
    if (!world->fleet->fresh || world->fleet->epoch != world->tick)
        fleet_restart(world);
    world->fleet->fresh = false;
    if (count == 0)
        return NULL;
    Stepper *stepper = memory_new(1, sizeof *stepper);
    stepper->world = world;
    stepper->next = crowd_new(count);
    stepper->velocities = memory_new(count, sizeof(Vec3));
    stepper->just_diverged = memory_new(count, sizeof(bool));
    response_start(&stepper->response, world);
    ranging_step(world);
    return stepper;
}

static void stop(void *state) {
    Stepper *stepper = state;
    response_stop(&stepper->response);
    crowd_release(stepper->next);
    free(stepper->velocities);
    free(stepper->just_diverged);
    free(stepper);
}

const Manager FLEET_MANAGER = {.start = start, .step = step, .stop = stop};
