// The forces on a vehicle, in its own frame. They are all in line, for vehicle.c's one loop.
// A change here or there needs the same in forces_lanes.h or batch_lanes.c; tests compare them.
#ifndef GHOSTPOOL_VEHICLE_FORCES_H
#define GHOSTPOOL_VEHICLE_FORCES_H

#include "vehicle/actuator.h"
#include "vehicle/six.h"

enum { STRIPS = 20 };
#define THRUSTER_SIZE 0.1
// Past these, the numbers have run away.
#define FASTEST 200.0
#define SHORTEST_PART 5e-5

// How a vehicle sits in the water at one instant.
typedef struct {
    Six flow;     // its velocity through the water
    double speed; // the length of the first three
    Vec3 down;    // the world's z, in the body's frame
    double depth; // of its origin, under the surface
    double wet;   // the share of its usual contact with the water
} Posture;

// The hull counts as an ellipsoid, whose part under any plane has an exact volume and centroid.
static inline Six hydrostatics_submerged(const VehicleModel *model, double density, Posture *at) {
    double weight = model->mass * GRAVITY;
    double lift =
        model->volume > 0 ? density * GRAVITY * model->volume : weight + model->net_buoyancy;
    Vec3 down = at->down, size = model->hull.size, arm = model->buoyancy_centre;
    Vec3 lowest = {size.x * size.x * down.x / 4, size.y * size.y * down.y / 4,
                   size.z * size.z * down.z / 4};
    double depth = at->depth + vec_dot(arm, down), extent_squared = vec_dot(lowest, down);
    at->wet = 1;
    if (depth < 0 || depth * depth < extent_squared) {
        double extent = sqrt(extent_squared), t = greater(depth / extent, -1);
        at->wet = 0.5 + t * (0.75 - 0.25 * t * t);
        arm = vec_along(vec_scale(arm, at->wet), lowest,
                        3.0 / 16 * (1 - t * t) * (1 - t * t) / extent);
    }
    Vec3 lever = vec_along(vec_scale(model->gravity_centre, weight), arm, -lift);
    return six_of(vec_scale(down, weight - lift * at->wet), vec_cross(lever, down));
}

// Springs about the waterline. Out of the water they give way to plain weight. `normal` points into
// the water, square to its surface.
static inline Six hydrostatics_afloat(const VehicleModel *model, Vec3 normal, Posture *at) {
    const Waterplane *plane = &model->waterplane;
    double roll = normal.y, pitch = -normal.x;
    double hull_weight = (model->mass - plane->load) * GRAVITY;
    double asked = plane->heave * at->depth + plane->heave_pitch * pitch;
    double lift = clamp(asked, -hull_weight, 2 * model->mass * GRAVITY);
    double sinkage = at->depth + (lift - asked) / plane->heave;
    at->wet = clamp(2 * (1 + lift / hull_weight), 0, 1);
    double square = plane->keel_speed > 0 ? lesser(at->speed / plane->keel_speed, 1) * at->wet : 0;
    Vec3 force = vec_scale(vec_between(at->down, (Vec3){0, 0, 1}, square), -lift);
    force = vec_along(force, vec_sub(at->down, normal), hull_weight + lift * (1 - square));
    Vec3 moment = {-plane->roll * roll, -plane->pitch * pitch - plane->heave_pitch * sinkage, 0};
    Six load = six_at(plane->load_position, vec_scale(at->down, plane->load * GRAVITY));
    return six_of(vec_add(force, six_along(load)),
                  vec_scale(vec_add(moment, six_about(load)), at->wet));
}

// -C(v) v, from the momentum of the vehicle and its added mass.
static inline Six coriolis(const VehicleModel *model, Six flow, Six momentum) {
    Vec3 velocity = six_along(flow), spin = six_about(flow), linear = six_along(momentum);
    Vec3 force = vec_cross(linear, spin);
    Vec3 moment = vec_add(vec_cross(linear, velocity), vec_cross(six_about(momentum), spin));
    if (!model->munk) { // with the forces that go with it, so that no work is done
        Vec3 added = {six_dot(six_from(model->added[SURGE]), flow),
                      six_dot(six_from(model->added[SWAY]), flow),
                      six_dot(six_from(model->added[HEAVE]), flow)};
        Vec3 munk = vec_cross(added, velocity);
        force = vec_sub(force, vec_cross(added, (Vec3){0, spin.y, spin.z}));
        moment = vec_sub(moment, (Vec3){0, munk.y, munk.z});
    }
    return six_of(force, moment);
}

