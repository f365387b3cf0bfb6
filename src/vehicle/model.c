#include "vehicle/model.h"

#include "vehicle/actuator.h"
#include "vehicle/six.h"

#include <string.h>

const char *const AXIS_NAMES[] = {"surge", "sway", "heave", "roll", "pitch", "yaw", NULL};

static const double LONGEST_STEP = 0.0301;

// Gauss-Jordan without pivoting, which meets only positive pivots if and only if a symmetric
// matrix is positive definite. Returns the first row that fails, or -1.
static int invert(double matrix[AXES][AXES], double inverse[AXES][AXES]) {
    memcpy(inverse, matrix, sizeof(double[AXES][AXES]));
    for (int k = 0; k < AXES; k++) {
        double pivot = inverse[k][k];
        if (!(pivot > 1e-12 * fabs(matrix[k][k])))
            return k;
        inverse[k][k] = 1;
        for (int j = 0; j < AXES; j++)
            inverse[k][j] /= pivot;
        for (int i = 0; i < AXES; i++) {
            if (i == k)
                continue;
            double factor = inverse[i][k];
            inverse[i][k] = 0;
            for (int j = 0; j < AXES; j++)
                inverse[i][j] -= factor * inverse[k][j];
        }
    }
    return -1;
}

static void find_masses(VehicleModel *model) {
    for (int j = 0; j < AXES; j++) { // the momentum of a unit of each velocity
        Six unit = {0};
        unit.on[j] = 1;
        Vec3 centre = model->gravity_centre;
        Vec3 velocity = vec_add(six_along(unit), vec_cross(six_about(unit), centre));
        Six momentum = six_at(centre, vec_scale(velocity, model->mass));
        for (int i = 0; i < AXES; i++) {
            double own = i >= ROLL && j >= ROLL ? model->inertia[i - ROLL][j - ROLL] : 0;
            model->rigid[i][j] = momentum.on[i] + own;
            model->total[i][j] = model->rigid[i][j] + model->added[i][j];
        }
    }
}

bool vehicle_model_is_solid(const VehicleModel *model) {
    double inertia[AXES][AXES] = {0}, unused[AXES][AXES];
    bool symmetric = true;
    for (int i = 0; i < 3; i++) {
        inertia[i][i] = model->mass;
        for (int j = 0; j < 3; j++) {
            inertia[ROLL + i][ROLL + j] = model->inertia[i][j];
            symmetric &= model->inertia[i][j] == model->inertia[j][i];
        }
    }
    return symmetric && invert(inertia, unused) < 0;
}

static bool check_masses(VehicleModel *model, Error *error) {
    for (int i = 0; i < AXES; i++)
        for (int j = 0; j < i; j++)
            if (fabs(model->total[i][j] - model->total[j][i]) > 1e-9 * model->mass)
                return FAIL(error, ERROR_INPUT,
                            "the mass matrix of '%s' is not symmetric between %s and %s; give "
                            "both entries the same value",
                            model->name, AXIS_NAMES[j], AXIS_NAMES[i]);
    int row = invert(model->rigid, model->inverse);
    if (row < 0)
        row = invert(model->total, model->inverse);
    if (row >= 0)
        return FAIL(error, ERROR_INPUT,
                    "the mass matrix of '%s' is not positive definite in %s; check 'inertia' and "
                    "'added_mass', whose diagonals are written as positive numbers",
                    model->name, AXIS_NAMES[row]);
    return true;
}

static void prepare_actuator(Actuator *actuator) {
    actuator->direction = vec_unit(actuator->direction);
    actuator->quickness = actuator->lag > 0 ? 1 / actuator->lag : INFINITY;
    Six effect = six_at(actuator->position, actuator->direction);
    memcpy(actuator->effect, effect.on, sizeof effect.on);
    memset(actuator->share, 0, sizeof actuator->share);
    if (actuator->kind != ACTUATOR_FIN) {
        actuator->weakest = actuator_thrust(actuator, actuator_level(actuator, actuator->low), 0);
        actuator->strongest =
            actuator_thrust(actuator, actuator_level(actuator, actuator->high), 0);
    }
}

