// vehicle.c's step, operation for operation, on states that are laid out one vehicle to a lane.
#include "vehicle/autopilot.h"
#include "vehicle/batch.h"
#include "vehicle/forces_lanes.h"

typedef struct {
    Vecs position, velocity, spin;
    Quats attitude;
} Motions;

IN_LINE Lanes longest_parts(const VehicleModel *model, const Postures *at) {
    Sixes fast = at->flow;
    EACH_AXIS(i) {
        fast.on[i] = lanes_abs(fast.on[i]);
    }
    double length = model->strip_length;
    Lanes strips = (STRIPS + 1) * model->strip_drag * (fast.on[SWAY] + fast.on[YAW] * length / 2);
    Lanes lift = (model->lift_slope + 2 * (model->hull_drag + model->induced_drag)) * at->speed;
    const Sixes more = {{lift, 2 * strips, lift, {0}, {0}, strips * length * length / 5}};
    Lanes rate = 4 * (fast.on[ROLL] + fast.on[PITCH] + fast.on[YAW]);
    EACH_AXIS(i) {
        Lanes slope = model->linear[i] + 2 * model->quadratic[i] * fast.on[i] + more.on[i];
        rate = lanes_greater(rate, slope * model->inverse[i][i]);
    }
    Truths hurried = rate * model->longest_step > 1;
    Lanes usual = lanes_of(model->longest_step);
    return lanes_bits(hurried) ? lanes_choose(hurried, 1 / rate, usual) : usual;
}

IN_LINE Lanes first_parts(Lanes left, Lanes longest) {
    if (!lanes_bits(~(left <= longest)))
        return left;
    Lanes parts = left / longest;
    EACH_LANE(lane) {
        parts[lane] = ceil(parts[lane]);
    }
    return lanes_choose(left <= longest, left, left / parts);
}

IN_LINE Sixes accelerate(const VehicleModel *model, Sixes flow, Sixes force, Lanes seconds) {
    Sixes momentum = sixes_times(model->total, flow), turning = turnings(model, flow, momentum);
    force = sixes_sum(force, turning);
    Sixes next = sixes_add(flow, sixes_times(model->inverse, force), seconds);
    Lanes gained = seconds * sixes_dot(turning, next);
    Lanes energy = sixes_dot(sixes_add(momentum, force, seconds), next);
    Truths gains = (gained > 0) & (gained < energy);
    if (lanes_bits(gains))
        next =
            sixes_choose(gains, sixes_add((Sixes){0}, next, lanes_sqrt(1 - gained / energy)), next);
    EACH_AXIS(i) {
        next.on[i] = lanes_choose(lanes_abs(next.on[i]) < 1e-30, lanes_of(0), next.on[i]);
    }
    return next;
}

IN_LINE Quats turn(Quats q, Vecs spin, Lanes seconds) {
    Vecs half = vecs_scale(spin, seconds / 2), axis = {q.x, q.y, q.z};
    half = vecs_scale(half, 1 + vecs_dot(half, half) / 3);
    Lanes w = q.w - vecs_dot(axis, half);
    axis = vecs_add(vecs_along(axis, half, q.w), vecs_cross(axis, half));
    Lanes scale = 1 / lanes_sqrt(w * w + vecs_dot(axis, axis));
    return (Quats){w * scale, axis.x * scale, axis.y * scale, axis.z * scale};
}

IN_LINE Sixes outside_forces(const VehicleModel *model, const Postures *at, Lanes density) {
    Sixes force = sixes_sum(buoyancies(model, density, at->down), drags(model, at));
    if (model->strip_drag > 0)
        force = sixes_sum(force, cross_flows(model, at->flow));
    return model->lift_slope > 0 ? sixes_sum(force, hull_lifts(model, at)) : force;
}

// LANES of a batch. Those past its end repeat the first, and are never written to.
typedef struct {
    VehicleState *const *states;
    const void *ambients[LANES], *lefts[LANES];
    double *left;
    unsigned going; // a bit for each that has time left, and can be stepped here
    Postures at;
} Rank;

IN_LINE void steer(const VehicleModel *model, const Rank *rank, Lanes seconds) {
    for (unsigned bits = rank->going; bits; bits &= bits - 1) {
        int lane = __builtin_ctz(bits);
        if (!rank->states[lane]->helm.engaged)
            continue;
        Six flow;
        EACH_AXIS(i) {
            flow.on[i] = rank->at.flow.on[i][lane];
        }
        autopilot_steer(model, rank->states[lane], ((const Ambient *)rank->ambients[lane])->current,
                        flow, rank->at.depth[lane], seconds[lane]);
    }
}