static inline Six drag(const VehicleModel *model, Six flow, double speed) {
    double faded = model->fade > 0 ? exp(-model->fade * speed) : 1;
    Six force;
    UNROLLED
    for (int i = 0; i < AXES; i++) {
        double linear = model->fades[i] ? model->linear[i] * faded : model->linear[i];
        force.on[i] = -(linear + model->quadratic[i] * fabs(flow.on[i])) * flow.on[i];
    }
    return force;
}

static inline Six cross_flow(const VehicleModel *model, Six flow) {
    Six force = {0};
    for (int i = 0; i <= STRIPS; i++) {
        double x = model->strip_length * ((double)i / STRIPS - 0.5);
        double across = flow.on[SWAY] + x * flow.on[YAW];
        double push = -model->strip_drag * fabs(across) * across;
        force.on[SWAY] += push;
        force.on[YAW] += x * push;
    }
    return force;
}

static inline Six hull_lift(const VehicleModel *model, const Posture *at) {
    double u = at->flow.on[SURGE], w = at->flow.on[HEAVE];
    if (at->speed < 1e-9)
        return (Six){0};
    double attack = atan2(w, fabs(u));
    // It fades out as the flow comes from the side, where the angle of attack means nothing.
    double scale = at->speed * at->speed / greater(sqrt(u * u + w * w), at->speed / 2);
    double lift = scale * model->lift_slope * attack * copysign(1, u);
    double resistance = scale * (model->hull_drag + model->induced_drag * attack * attack);
    return (Six){{lift * w - resistance * u, 0, -resistance * w - lift * u}};
}

// The drag of still air is part of the drag that was measured, so only the wind adds to it.
static inline Six windage(const VehicleModel *model, const VehicleState *state, Vec3 wind) {
    Vec3 own = state->velocity, k = model->windage;
    Vec3 air = vec_sub(quat_rotate(quat_inverse(state->pose.attitude), wind), own);
    return (Six){{k.x * (fabs(air.x) * air.x + fabs(own.x) * own.x),
                  k.y * (fabs(air.y) * air.y + fabs(own.y) * own.y),
                  k.z * (fabs(air.z) * air.z + fabs(own.z) * own.z)}};
}

// The square of the speed that a fin meets, with the sign of the vehicle's surge.
static inline double fin_pressure(const Actuator *fin, Six flow) {
    double u = flow.on[SURGE], across = vec_dot(six_along(flow), fin->direction);
    return copysign(u * u + lesser(across * across, u * u), u);
}

// Also moves each actuator on by `seconds`, and adds the thrusters' draw to `*watts`.
static inline Six actuation(const VehicleModel *model, VehicleState *state, const Posture *at,
                            double seconds, double *watts) {
    bool powered = model->battery.capacity == 0 || state->charge > 0;
    bool deep = model->boat || at->depth > 2 * model->hull.reach + THRUSTER_SIZE;
    Six force = {0};
    for (size_t i = 0; i < model->actuator_count; i++) {
        const Actuator *actuator = &model->actuators[i];
        double target = powered ? state->target[i] : 0;
        double level = actuator->lag > 0 ? state->level[i] : target;
        double gap = target - level; // snapped shut before it turns subnormal, which is slow
        state->level[i] =
            fabs(gap) < 1e-12 ? target : level + gap * lesser(seconds * actuator->quickness, 1);
        if (level == 0)
            continue;
        double depth = at->depth + vec_dot(actuator->position, at->down);
        double grip =
            state->health[i] * (deep ? at->wet : clamp(0.5 + depth / THRUSTER_SIZE, 0, 1));
        double newtons = 0;
        if (actuator->kind == ACTUATOR_FIN) {
            newtons = grip * actuator->lift * fin_pressure(actuator, at->flow) * level;
            force.on[SURGE] -= newtons * level;
        } else {
            newtons = grip * actuator_thrust(actuator, level, at->speed);
            *watts += actuator->watts * fabs(newtons) * sqrt(fabs(newtons));
        }
        force = six_add(force, six_from(actuator->effect), newtons);
        if (actuator->torque != 0) {
            double slip = level > 0 ? actuator->torque_slip * at->speed : 0;
            force = six_add(force, six_of((Vec3){0}, actuator->direction),
                            grip * level * (actuator->torque * fabs(level) - slip));
        }
    }
    if (model->actuator_count == 0 && powered) // an ideal vehicle: see autopilot.h
        force = six_from(state->target);
    return force;
}

static inline double recharge(const Battery *battery, const Ambient *ambient, const Posture *at) {
    const double dimming = 0.4; // of daylight, in each metre of water
    if (battery->solar == 0)
        return 0;
    return battery->solar * ambient->sunlight / 1000 * greater(at->down.z, 0) *
           exp(-dimming * greater(at->depth, 0));
}

#endif