// The products of what the fins, or else the thrusters, do on the chosen axes; 1 on the rest of
// the diagonal.
static void find_products(const VehicleModel *model, bool fins, const bool chosen[AXES],
                          double products[AXES][AXES]) {
    for (int i = 0; i < AXES; i++) {
        for (int j = 0; j < AXES; j++) {
            products[i][j] = i == j && !chosen[i];
            for (size_t k = 0; chosen[i] && chosen[j] && k < model->actuator_count; k++)
                if ((model->actuators[k].kind == ACTUATOR_FIN) == fins)
                    products[i][j] += model->actuators[k].effect[i] * model->actuators[k].effect[j];
        }
    }
}

// Chooses, in this order, each axis that can be pushed apart from those before it, and shares a
// push on it among the actuators by least squares.
static void share_out(VehicleModel *model, bool fins, bool chosen[AXES]) {
    static const Axis order[] = {SURGE, YAW, HEAVE, SWAY, PITCH, ROLL};
    double products[AXES][AXES], inverse[AXES][AXES];
    memset(chosen, 0, AXES * sizeof *chosen);
    for (int i = 0; i < AXES; i++) {
        Axis axis = order[i];
        chosen[axis] = !fins || ((axis == YAW || axis == PITCH) && !model->thrusts[axis]);
        find_products(model, fins, chosen, products);
        double weakest = 0.02 * (axis < ROLL ? 1 : model->hull.reach);
        if (invert(products, inverse) >= 0 || inverse[axis][axis] * weakest * weakest > 1)
            chosen[axis] = false;
    }
    find_products(model, fins, chosen, products);
    invert(products, inverse);
    for (size_t k = 0; k < model->actuator_count; k++) {
        Actuator *actuator = &model->actuators[k];
        for (int i = 0; (actuator->kind == ACTUATOR_FIN) == fins && i < AXES; i++) {
            double share = six_dot(six_from(inverse[i]), six_from(actuator->effect));
            actuator->share[i] = chosen[i] && fabs(share) > 1e-9 ? share : 0;
        }
    }
}

static void find_handling(VehicleModel *model, Axis axis) {
    double authority = INFINITY, gain = 2 * model->handling.response;
    for (size_t k = 0; k < model->actuator_count; k++) {
        const Actuator *actuator = &model->actuators[k];
        double share = actuator->share[axis];
        double limit = share > 0 ? actuator->strongest : actuator->weakest;
        if (share != 0)
            gain = lesser(gain, 0.5 * actuator->quickness);
        if (share != 0 && limit != 0)
            authority = lesser(authority, limit / share);
    }
    model->thrusts[axis] |= model->actuator_count == 0;
    model->authority[axis] = model->thrusts[axis] ? authority : 0;
    model->gain[axis] = gain;
}

// The stiffest spring of its buoyancy must be followed by several steps.
static double find_longest_step(const VehicleModel *model) {
    const Waterplane *plane = &model->waterplane;
    double lift =
        greater(model->volume * 1030 * GRAVITY, model->mass * GRAVITY + model->net_buoyancy);
    Vec3 size = model->hull.size;
    double thinnest = lesser(size.x, lesser(size.y, size.z));
    double heave = 1.5 * lift / thinnest;
    double righting = lift * vec_distance(model->buoyancy_centre, model->gravity_centre);
    const double stiffness[] = {model->boat ? plane->heave : heave,
                                model->boat ? plane->roll : righting,
                                model->boat ? plane->pitch : righting};
    double longest = LONGEST_STEP;
    for (int i = HEAVE; i <= PITCH; i++)
        longest = lesser(longest, 0.5 / sqrt(stiffness[i - HEAVE] * model->inverse[i][i]));
    return longest;
}

bool vehicle_model_displaces(const VehicleModel *model) {
    Vec3 size = model->hull.size;
    bool floats = model->boat ? model->waterplane.heave > 0
                              : model->volume > 0 || model->net_buoyancy > -model->mass * GRAVITY;
    return floats && size.x * size.y * size.z > 0;
}

bool vehicle_model_prepare(VehicleModel *model, Error *error) {
    if (!vehicle_model_displaces(model))
        return FAIL(error, ERROR_INPUT,
                    "'%s' has no volume; its hull and its buoyancy must both be above zero",
                    model->name);
    find_masses(model);
    if (!check_masses(model, error))
        return false;
    for (size_t i = 0; i < model->actuator_count; i++)
        prepare_actuator(&model->actuators[i]);
    share_out(model, false, model->thrusts);
    share_out(model, true, model->steers);
    for (int axis = 0; axis < AXES; axis++)
        find_handling(model, (Axis)axis);
    model->longest_step = find_longest_step(model);
    return true;
}