IN_LINE Lanes charges_after(const VehicleModel *model, const Rank *rank, Lanes charge, Lanes watts,
                            Lanes seconds) {
    for (int lane = 0; model->battery.solar != 0 && lane < LANES; lane++)
        watts[lane] -= recharge(
            &model->battery, rank->ambients[lane],
            &(Posture){.down = vecs_lane(&rank->at.down, lane), .depth = rank->at.depth[lane]});
    return lanes_clamp(charge - watts * seconds, 0, model->battery.capacity);
}

IN_LINE Motions motions_of(const void *const *states) {
    return (Motions){vecs_gather(states, offsetof(VehicleState, pose.position)),
                     vecs_gather(states, offsetof(VehicleState, velocity)),
                     vecs_gather(states, offsetof(VehicleState, spin)),
                     quats_gather(states, offsetof(VehicleState, pose.attitude))};
}

static void advance(const VehicleModel *model, Rank *rank) {
    Lanes left = lanes_gather(rank->lefts, 0);
    Postures *at = &rank->at;
    Motions was = motions_of(at->states), now;
    Vecs current = vecs_gather(rank->ambients, offsetof(Ambient, current));
    Quats to_body = quats_inverse(was.attitude);
    at->flow = sixes_of(vecs_sub(was.velocity, quats_rotate(to_body, current)), was.spin);
    at->down = quats_rotate(to_body, vecs_of((Vec3){0, 0, 1}));
    at->depth = was.position.z - lanes_gather(rank->ambients, offsetof(Ambient, surface));
    rank->going &= ~lanes_bits(break_surface(model, at));
    if (!rank->going)
        return;
    at->speed = lanes_sqrt(vecs_dot(sixes_along(at->flow), sixes_along(at->flow)));
    Lanes longest = longest_parts(model, at), seconds = first_parts(left, longest);
    steer(model, rank, seconds);

    Lanes charge = lanes_gather(at->states, offsetof(VehicleState, charge));
    Efforts efforts;
    actuate(model, at, charge, seconds, &efforts);
    Sixes force =
        outside_forces(model, at, lanes_gather(rank->ambients, offsetof(Ambient, density)));
    Sixes flow = accelerate(model, at->flow, sixes_sum(force, efforts.force), seconds);

    Vecs travel = vecs_add(quats_rotate(was.attitude, sixes_along(flow)), current);
    now.position = vecs_along(was.position, travel, seconds);
    now.spin = sixes_about(flow);
    now.attitude = turn(was.attitude, now.spin, seconds);
    now.velocity = vecs_add(sixes_along(flow), quats_rotate(quats_inverse(now.attitude), current));
    charge = charges_after(model, rank, charge, efforts.watts, seconds);
    unsigned sane = lanes_bits(
        (sixes_dot(flow, flow) < FASTEST * FASTEST) & (longest > SHORTEST_PART) &
        (lanes_abs(now.position.x) < WORLD_REACH) & (lanes_abs(now.position.y) < WORLD_REACH) &
        (lanes_abs(now.position.z) < WORLD_REACH));

    left -= seconds;
    for (unsigned bits = rank->going; bits; bits &= bits - 1) {
        int lane = __builtin_ctz(bits);
        VehicleState *state = rank->states[lane];
        for (size_t i = 0; i < model->actuator_count; i++)
            state->level[i] = efforts.levels[i][lane];
        rank->left[lane] = sane >> lane & 1 ? left[lane] : NAN;
        if (!(sane >> lane & 1))
            continue;
        state->pose = (Pose){vecs_lane(&now.position, lane), quats_lane(&now.attitude, lane)};
        state->velocity = vecs_lane(&now.velocity, lane);
        state->spin = vecs_lane(&now.spin, lane);
        state->charge = charge[lane];
    }
    rank->going &= sane & lanes_bits(left > 0);
}

// Gathering reads in an order that the processor cannot foresee, and a large fleet is not in its
// cache. So what lies two ranks on in memory is asked for now.
IN_LINE void fetch_ahead(const VehicleState *state) {
    enum { CACHE_LINE = 64, AHEAD = 2 * WIDEST * sizeof *state };
#pragma GCC unroll 8
    for (size_t at = 0; at < offsetof(VehicleState, helm) + CACHE_LINE; at += CACHE_LINE)
        __builtin_prefetch((const char *)state + AHEAD + at);
}

void AT_THIS_WIDTH(batch_advance)(const VehicleModel *model, const Batch *batch, double *left) {
    for (size_t first = 0; first < batch->count; first += LANES) {
        Rank rank;
        rank.states = &batch->states[first];
        rank.left = &left[first];
        rank.going = 0;
        for (size_t lane = 0; lane < LANES; lane++) {
            size_t index = first + lane < batch->count ? first + lane : first;
            rank.at.states[lane] = batch->states[index];
            fetch_ahead(batch->states[index]);
            rank.ambients[lane] = batch->ambients[index];
            rank.lefts[lane] = &left[index];
            rank.going |= (unsigned)(index == first + lane && left[index] > 0) << lane;
        }
        while (rank.going)
            advance(model, &rank);
    }
}
