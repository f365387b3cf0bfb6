#include "host/rider.h"

#include "base/memory.h"
#include "base/random.h"
#include "host/fleet_messages.h"
#include "managers/manager.h"
#include "trial/vehicle_result.h"

#include <string.h>

bool rider_describe(const World *world, const char *name, RobotSpec *spec) {
    size_t vehicle = 0;
    bool found = scene_find_vehicle(world->scene, name, &vehicle);
    if (found)
        *spec = vehicle_as_robot(world, vehicle);
    return found;
}

Ghost *rider_new(const World *world, const char *name) {
    size_t vehicle = 0;
    const Group *group = scene_find_vehicle(world->scene, name, &vehicle);
    if (!group)
        return NULL;
    Ghost *rider = memory_new(1, sizeof *rider);
    rider->id = world->fleet->first_id + (uint32_t)vehicle;
    rider->spec = vehicle_as_robot(world, vehicle);
    rider->devices = group->devices;
    rider->pool = pool_retain(fleet_pool_of(world, vehicle));
    rider->hull = shape_new_sphere(rider->spec.radius);
    rider->least_clearance = INFINITY;
    rider->touched_count = world->fleet->vehicles[vehicle].collisions;
    for (size_t i = 0; i < rider->spec.sensor_count; i++)
        rider->noise_seeds[i] =
            random_mix_text(random_mix_text(world->fleet->seed, name), rider->spec.sensors[i].name);
    return rider;
}

// A stuck sensor gives the last of the vehicle's own readings.
static void apply_fault(const Fleet *fleet, size_t vehicle, const SenseBeam *beam, double *range,
                        GhostEcho *echo) {
    const Vehicle *own = &fleet->vehicles[vehicle];
    Fault fault = fleet_sensor_fault(own, beam->sensor);
    size_t parts = own->squad->slots[beam->sensor].parts, part = beam->aim.part;
    const double *held = fleet_reading(fleet, vehicle, beam->sensor);
    if (fault == FAULT_NONE)
        return;
    *range =
        fault == FAULT_STUCK && part < parts && !isnan(held[0]) ? held[1 + part] : READING_INVALID;
    echo->count = 0;
}

// A rider's `touched_count` is how many collisions it has told of.
static void tell_contacts(const World *world, const Vehicle *own, Ghost *rider, SenseReply *reply) {
    reply->contact_count = own->collisions > rider->touched_count;
    rider->touched_count = own->collisions;
    if (reply->contact_count > 0 &&
        !name_copy(reply->contacts[0], world_name_of(world, own->touched[0])))
        name_copy(reply->contacts[0], "something");
    if (reply->contact_count > 0 || own->touched[0] != ID_NOTHING)
        reply->clearance = lesser(reply->clearance, -1e-9);
}

void rider_answer(const World *world, Ghost *rider, const SenseRequest *request,
                  SenseReply *reply) {
    size_t vehicle = rider->id - world->fleet->first_id;
    SenseRequest alone;
    memcpy(&alone, request,
           offsetof(SenseRequest, beams) + request->beam_count * sizeof(SenseBeam));
    alone.fusion = FUSION_VIRTUAL;
    Result truth;
    vehicle_result(world, vehicle, true, &truth);
    *reply = (SenseReply){.tick = world->tick,
                          .revision = world->view->revision,
                          .reading_count = request->beam_count,
                          .clearance = truth.clearance,
                          .pool_clearance = truth.pool_clearance,
                          .wall_time = INFINITY};
    SONAR_MANAGER.answer(world, rider, &alone, reply);
    for (size_t i = 0; i < request->beam_count; i++)
        apply_fault(world->fleet, vehicle, &request->beams[i], &reply->readings[i].ghost,
                    &reply->echo);
    tell_contacts(world, &world->fleet->vehicles[vehicle], rider, reply);
    reply->least_clearance = rider->least_clearance =
        lesser(rider->least_clearance, reply->clearance);
    rider->pose = truth.pose;
}
