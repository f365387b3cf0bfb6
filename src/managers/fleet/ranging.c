// Vehicles' beams. They hear the pool, if that holds the vehicle, and the water's surface.
#include "base/random.h"
#include "geometry/pencils.h"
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
    int pencil;      // its place among the rays that are cast together, or -1
    bool is_perfect; // such a ray, with no noise or latency
    double min;
} Round;

// One vehicle's turn.
typedef struct {
    size_t vehicle;
    double time;
    Surroundings surroundings;
    const Pool *pool;
    double pencils[MOST_SENSORS]; // their ranges
} Turn;

static void sample(const Round *round, const Turn *turn, double *reading) {
    const SensorSpec *sensor = &round->squad->group->spec->sensors[round->sensor];
    size_t parts = round->squad->slots[round->sensor].parts;
    size_t member = turn->vehicle - round->squad->group->first;
    Finder finder = {&turn->surroundings, turn->pool, FUSION_VIRTUAL, .min = sensor->min,
                     .noise = &sensor->noise};
    reading[0] = turn->time;
    if (round->pencil >= 0) {
        reading[1] = finder_measure(&finder, sensor->max, random_mix(round->seed, member),
                                    turn->pencils[round->pencil]);
        return;
    }
    for (size_t part = 0; part < parts; part++) {
        Pose mount = sensor_beam_mount(sensor, fleet_part_bearing(sensor, part, parts));
        Beam beam = {pose_compose(round->world->fleet->states[turn->vehicle].pose, mount),
                     sensor->width, sensor->height, sensor->max, 0};
        Echo heard;
        reading[1 + part] =
            finder_read(&finder, beam, random_mix(round->seed, member * parts + part), &heard)
                .ghost;
    }
}

static void serve_sensor(const Round *round, const Turn *turn) {
    const Fleet *fleet = round->world->fleet;
    const ReadingSlot *slot = &round->squad->slots[round->sensor];
    double *shown = fleet_reading(fleet, turn->vehicle, round->sensor);
    size_t size = 1 + slot->parts;
    Fault fault = fleet_sensor_fault(&fleet->vehicles[turn->vehicle], round->sensor);
    if (round->samples && (slot->delayed > 0 || !fault))
        sample(round, turn,
               shown + (slot->delayed ? size * (1 + round->number % slot->delayed) : 0));
    else if (round->samples && fault == FAULT_STUCK)
        shown[0] = turn->time;
    double ripe = turn->time + 1e-9 - round->squad->group->spec->sensors[round->sensor].latency;
    for (double *held = shown + size; held <= shown + size * slot->delayed; held += size) {
        if (!(held[0] <= ripe))
            continue;
        if (fault != FAULT_SILENT && !(held[0] < shown[0]))
            memcpy(shown, held, (fault == FAULT_STUCK ? 1 : size) * sizeof *held);
        held[0] = NAN;
    }
}

typedef struct {
    size_t count, pencil_count;
    Round rounds[MOST_SENSORS];
    Pencils packets[MOST_SENSORS / MOST_PENCILS];
} Rounds;

static void serve_vehicles(void *context, size_t first, size_t end) {
    const Rounds *rounds = context;
    const World *world = rounds->rounds[0].world;
    Turn turn;
    turn.time = world_time(world);
    for (turn.vehicle = first; turn.vehicle < end; turn.vehicle++) {
        turn.surroundings = fleet_surroundings(world, turn.vehicle);
        turn.pool = fleet_pool_of(world, turn.vehicle);
        for (size_t i = 0; i < rounds->pencil_count; i += MOST_PENCILS)
            pencils_cast(&rounds->packets[i / MOST_PENCILS],
                         &world->fleet->states[turn.vehicle].pose, &turn.surroundings, turn.pool,
                         &turn.pencils[i]);
        const Vehicle *vehicle = &world->fleet->vehicles[turn.vehicle];
        bool healthy = !vehicle->stuck_sensors && !vehicle->silent_sensors;
        double *readings = fleet_reading(world->fleet, turn.vehicle, 0);
        for (const Round *round = rounds->rounds; round < rounds->rounds + rounds->count; round++) {
            if (!healthy || !round->is_perfect) {
                serve_sensor(round, &turn);
                continue;
            }
            double *shown = readings + round->squad->slots[round->sensor].offset;
            shown[0] = turn.time;
            shown[1] = greater(turn.pencils[round->pencil], round->min);
        }
    }
}

static int add_pencil(Rounds *rounds, const SensorSpec *sensor) {
    if (sensor->type != SENSOR_RANGE || sensor->width != 0 || sensor->height != 0 ||
        sensor->noise.grazing > 0 || width_in_use() == PLAIN_WIDTH)
        return -1;
    Pencils *packet = &rounds->packets[rounds->pencil_count / MOST_PENCILS];
    if (rounds->pencil_count % MOST_PENCILS == 0)
        *packet = (Pencils){0};
    pencils_add(packet, sensor->mount, sensor->max);
    return (int)rounds->pencil_count++;
}

void ranging_step(const World *world) {
    const Fleet *fleet = world->fleet;
    for (const Squad *squad = fleet->squads; squad < fleet->squads + fleet->squad_count; squad++) {
        const RobotSpec *spec = squad->group->spec;
        Rounds rounds;
        rounds.count = rounds.pencil_count = 0;
        for (size_t i = 0; i < spec->sensor_count; i++) {
            double rate = spec->sensors[i].rate;
            uint64_t taken = fleet_samples_by(world, rate, world->tick);
            bool samples = fleet_samples_now(world, rate);
            if (!samples && squad->slots[i].delayed == 0)
                continue;
            uint64_t seed =
                random_mix_text(random_mix_text(fleet->seed, spec->name), spec->sensors[i].name);
            const SensorSpec *sensor = &spec->sensors[i];
            int pencil = samples ? add_pencil(&rounds, sensor) : -1;
            bool is_perfect = pencil >= 0 && sensor->latency == 0 && sensor->noise.sigma == 0 &&
                              sensor->noise.dropout == 0 && sensor->noise.resolution == 0;
            rounds.rounds[rounds.count++] =
                (Round){world,  squad,      i,          samples, taken - 1, random_mix(seed, taken),
                        pencil, is_perfect, sensor->min};
        }
        if (rounds.count > 0)
            fleet_each_of(world, squad->group, serve_vehicles, &rounds);
    }
}
