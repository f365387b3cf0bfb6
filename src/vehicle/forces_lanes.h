// forces.h for LANES vehicles of one model that are wholly under water, operation for operation.
#ifndef GHOSTPOOL_VEHICLE_FORCES_LANES_H
#define GHOSTPOOL_VEHICLE_FORCES_LANES_H

#include "base/lanes.h"
#include "vehicle/forces.h"

typedef struct {
    Lanes on[AXES];
} Sixes;

// As Posture, with the states that it is of.
typedef struct {
    const void *states[LANES];
    Sixes flow;
    Lanes speed, depth;
    Vecs down;
} Postures;

// NOLINTNEXTLINE(bugprone-macro-parentheses): it declares a name
#define EACH_AXIS(axis) UNROLLED for (int axis = 0; (axis) < AXES; (axis)++)

IN_LINE Sixes sixes_of(Vecs along, Vecs about) {
    return (Sixes){{along.x, along.y, along.z, about.x, about.y, about.z}};
}

IN_LINE Vecs sixes_along(Sixes six) {
    return (Vecs){six.on[SURGE], six.on[SWAY], six.on[HEAVE]};
}

IN_LINE Vecs sixes_about(Sixes six) {
    return (Vecs){six.on[ROLL], six.on[PITCH], six.on[YAW]};
}

IN_LINE Sixes sixes_from(const double list[AXES]) {
    return sixes_of(vecs_of((Vec3){list[0], list[1], list[2]}),
                    vecs_of((Vec3){list[3], list[4], list[5]}));
}

IN_LINE Sixes sixes_add(Sixes a, Sixes b, Lanes factor) {
    EACH_AXIS(i) {
        a.on[i] += b.on[i] * factor;
    }
    return a;
}

IN_LINE Sixes sixes_sum(Sixes a, Sixes b) {
    return sixes_add(a, b, lanes_of(1));
}

IN_LINE Sixes sixes_choose(Truths first, Sixes a, Sixes b) {
    EACH_AXIS(i) {
        a.on[i] = lanes_choose(first, a.on[i], b.on[i]);
    }
    return a;
}

IN_LINE Lanes sixes_dot(Sixes a, Sixes b) {
    return vecs_dot(sixes_along(a), sixes_along(b)) + vecs_dot(sixes_about(a), sixes_about(b));
}

IN_LINE Sixes sixes_times(const double matrix[AXES][AXES], Sixes six) {
    Sixes product = {0};
    EACH_AXIS(i) {
        product = sixes_add(product, sixes_from(matrix[i]), six.on[i]);
    }
    return product;
}

IN_LINE Truths break_surface(const VehicleModel *model, const Postures *at) {
    Vec3 size = model->hull.size;
    Vecs lowest = {size.x * size.x * at->down.x / 4, size.y * size.y * at->down.y / 4,
                   size.z * size.z * at->down.z / 4};
    Lanes depth = at->depth + vecs_dot(vecs_of(model->buoyancy_centre), at->down);
    return (depth < 0) | (depth * depth < vecs_dot(lowest, at->down));
}

IN_LINE Sixes buoyancies(const VehicleModel *model, Lanes density, Vecs down) {
    double weight = model->mass * GRAVITY;
    Lanes lift = model->volume > 0 ? density * GRAVITY * model->volume
                                   : lanes_of(weight + model->net_buoyancy);
    Vecs lever = vecs_along(vecs_of(vec_scale(model->gravity_centre, weight)),
                            vecs_of(model->buoyancy_centre), -lift);
    return sixes_of(vecs_scale(down, weight - lift), vecs_cross(lever, down));
}

IN_LINE Sixes turnings(const VehicleModel *model, Sixes flow, Sixes momentum) {
    Vecs velocity = sixes_along(flow), spin = sixes_about(flow), linear = sixes_along(momentum);
    Vecs force = vecs_cross(linear, spin);
    Vecs moment = vecs_add(vecs_cross(linear, velocity), vecs_cross(sixes_about(momentum), spin));
    if (model->munk)
        return sixes_of(force, moment);
    Vecs added = {sixes_dot(sixes_from(model->added[SURGE]), flow),
                  sixes_dot(sixes_from(model->added[SWAY]), flow),
                  sixes_dot(sixes_from(model->added[HEAVE]), flow)};
    Vecs munk = vecs_cross(added, velocity);
    munk.x = spin.x = lanes_of(0);
    return sixes_of(vecs_sub(force, vecs_cross(added, spin)), vecs_sub(moment, munk));
}

IN_LINE Sixes drags(const VehicleModel *model, const Postures *at) {
    Lanes faded = lanes_of(1);
    for (int lane = 0; model->fade > 0 && lane < LANES; lane++)
        faded[lane] = exp(-model->fade * at->speed[lane]);
    Sixes force;
    EACH_AXIS(i) {
        Lanes linear = model->fades[i] ? model->linear[i] * faded : lanes_of(model->linear[i]);
        force.on[i] = -(linear + model->quadratic[i] * lanes_abs(at->flow.on[i])) * at->flow.on[i];
    }
    return force;
}

