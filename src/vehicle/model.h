// What never changes about a kind of vehicle. Any number of vehicles and threads share one model.
// SI units and radians, in the body's frame (forward-right-down), about the body's origin.
#ifndef GHOSTPOOL_VEHICLE_MODEL_H
#define GHOSTPOOL_VEHICLE_MODEL_H

#include "base/error.h"
#include "base/robot_spec.h"
#include "vehicle/hull.h"

#define GRAVITY 9.81

enum { MOST_ACTUATORS = 12, MOST_CURVE_POINTS = 256, ACTUATOR_NAME_SIZE = 32 };

// The order of every list of six: forces then moments, or velocities then rates of turn.
typedef enum { SURGE, SWAY, HEAVE, ROLL, PITCH, YAW, AXES } Axis;
extern const char *const AXIS_NAMES[]; // ends with NULL

typedef enum {
    ACTUATOR_CURVE,     // a thruster with a measured curve; its level is its thrust
    ACTUATOR_PROPELLER, // thrust goes as the square of its level, which is its speed
    ACTUATOR_FIN,       // its level is its angle
} ActuatorKind;

typedef struct {
    char name[ACTUATOR_NAME_SIZE];
    ActuatorKind kind;
    Vec3 position, direction; // where a positive level pushes, and which way
    double low, rest, high;   // of its command: in the file's unit, or radians for a fin
    double dead_zone;         // a command this near to `rest` counts as `rest`
    double lag;               // the time constant of its level
    // A propeller: thrust is n (k |n| - slip U), with k `ahead` or `astern`; torque is likewise.
    double ahead, astern, slip, torque, torque_slip;
    double lift;  // a fin: newtons for a radian at 1 m/s
    double watts; // a thruster draws this times thrust^1.5
    // Derived.
    double quickness;          // 1 / lag, or INFINITY
    double weakest, strongest; // a thruster's limits in newtons, at a standstill
    double effect[AXES];       // of one newton
    double share[AXES];        // the newtons asked of it for a unit of force or moment on each axis
    // Not derived, but last, since a step reads all else and seldom this.
    size_t curve_count;
    double curve[MOST_CURVE_POINTS][2]; // command and thrust, neither ever falling
} Actuator;

// A boat's stiffness about its waterline, in place of a volume.
typedef struct {
    double heave, roll, pitch, heave_pitch;
    double load; // kilograms of the mass that the waterline does not allow for
    Vec3 load_position;
    double keel_speed; // from this speed on, buoyancy acts square to the keel; 0 for never
} Waterplane;

typedef struct {
    double capacity; // joules; 0 if it never runs down
    double hotel;    // watts drawn at all times
    double solar;    // watts from level panels at the surface, under 1000 W/m²
} Battery;

// How the autopilots handle it.
typedef struct {
    double cruise;    // m/s, where no speed is given
    double arrival;   // a waypoint this near has been reached
    double response;  // rad/s: the bandwidth of the heading and depth loops
    double turn_rate; // the quickest turn that it asks for
    double dive;      // the steepest pitch that it asks for, if it dives by fins
} Handling;

typedef struct {
    char name[NAME_SIZE];
    Hull hull;
    double mass;
    Vec3 gravity_centre;
    double inertia[3][3];     // about the centre of gravity
    double added[AXES][AXES]; // added mass
    bool munk;                // whether added mass turns a hull broadside to the flow

    bool boat; // it has a waterplane; otherwise a volume, or a net buoyancy
    Waterplane waterplane;
    double volume;       // 0 if it is ballasted to `net_buoyancy` in any water
    double net_buoyancy; // newtons upwards, when under water
    Vec3 buoyancy_centre;

    // Drag on an axis is (linear e + quadratic |v|) v, where e is exp(-fade U) if `fades`, else 1.
    double linear[AXES], quadratic[AXES], fade;
    bool fades[AXES];
    double strip_drag;                          // cross-flow: newtons on each strip at 1 m/s
    double strip_length;                        // of the hull
    double lift_slope, hull_drag, induced_drag; // hull lift; newtons at 1 m/s, and for each radian
    Vec3 windage;                               // newtons at 1 m/s of wind along each axis

    size_t actuator_count;
    Actuator actuators[MOST_ACTUATORS];
    Battery battery;
    Handling handling;

    // Derived.
    double rigid[AXES][AXES], total[AXES][AXES], inverse[AXES][AXES]; // mass matrices
    bool thrusts[AXES];     // its thrusters alone can push on this axis
    bool steers[AXES];      // its fins can, when it is under way
    double authority[AXES]; // the most that its thrusters give on that axis alone
    double gain[AXES];      // 1/s: how hard the autopilots may correct a velocity
    double longest_step;    // a longer step is taken in parts
} VehicleModel;

// Whether it has a volume.
bool vehicle_model_displaces(const VehicleModel *model);

// Whether its mass matrix is sound before any mass is added.
bool vehicle_model_is_solid(const VehicleModel *model);

// Fills in what is derived. Fails with ERROR_INPUT, naming the vehicle, if it is impossible.
bool vehicle_model_prepare(VehicleModel *model, Error *error);

#endif
