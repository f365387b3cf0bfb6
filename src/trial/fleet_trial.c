#include "trial/fleet_trial.h"

#include "base/memory.h"
#include "trial/vehicle_result.h"
#include "trial/verdict.h"

bool fleet_trial_open(FleetTrial *trial, const World *world, const char *robot, Error *error) {
    const Scene *scene = world->scene;
    *trial = (FleetTrial){world, 0, scene->checks.any ? world->fleet->count : 1, NULL};
    if (robot && !scene_pick_vehicles(scene, robot, &trial->first, &trial->count, error))
        return false;
    trial->trials = memory_new(trial->count, sizeof(Trial));
    for (size_t i = 0; i < trial->count; i++)
        trial_start(&trial->trials[i], &scene->checks);
    return true;
}

void fleet_trial_close(FleetTrial *trial) {
    free(trial->trials);
}

static void follow_vehicles(void *context, size_t first, size_t end) {
    const FleetTrial *trial = context;
    const World *world = trial->world;
    bool measures = !isnan(world->scene->checks.clearance) || trial->count == 1;
    for (size_t vehicle = first; vehicle < end; vehicle++) {
        if (vehicle - trial->first >= trial->count)
            continue;
        Trial *own = &trial->trials[vehicle - trial->first];
        Result result;
        vehicle_result(world, vehicle, false, &result);
        if (measures)
            result.clearance = vehicle_clearance(world, vehicle, own->least_clearance);
        size_t sensor = 0;
        do {
            sensor = vehicle_readings(world, vehicle, sensor, &result);
            trial_add(own, &result);
        } while (sensor > 0);
        if (world->fleet->states[vehicle].diverged)
            trial_note_gap(own, "the vehicle diverged");
    }
}

void fleet_trial_follow(FleetTrial *trial) {
    if (trial->count == 1)
        follow_vehicles(trial, trial->first, trial->first + 1);
    else
        fleet_each(trial->world, follow_vehicles, trial);
}

size_t fleet_trial_worst(const FleetTrial *trial) {
    size_t nearest = 0, doubted = SIZE_MAX;
    for (size_t i = 0; i < trial->count; i++) {
        Outcome outcome = verdict_of(&trial->trials[i]).outcome;
        if (outcome == OUTCOME_FAIL)
            return i;
        if (outcome == OUTCOME_INCONCLUSIVE && doubted == SIZE_MAX)
            doubted = i;
        if (trial->trials[i].least_clearance < trial->trials[nearest].least_clearance)
            nearest = i;
    }
    return doubted == SIZE_MAX ? nearest : doubted;
}