IN_LINE Sixes cross_flows(const VehicleModel *model, Sixes flow) {
    Sixes force = {0};
    for (int strip = 0; strip <= STRIPS; strip++) {
        double x = model->strip_length * ((double)strip / STRIPS - 0.5);
        Lanes across = flow.on[SWAY] + x * flow.on[YAW];
        Lanes push = -model->strip_drag * lanes_abs(across) * across;
        force.on[SWAY] += push;
        force.on[YAW] += x * push;
    }
    return force;
}

// It needs an arc tangent, so each lane has its turn.
IN_LINE Sixes hull_lifts(const VehicleModel *model, const Postures *at) {
    Sixes force = {0};
    for (int lane = 0; lane < LANES; lane++) {
        Six flow = {{at->flow.on[SURGE][lane], 0, at->flow.on[HEAVE][lane]}};
        Six lift = hull_lift(model, &(Posture){.flow = flow, .speed = at->speed[lane]});
        force.on[SURGE][lane] = lift.on[SURGE];
        force.on[HEAVE][lane] = lift.on[HEAVE];
    }
    return force;
}

// What the actuators give, and what becomes of them.
typedef struct {
    Sixes force;
    Lanes watts, levels[MOST_ACTUATORS];
} Efforts;

#define GATHER_AT(at, list, index)                                                                 \
    lanes_gather((at)->states, offsetof(VehicleState, list) + (index) * sizeof(double))

IN_LINE void add_effort(const Actuator *actuator, const Postures *at, Lanes level, Lanes grip,
                        Efforts *efforts) {
    Sixes force = efforts->force;
    Lanes newtons = grip * level;
    if (actuator->kind == ACTUATOR_FIN) {
        Lanes u = at->flow.on[SURGE];
        Lanes across = vecs_dot(sixes_along(at->flow), vecs_of(actuator->direction));
        newtons = grip * actuator->lift *
                  lanes_copysign(u * u + lanes_lesser(across * across, u * u), u) * level;
        force.on[SURGE] -= newtons * level;
    } else {
        if (actuator->kind == ACTUATOR_PROPELLER)
            newtons =
                grip * lanes_choose(level > 0,
                                    level * (actuator->ahead * level - actuator->slip * at->speed),
                                    -actuator->astern * level * level);
        Lanes watts = actuator->watts * lanes_abs(newtons) * lanes_sqrt(lanes_abs(newtons));
        efforts->watts = lanes_choose(level == 0, efforts->watts, efforts->watts + watts);
    }
    force = sixes_add(force, sixes_from(actuator->effect), newtons);
    if (actuator->torque != 0) {
        Lanes slip = lanes_choose(level > 0, actuator->torque_slip * at->speed, lanes_of(0));
        force = sixes_add(force, sixes_of((Vecs){0}, vecs_of(actuator->direction)),
                          grip * level * (actuator->torque * lanes_abs(level) - slip));
    }
    efforts->force = sixes_choose(level == 0, efforts->force, force);
}

IN_LINE void actuate(const VehicleModel *model, const Postures *at, Lanes charge, Lanes seconds,
                     Efforts *efforts) {
    Truths powered = (lanes_of(model->battery.capacity) == 0) | (charge > 0);
    Truths deep = at->depth > 2 * model->hull.reach + THRUSTER_SIZE;
    efforts->force = (Sixes){0};
    efforts->watts = lanes_of(model->battery.hotel);
    for (size_t i = 0; i < model->actuator_count; i++) {
        const Actuator *actuator = &model->actuators[i];
        Lanes target = lanes_choose(powered, GATHER_AT(at, target, i), lanes_of(0));
        Lanes level = actuator->lag > 0 ? GATHER_AT(at, level, i) : target, gap = target - level;
        efforts->levels[i] =
            lanes_choose(lanes_abs(gap) < 1e-12, target,
                         level + gap * lanes_lesser(seconds * actuator->quickness, lanes_of(1)));
        if (!lanes_bits(level != 0))
            continue;
        Lanes grip = GATHER_AT(at, health, i);
        if (lanes_bits(~deep)) {
            Lanes depth = at->depth + vecs_dot(vecs_of(actuator->position), at->down);
            grip *= lanes_choose(deep, lanes_of(1), lanes_clamp(0.5 + depth / THRUSTER_SIZE, 0, 1));
        }
        add_effort(actuator, at, level, grip, efforts);
    }
    if (model->actuator_count > 0)
        return;
    EACH_AXIS(i) {
        efforts->force.on[i] = lanes_choose(powered, GATHER_AT(at, target, (size_t)i), lanes_of(0));
    }
}

#endif
