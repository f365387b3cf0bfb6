#include "trial/vehicle_result.h"

#include <string.h>

double vehicle_clearance(const World *world, size_t vehicle, double limit) {
    Surroundings around = fleet_surroundings(world, vehicle);
    Collider hull = {&world->fleet->vehicles[vehicle].squad->hull,
                     world->fleet->crowd->bodies[vehicle].pose};
    double to_seabed = around.seabed < INFINITY
                           ? -contact_with_plane(hull, (Plane){{0, 0, 1}, around.seabed}).depth
                           : INFINITY;
    return hull_distance(hull, &around, clamp(to_seabed, 0, limit));
}

static double clearance_to_pool(const World *world, size_t vehicle) {
    const Pool *pool = fleet_pool_of(world, vehicle);
    Collider hull = {&world->fleet->vehicles[vehicle].squad->hull,
                     world->fleet->crowd->bodies[vehicle].pose};
    if (pool->lining)
        return greater(0, pool_clearance(pool, hull.pose.position) - hull.convex->reach);
    double least = INFINITY;
    for (size_t i = 0; i < pool->side_count; i++)
        least = lesser(least, -contact_with_plane(hull, pool->sides[i]).depth);
    return least;
}

// False if they must wait for the next result.
static bool add_readings(const World *world, size_t vehicle, size_t sensor, Result *result) {
    const Squad *squad = world->fleet->vehicles[vehicle].squad;
    const SensorSpec *spec = &squad->group->spec->sensors[sensor];
    const double *reading = fleet_reading(world->fleet, vehicle, sensor);
    size_t parts = squad->slots[sensor].parts;
    if (!fleet_reading_is_new(world, spec, reading))
        return true;
    if (result->count > 0 && result->count + parts > MOST_READINGS)
        return false;
    for (size_t part = 0; part < parts && result->count < MOST_READINGS; part++) {
        result->readings[result->count++] =
            (FusedReading){.sensor = (uint32_t)sensor,
                           .real = READING_INVALID,
                           .ghost = reading[1 + part],
                           .fused = {reading[1 + part], SOURCE_VIRTUAL},
                           .pool = READING_CLEAR,
                           .aim = {(uint32_t)part, fleet_part_bearing(spec, part, parts), 0},
                           .reported = result->pose,
                           .cast = result->pose,
                           .number = fleet_samples_by(world, spec->rate, world->tick) - 1,
                           .recent_hit = INFINITY};
    }
    return true;
}

void vehicle_result(const World *world, size_t vehicle, bool measures, Result *result) {
    const Vehicle *own = &world->fleet->vehicles[vehicle];
    memset(result, 0, offsetof(Result, readings)); // the rest is large, and mostly not in use
    result->ping = (Ping){0};
    result->echo.count = result->echo.pool_count = 0;
    result->time = world_time(world);
    result->placed = true;
    result->pose = world->fleet->states[vehicle].pose;
    result->jumped =
        own->motion != MOTION_REPORTED && result->time - own->placed_at < 1.5 * world->step;
    result->fusion = FUSION_VIRTUAL;
    result->contact = own->touched[0] != ID_NOTHING;
    result->clearance = measures ? vehicle_clearance(world, vehicle, INFINITY) : NAN;
    result->pool_clearance = measures ? clearance_to_pool(world, vehicle) : NAN;
    result->tick = world->tick;
    result->revision = world->view->revision;
}

size_t vehicle_readings(const World *world, size_t vehicle, size_t first_sensor, Result *result) {
    size_t sensor_count = world->fleet->vehicles[vehicle].squad->group->spec->sensor_count;
    result->count = 0;
    result->jumped &= first_sensor == 0;
    for (size_t i = first_sensor; i < sensor_count; i++)
        if (!add_readings(world, vehicle, i, result))
            return i;
    return 0;
}
