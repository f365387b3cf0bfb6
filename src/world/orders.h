// Checks orders against a vehicle, and carries them out.
#ifndef GHOSTPOOL_WORLD_ORDERS_H
#define GHOSTPOOL_WORLD_ORDERS_H

#include "world/fleet.h"

// An order with its names looked up.
struct Directive {
    const Order *order;            // borrowed
    uint8_t inputs[MOST_SETTINGS]; // for each setting, as in helm.h
    double values[MOST_SETTINGS];
    int32_t leader;               // as in Drone
    int actuator, sensor, device; // the one with the fault; the others are -1
    Vec3 *routes;                 // a cue's points for each of its group, moved as the starts are
};

// As helm_input_name. In kinematic motion a push is a velocity or a rate of turn.
const char *order_input_name(const Squad *squad, Motion motion, int input);

// Fails with ERROR_INPUT; for an order that is `written`, naming its place in the scene.
bool plan_order(const World *world, const Squad *squad, Motion motion, const Order *order,
                Directive *plan, Error *error);

// All but its fault. `points` stand for the order's, and are borrowed until the next course. A
// vehicle that is given a pose is not shown there until the next step.
void vehicle_obey(const World *world, size_t vehicle, const Directive *plan, const Vec3 *points);
void vehicle_suffer(const World *world, size_t vehicle, const Directive *plan);

// Thrusters, autopilots and following all stop.
void vehicle_stand_down(const World *world, size_t vehicle);

// Puts back the course that a drone's detour took the place of.
void vehicle_end_detour(Drone *drone, VehicleState *state);

#endif
