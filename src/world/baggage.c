#include "world/baggage.h"

#include "base/memory.h"

#include <string.h>

// Raise it when the meaning of the bytes changes.
enum { BAGGAGE_VERSION = 1 };

void baggage_carry(Baggage *baggage, void *value, size_t size) {
    if (size == 0)
        return;
    if (baggage->packing) {
        baggage->bytes =
            memory_reserve(baggage->bytes, &baggage->capacity, baggage->size + size, 1);
        memcpy(baggage->bytes + baggage->size, value, size);
        baggage->size += size;
    } else if (!baggage->spoilt && size <= baggage->size - baggage->used) {
        memcpy(value, baggage->bytes + baggage->used, size);
        baggage->used += size;
    } else {
        baggage->spoilt = true;
    }
}

void baggage_carry_time(Baggage *baggage, const World *world, double *time) {
    double age = world_time(world) - *time;
    CARRY(baggage, age);
    if (!baggage->packing)
        *time = world_time(world) - age;
}

void baggage_carry_number(Baggage *baggage, uint64_t newest, uint64_t *number) {
    uint64_t behind = *number ? newest - *number : UINT64_MAX;
    CARRY(baggage, behind);
    if (!baggage->packing)
        *number = behind == UINT64_MAX ? 0 : behind < newest ? newest - behind : 1;
}

static void carry_layout(Baggage *baggage, const Squad *squad) {
    const uint64_t own[] = {BAGGAGE_VERSION, sizeof(VehicleState), squad->reading_size};
    uint64_t carried[COUNT_OF(own)];
    memcpy(carried, own, sizeof own);
    CARRY(baggage, carried);
    baggage->spoilt |= memcmp(carried, own, sizeof own) != 0;
}

static void carry_state(Baggage *baggage, Vehicle *vehicle, VehicleState *kept) {
    VehicleState state = *kept;
    Itinerary *route = &state.helm.route;
    Vec3 *points = (Vec3 *)route->points;
    route->points = NULL;
    // Points that it no longer follows may have been freed.
    if (baggage->brief || (state.helm.guidance != GUIDE_ROUTE &&
                           !(vehicle->drone.evading && vehicle->drone.guidance == GUIDE_ROUTE)))
        route->count = 0;
    CARRY(baggage, state);
    if (baggage->packing) {
        baggage_carry(baggage, points, route->count * sizeof(Vec3));
        return;
    }
    bool lost = state.helm.guidance == GUIDE_ROUTE && state.helm.next >= route->count;
    baggage->spoilt |= route->count > baggage->size / sizeof(Vec3) || !pose_is_sane(state.pose) ||
                       (lost && !baggage->brief);
    if (baggage->spoilt)
        return;
    free(vehicle->route);
    route->points = vehicle->route = memory_new(route->count + 1, sizeof(Vec3));
    baggage_carry(baggage, vehicle->route, route->count * sizeof(Vec3));
    *kept = state;
}

// Those that latency holds back go oldest first, since their places in the ring follow the clock.
static void carry_readings(Baggage *baggage, const World *world, size_t vehicle) {
    const Squad *squad = world->fleet->vehicles[vehicle].squad;
    for (size_t sensor = 0; sensor < squad->group->spec->sensor_count; sensor++) {
        const ReadingSlot *slot = &squad->slots[sensor];
        uint64_t taken =
            fleet_samples_by(world, squad->group->spec->sensors[sensor].rate, world->tick);
        for (size_t i = 0; i <= slot->delayed; i++) {
            size_t place = i == 0 ? 0 : 1 + (taken + i - 1) % slot->delayed;
            double *reading =
                fleet_reading(world->fleet, vehicle, sensor) + place * (1 + slot->parts);
            baggage_carry_time(baggage, world, reading);
            baggage_carry(baggage, reading + 1, slot->parts * sizeof *reading);
        }
    }
}

void baggage_carry_vehicle(Baggage *baggage, const World *world, size_t vehicle) {
    Fleet *fleet = world->fleet;
    Vehicle *own = &fleet->vehicles[vehicle];
    carry_layout(baggage, own->squad);
    carry_state(baggage, own, &fleet->states[vehicle]);
    int64_t here = (int64_t)(world->tick - fleet->epoch), steps = here + own->ahead;
    CARRY(baggage, steps);
    own->ahead = steps - here;
    Motion motion = own->motion;
    CARRY(baggage, motion);
    own->motion = (unsigned)motion < MOTIONS ? motion : own->motion;
    CARRY(baggage, own->driver);
    baggage_carry_time(baggage, world, &own->placed_at);
    int32_t leader = own->drone.leader;
    CARRY(baggage, own->drone);
    own->drone.leader = leader;
    CARRY(baggage, own->stuck_sensors);
    CARRY(baggage, own->silent_sensors);
    CARRY(baggage, own->stuck_devices);
    CARRY(baggage, own->silent_devices);
    CARRY(baggage, own->collisions);
    carry_readings(baggage, world, vehicle);
}
