#include "vehicle/vehicle.h"

#include "vehicle/autopilot.h"
#include "vehicle/forces.h"
#include "vehicle/helm.h"

void vehicle_start(const VehicleModel *model, VehicleState *state, Pose pose) {
    *state = (VehicleState){.pose = pose, .charge = model->battery.capacity};
    for (size_t i = 0; i < MOST_ACTUATORS; i++)
        state->health[i] = 1;
    helm_stop(state);
}

static inline Vec3 to_body(const VehicleState *state, Vec3 vector) {
    return quat_rotate(quat_inverse(state->pose.attitude), vector);
}

static inline Six flow_of(const VehicleState *state, Vec3 current) {
    return six_of(vec_sub(state->velocity, to_body(state, current)), state->spin);
}

// The longest step in which drag cannot reverse a velocity, nor the body turn far.
static inline double longest_part(const VehicleModel *model, const Posture *at) {
    const double *v = at->flow.on;
    double length = model->strip_length;
    double strips = (STRIPS + 1) * model->strip_drag * (fabs(v[SWAY]) + fabs(v[YAW]) * length / 2);
    double lift = (model->lift_slope + 2 * (model->hull_drag + model->induced_drag)) * at->speed;
    const Six more = {{lift, 2 * strips, lift, 0, 0, strips * length * length / 5}};
    double rate = 4 * (fabs(v[ROLL]) + fabs(v[PITCH]) + fabs(v[YAW]));
    UNROLLED
    for (int i = 0; i < AXES; i++) {
        double slope = model->linear[i] + 2 * model->quadratic[i] * fabs(v[i]) + more.on[i];
        rate = greater(rate, slope * model->inverse[i][i]);
    }
    return rate * model->longest_step > 1 ? 1 / rate : model->longest_step;
}

static inline Six outside_forces(const VehicleModel *model, const VehicleState *state,
                                 const Ambient *ambient, Posture *at) {
    Vec3 normal = {-ambient->slope.x, -ambient->slope.y, 1};
    Six force = model->boat ? hydrostatics_afloat(model, to_body(state, vec_unit(normal)), at)
                            : hydrostatics_submerged(model, ambient->density, at);
    force = six_add(force, drag(model, at->flow, at->speed), at->wet);
    if (model->strip_drag > 0)
        force = six_add(force, cross_flow(model, at->flow), at->wet);
    if (model->lift_slope > 0)
        force = six_add(force, hull_lift(model, at), at->wet);
    if (model->boat || at->wet < 1)
        force = six_add(force, windage(model, state, ambient->wind), model->boat ? 1 : 1 - at->wet);
    return force;
}

// One step of Euler's rule, less the energy that the rule would draw from the Coriolis forces,
// which in truth do no work.
static inline Six accelerate(const VehicleModel *model, Six flow, Six force, double seconds) {
    Six momentum = six_times(model->total, flow), turning = coriolis(model, flow, momentum);
    force = six_add(force, turning, 1);
    Six next = six_add(flow, six_times(model->inverse, force), seconds);
    double gained = seconds * six_dot(turning, next);
    double energy = six_dot(six_add(momentum, force, seconds), next); // both are doubled
    if (gained > 0 && gained < energy)
        next = six_add((Six){0}, next, sqrt(1 - gained / energy));
    // A velocity that decays for long enough would turn subnormal, which is slow.
    UNROLLED
    for (int i = 0; i < AXES; i++) {
        next.on[i] = fabs(next.on[i]) < 1e-30 ? 0 : next.on[i];
    }
    return next;
}

static inline Quat turn(Quat q, Vec3 spin, double seconds) {
    Vec3 half = vec_scale(spin, seconds / 2), axis = {q.x, q.y, q.z};
    half = vec_scale(half, 1 + vec_dot(half, half) / 3); // the tangent of half the angle
    double w = q.w - vec_dot(axis, half);
    axis = vec_add(vec_along(axis, half, q.w), vec_cross(axis, half));
    double scale = 1 / sqrt(w * w + vec_dot(axis, axis));
    return (Quat){w * scale, axis.x * scale, axis.y * scale, axis.z * scale};
}

// Takes the first of the equal parts that `left` needs, and returns its length; or NaN, with the
// motion untouched, if the vehicle has diverged.
static inline double advance(const VehicleModel *model, VehicleState *state, const Ambient *ambient,
                             double left) {
    Posture at = {.flow = flow_of(state, ambient->current),
                  .down = to_body(state, (Vec3){0, 0, 1}),
                  .depth = state->pose.position.z - ambient->surface};
    at.speed = vec_length(six_along(at.flow));
    double longest = longest_part(model, &at);
    double seconds = left <= longest ? left : left / ceil(left / longest);
    if (state->helm.engaged)
        autopilot_steer(model, state, ambient->current, at.flow, at.depth, seconds);

    double watts = model->battery.hotel;
    Six force = outside_forces(model, state, ambient, &at);
    force = six_add(force, actuation(model, state, &at, seconds, &watts), 1);
    Six flow = accelerate(model, at.flow, force, seconds);

    Vec3 travel = vec_add(quat_rotate(state->pose.attitude, six_along(flow)), ambient->current);
    Vec3 position = vec_along(state->pose.position, travel, seconds), far = vec_abs(position);
    if (!(six_dot(flow, flow) < FASTEST * FASTEST && longest > SHORTEST_PART &&
          far.x < WORLD_REACH && far.y < WORLD_REACH && far.z < WORLD_REACH))
        return NAN;
    state->pose = (Pose){position, turn(state->pose.attitude, six_about(flow), seconds)};
    state->velocity = vec_add(six_along(flow), to_body(state, ambient->current));
    state->spin = six_about(flow);
    watts -= recharge(&model->battery, ambient, &at);
    state->charge = clamp(state->charge - watts * seconds, 0, model->battery.capacity);
    return seconds;
}

bool vehicle_step(const VehicleModel *model, VehicleState *state, const Ambient *ambient,
                  double seconds) {
    if (state->diverged)
        return true;
    while (seconds > 0)
        seconds -= advance(model, state, ambient, seconds);
    if (!isnan(seconds))
        return true;
    state->diverged = true;
    state->velocity = state->spin = (Vec3){0};
    helm_stop(state);
    return false;
}

Vec3 vehicle_velocity_at(const VehicleState *state, Vec3 point) {
    Vec3 arm = pose_unapply(state->pose, point);
    return quat_rotate(state->pose.attitude, vec_add(state->velocity, vec_cross(state->spin, arm)));
}

static Six impulse_on(const VehicleState *state, Vec3 point, Vec3 impulse) {
    return six_at(pose_unapply(state->pose, point), to_body(state, impulse));
}

double vehicle_mobility(const VehicleModel *model, const VehicleState *state, Vec3 point,
                        Vec3 direction) {
    Six unit = impulse_on(state, point, direction);
    return six_dot(unit, six_times(model->inverse, unit));
}

void vehicle_apply_impulse(const VehicleModel *model, VehicleState *state, Vec3 point,
                           Vec3 impulse) {
    if (state->diverged)
        return;
    Six change = six_times(model->inverse, impulse_on(state, point, impulse));
    state->velocity = vec_add(state->velocity, six_along(change));
    state->spin = vec_add(state->spin, six_about(change));
}

double vehicle_kinetic_energy(const VehicleModel *model, const VehicleState *state, Vec3 current) {
    Six flow = flow_of(state, current);
    return six_dot(flow, six_times(model->total, flow)) / 2;
}
