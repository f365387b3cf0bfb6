// Gauss-Newton steps, with a tolerance that starts wide and narrows to the sensors' own.
#include "localize/rigid_fit.h"

#define NARROWING 0.65
#define FINEST_REACH 0.01

static Vec3 times(Matrix matrix, Vec3 v) {
    return (Vec3){vec_dot(matrix.x, v), vec_dot(matrix.y, v), vec_dot(matrix.z, v)};
}

static void add_outer(Matrix *matrix, Vec3 v, double weight) {
    matrix->x = vec_along(matrix->x, v, v.x * weight);
    matrix->y = vec_along(matrix->y, v, v.y * weight);
    matrix->z = vec_along(matrix->z, v, v.z * weight);
}

Matrix matrix_inverse(Matrix matrix) {
    Vec3 first = vec_cross(matrix.y, matrix.z);
    double scale = 1 / vec_dot(matrix.x, first);
    return (Matrix){vec_scale(first, scale), vec_scale(vec_cross(matrix.z, matrix.x), scale),
                    vec_scale(vec_cross(matrix.x, matrix.y), scale)};
}

Correction placement_correction(const FitLog *logged, Vec3 placement) {
    return correction_between(logged->pivot, placement, placement.z);
}

// `pull` is the information times the step that would fit best.
static RigidFit measure(const FitLog *logged, Vec3 placement, double reach, Vec3 *pull) {
    RigidFit fit = {.placement = placement};
    Correction correction = placement_correction(logged, placement);
    *pull = (Vec3){0, 0, 0};
    for (size_t i = 0; i < logged->count; i += logged->stride) {
        const Heard *heard = &logged->heard[i];
        Pose body = correction_apply(correction, heard->observation.reported);
        WallMatch wall = {.expected = false};
        if (pose_is_sane(body))
            wall = wall_match(logged->walls, &heard->observation, body, (Uncertainty){0, 0});
        if (!wall.expected) {
            fit.evidence += log(NO_NEWS);
            continue;
        }
        Vec3 slope = wall.slope;
        slope.z += vec_cross(vec_sub(body.position, placement), wall.slope).z;
        double steepness = slope.x * slope.x + slope.y * slope.y;
        double variance = wall.variance + reach * reach * steepness;
        Blend blend = blend_echoes(heard, wall.range, variance);
        fit.expected += blend.masked ? blend.match : 1;
        fit.matched += blend.match;
        fit.evidence += blend.evidence;
        fit.residual += blend.miss_squared;
        add_outer(&fit.information, slope, blend.match / variance);
        if (fabs(wall.normal.z) < 0.5)
            add_outer(&fit.support, slope, blend.match / steepness);
        *pull = vec_along(*pull, slope, blend.miss / variance);
    }
    fit.residual = fit.matched > 0 ? sqrt(fit.residual / fit.matched) : 0;
    return fit;
}

RigidFit rigid_fit(const FitLog *logged, Vec3 placement, double reach) {
    Vec3 pull;
    while (reach > FINEST_REACH) {
        Matrix damped = measure(logged, placement, reach, &pull).information;
        // Worth a few observations, so that what the data leave open stays where it was.
        double damping = 2 / (reach * reach + 0.001);
        damped.x.x += damping;
        damped.y.y += damping;
        damped.z.z += 4 * damping;
        placement = vec_add(placement, times(matrix_inverse(damped), pull));
        reach *= NARROWING;
    }
    return measure(logged, placement, 0, &pull);
}
