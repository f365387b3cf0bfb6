#include "vehicle/actuator.h"

#include "vehicle/six.h"

double actuator_level(const Actuator *actuator, double command) {
    command = clamp(command, actuator->low, actuator->high);
    if (fabs(command - actuator->rest) <= actuator->dead_zone)
        return 0;
    if (actuator->kind != ACTUATOR_CURVE)
        return command;
    size_t i = 1;
    while (i + 1 < actuator->curve_count && actuator->curve[i][0] < command)
        i++;
    const double *below = actuator->curve[i - 1], *above = actuator->curve[i];
    return below[1] + (above[1] - below[1]) * (command - below[0]) / (above[0] - below[0]);
}

static double level_for(const Actuator *actuator, double thrust, double speed) {
    if (actuator->kind == ACTUATOR_CURVE)
        return clamp(thrust, actuator->weakest, actuator->strongest);
    if (thrust <= 0)
        return actuator_level(actuator, -sqrt(-thrust / actuator->astern));
    double idle = actuator->slip * speed / (2 * actuator->ahead);
    return actuator_level(actuator, idle + sqrt(idle * idle + thrust / actuator->ahead));
}

bool actuators_allocate(const VehicleModel *model, VehicleState *state, const double push[AXES],
                        double speed) {
    double thrusts[MOST_ACTUATORS], share = 1;
    for (size_t i = 0; i < model->actuator_count; i++) {
        const Actuator *actuator = &model->actuators[i];
        double thrust = thrusts[i] = six_dot(six_from(actuator->share), six_from(push));
        double limit = clamp(thrust, actuator->weakest, actuator->strongest);
        // One that cannot push this way at all does not hold the others back.
        if (actuator->kind != ACTUATOR_FIN && limit != thrust && limit != 0)
            share = lesser(share, limit / thrust);
    }
    for (size_t i = 0; i < model->actuator_count; i++)
        if (model->actuators[i].kind != ACTUATOR_FIN)
            state->target[i] = level_for(&model->actuators[i], thrusts[i] * share, speed);
    return share == 1;
}
