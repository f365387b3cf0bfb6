#include "base/lanes.h"
#include "vehicle/inertial.h"

// Within a few units in the last place of atan2. The angle is folded to under PI / 8, where the
// Taylor series is done in 20 terms.
IN_LINE Lanes lanes_atan2(Lanes y, Lanes x) {
    Lanes small = lanes_lesser(lanes_abs(x), lanes_abs(y));
    Lanes large = lanes_greater(lanes_greater(lanes_abs(x), lanes_abs(y)), lanes_of(1e-300));
    Truths folded = small > (M_SQRT2 - 1) * large;
    Lanes t =
        lanes_choose(folded, small - large, small) / lanes_choose(folded, small + large, large);
    Lanes square = t * t, fourth = square * square, even = {0}, odd = {0};
#pragma GCC unroll 10
    for (int term = 9; term >= 0; term--) {
        even = even * fourth + 1.0 / (4 * term + 1);
        odd = odd * fourth + 1.0 / (4 * term + 3);
    }
    Lanes angle = t * (even - square * odd) + lanes_choose(folded, lanes_of(PI / 4), lanes_of(0));
    angle = lanes_choose(lanes_abs(y) > lanes_abs(x), PI / 2 - angle, angle);
    return lanes_copysign(lanes_choose(x < 0, PI - angle, angle), y);
}

// As quat_to_rpy.
IN_LINE Vecs quats_to_rpy(Quats q) {
    Vecs forward = quats_rotate(q, vecs_of((Vec3){1, 0, 0}));
    Vecs right = quats_rotate(q, vecs_of((Vec3){0, 1, 0}));
    Lanes level = lanes_sqrt(forward.x * forward.x + forward.y * forward.y);
    Truths upright = level < 1e-9;
    Lanes roll = lanes_atan2(right.z, vecs_cross(forward, right).z);
    return (Vecs){lanes_choose(upright, lanes_of(0), roll), lanes_atan2(-forward.z, level),
                  lanes_atan2(lanes_choose(upright, -right.x, forward.y),
                              lanes_choose(upright, right.y, forward.x))};
}

static void feel(const Pose *mount, const VehicleState *states, Inertial *inertials, size_t count) {
    const size_t ahead =
        sizeof *states * WIDEST; // the next run's, which a large fleet has not cached
    const void *bodies[LANES], *lasts[LANES];
    for (size_t lane = 0; lane < LANES; lane++) {
        bodies[lane] = &states[lane < count ? lane : 0];
        __builtin_prefetch((const char *)bodies[lane] + ahead +
                           offsetof(VehicleState, pose.attitude));
        __builtin_prefetch((const char *)bodies[lane] + ahead + offsetof(VehicleState, spin.z));
        lasts[lane] = &inertials[lane < count ? lane : 0];
    }
    Quats body = quats_gather(bodies, offsetof(VehicleState, pose.attitude));
    Quats attitude = quats_multiply(body, quats_of(mount->attitude));
    Vecs spin = vecs_gather(bodies, offsetof(VehicleState, spin));
    Vecs velocity =
        quats_rotate(body, vecs_add(vecs_gather(bodies, offsetof(VehicleState, velocity)),
                                    vecs_cross(spin, vecs_of(mount->position))));
    Lanes since = lanes_gather(lasts, offsetof(Inertial, since));
    Vecs gained = vecs_sub(velocity, vecs_gather(lasts, offsetof(Inertial, velocity)));
    Vecs force = vecs_along(vecs_of((Vec3){0, 0, -GRAVITY}), gained,
                            lanes_choose(since > 0, 1 / since, lanes_of(0)));
    const Vecs felt[] = {quats_rotate(quats_inverse(attitude), force),
                         quats_rotate(quats_of(quat_inverse(mount->attitude)), spin),
                         quats_to_rpy(attitude)};
    for (int lane = 0; lane < LANES && (size_t)lane < count; lane++) {
        inertials[lane].velocity = vecs_lane(&velocity, lane);
        for (size_t i = 0; i < 3; i++) {
            inertials[lane].values[3 * i] = felt[i].x[lane];
            inertials[lane].values[3 * i + 1] = felt[i].y[lane];
            inertials[lane].values[3 * i + 2] = felt[i].z[lane];
        }
    }
}

void AT_THIS_WIDTH(inertials_feel)(const Pose *mount, const VehicleState *states,
                                   Inertial *inertials, size_t count) {
    for (size_t first = 0; first < count; first += LANES)
        feel(mount, states + first, inertials + first, count - first);
}
