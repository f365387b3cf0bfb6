// Vehicles' beams. They hear the pool, if that holds the vehicle, and the water's surface.
#include "base/random.h"
#include "managers/fleet/stages.h"
#include "managers/sonar/finder.h"

#include <string.h>

// One sensor of one squad, at this tick.
typedef struct {
    const World *world;
    const Squad *squad;
    size_t sensor;
    bool samples;
    uint64_t number; // of its newest sample, from 0
    uint64_t seed;
} Round;

static void sample(const Round *round, size_t vehicle, double *reading) {
    const World *world = round->world;
    const SensorSpec *sensor = &round->squad->group->spec->sensors[round->sensor];
    size_t parts = round->squad->slots[round->sensor].parts;
    Surroundings surroundings = fleet_surroundings(world, vehicle);
    Finder finder = {&surroundings, fleet_pool_of(world, vehicle), FUSION_VIRTUAL,
                     .min = sensor->min, .noise = &sensor->noise};
    reading[0] = world_time(world);
    for (size_t part = 0; part < parts; part++) {
        Pose mount = sensor_beam_mount(sensor, fleet_part_bearing(sensor, part, parts));
        Beam beam = {pose_compose(world->fleet->states[vehicle].pose, mount), sensor->width,
                     sensor->height, sensor->max, 0};
        uint64_t seed =
            random_mix(round->seed, (vehicle - round->squad->group->first) * parts + part);
        Echo heard;
        reading[1 + part] = finder_read(&finder, beam, seed, &heard).ghost;
    }
}

static void serve_sensor(const Round *round, size_t vehicle) {
    const Fleet *fleet = round->world->fleet;
    const ReadingSlot *slot = &round->squad->slots[round->sensor];
    double *shown = fleet_reading(fleet, vehicle, round->sensor);
    size_t size = 1 + slot->parts;
    Fault fault = fleet_sensor_fault(&fleet->vehicles[vehicle], round->sensor);
    if (round->samples && slot->delayed > 0)
        sample(round, vehicle, shown + size * (1 + round->number % slot->delayed));
    else if (round->samples && !fault)
        sample(round, vehicle, shown);
    else if (round->samples && fault == FAULT_STUCK)
        shown[0] = world_time(round->world);
    double ripe =
        world_time(round->world) + 1e-9 - round->squad->group->spec->sensors[round->sensor].latency;
    for (double *held = shown + size; held <= shown + size * slot->delayed; held += size) {
        if (!(held[0] <= ripe))
            continue;
        if (fault != FAULT_SILENT && !(held[0] < shown[0]))
            memcpy(shown, held, (fault == FAULT_STUCK ? 1 : size) * sizeof *held);
        held[0] = NAN;
    }
}

typedef struct {
    size_t count;
    Round rounds[MOST_SENSORS];
} Rounds;

static void serve_vehicles(void *context, size_t first, size_t end) {
    const Rounds *rounds = context;
    for (size_t vehicle = first; vehicle < end; vehicle++)
        for (size_t i = 0; i < rounds->count; i++)
            serve_sensor(&rounds->rounds[i], vehicle);
}

void ranging_step(const World *world) {
    const Fleet *fleet = world->fleet;
    for (const Squad *squad = fleet->squads; squad < fleet->squads + fleet->squad_count; squad++) {
        const RobotSpec *spec = squad->group->spec;
        Rounds rounds;
        rounds.count = 0;
        for (size_t i = 0; i < spec->sensor_count; i++) {
            double rate = spec->sensors[i].rate;
            uint64_t taken = fleet_samples_by(world, rate, world->tick);
            bool samples = fleet_samples_now(world, rate);
            if (!samples && squad->slots[i].delayed == 0)
                continue;
            uint64_t seed =
                random_mix_text(random_mix_text(fleet->seed, spec->name), spec->sensors[i].name);
            rounds.rounds[rounds.count++] =
                (Round){world, squad, i, samples, taken - 1, random_mix(seed, taken)};
        }
        if (rounds.count > 0)
            fleet_each_of(world, squad->group, serve_vehicles, &rounds);
    }
}
