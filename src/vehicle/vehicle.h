// A vehicle's motion in six degrees of freedom (Fossen 2021). SI units, radians and NED.
// Nothing here allocates, and a call touches only the state that it is given.
#ifndef GHOSTPOOL_VEHICLE_VEHICLE_H
#define GHOSTPOOL_VEHICLE_VEHICLE_H

#include "vehicle/model.h"

#include <stdint.h>

// The water and the air where the vehicle is.
typedef struct {
    Vec3 current, wind; // in the world's frame, the way that they go
    double density;     // kg/m³
    double surface;     // the z of the surface overhead: 0 when calm, negative under a crest
    Vec3 slope;         // how that z grows along x and y, which rocks a boat
    double sunlight;    // W/m² on the surface
} Ambient;

#define WATTS_A_LUMEN 0.01 // of daylight
#define STILL_WATER ((Ambient){.density = 1026, .sunlight = 1000})

// Points in the world, to be passed in order.
typedef struct {
    size_t count;
    const Vec3 *points;
    bool loops; // otherwise it keeps station at the last
} Itinerary;

typedef enum { GUIDE_NONE, GUIDE_ROUTE, GUIDE_STATION } Guidance;

// What the vehicle has been told, and its autopilots' memory. See helm.h.
typedef struct {
    bool engaged;                 // an autopilot is on
    double push[AXES];            // force and moment, on the axes that no autopilot holds
    double depth, heading, speed; // each NaN unless it is held
    bool by_force; // its thrusters follow `push` and the autopilots, not orders of their own
    Guidance guidance;
    Itinerary route;
    size_t next;        // the point of the route that it is making for
    Vec3 from, station; // where this leg began, and where it is to stay
    double trim[AXES];  // integrators
} Helm;

// Plain values that can be copied.
typedef struct {
    Pose pose;
    Vec3 velocity, spin; // over the ground, in the body's frame
    double charge;       // joules; at 0 a vehicle with a battery has no thrust
    bool diverged;       // it stays where it last made sense, until it is started again
    double level[MOST_ACTUATORS], target[MOST_ACTUATORS]; // see ActuatorKind
    double health[MOST_ACTUATORS]; // the share of its force that each gives: 1, or 0 if dead
    Helm helm;
} VehicleState;

// At rest, charged, in good health and with no orders.
void vehicle_start(const VehicleModel *model, VehicleState *state, Pose pose);

// Runs the autopilots and moves on by `seconds`, in parts if that is long for this model.
// False on the one step in which the vehicle diverges; later steps leave it alone.
bool vehicle_step(const VehicleModel *model, VehicleState *state, const Ambient *ambient,
                  double seconds);

// For contacts, through the whole mass matrix. Points and vectors are in the world's frame.
Vec3 vehicle_velocity_at(const VehicleState *state, Vec3 point);
// The speed that the point gains along a direction of length one, for each N s along it.
double vehicle_mobility(const VehicleModel *model, const VehicleState *state, Vec3 point,
                        Vec3 direction);
void vehicle_apply_impulse(const VehicleModel *model, VehicleState *state, Vec3 point,
                           Vec3 impulse);

// Joules, of the vehicle and the water that it carries along, as seen from the current.
double vehicle_kinetic_energy(const VehicleModel *model, const VehicleState *state, Vec3 current);

#endif
