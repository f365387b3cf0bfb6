#include "scene/read_actuators.h"

#include "base/text.h"
#include "scene/parts.h"
#include "vehicle/actuator.h"

#include <stdio.h>
#include <string.h>

#define COMMON_KEYS "name", "type", "position", "direction", "lag", "dead_zone"

static void read_curve(Yaml *yaml, const YamlNode *map, Actuator *thruster) {
    fields_allow(yaml, map, "a thruster", WORDS(COMMON_KEYS, "curve", "rest", "watts"));
    fields_require(yaml, map, "curve", "[[-1, -40], [0, 0], [1, 50]]");
    const YamlNode *list = field_list(yaml, map, "curve", MOST_CURVE_POINTS);
    if (list->count < 2) {
        yaml_complain(yaml, field_place(map, "curve"),
                      "a curve needs two points or more, each [command, newtons]");
        return;
    }
    for (size_t i = 0; i < list->count; i++) {
        double *point = thruster->curve[i];
        fields_numbers(yaml, list->children[i], "curve", A_FIGURE, 2, 2, point);
        if (i > 0 &&
            (point[0] <= thruster->curve[i - 1][0] || point[1] < thruster->curve[i - 1][1]))
            yaml_complain(yaml, list->children[i]->place,
                          "this point is out of order; commands must rise, and thrust never fall");
    }
    thruster->curve_count = list->count;
    thruster->low = thruster->curve[0][0];
    thruster->high = thruster->curve[list->count - 1][0];
    thruster->rest = clamp(0, thruster->low, thruster->high);
    field_number(yaml, map, "rest", (Span){thruster->low, thruster->high}, &thruster->rest);
    thruster->dead_zone = -1; // to see the curve itself
    double idle = yaml->failed ? 0 : actuator_level(thruster, thruster->rest);
    thruster->dead_zone = 0;
    if (fabs(idle) > 1e-9)
        yaml_complain(yaml, field_place(map, "rest"),
                      "the curve gives %g N at rest (%g); set 'rest' to a command that gives none",
                      idle, thruster->rest);
}

static void read_propeller(Yaml *yaml, const YamlNode *map, Actuator *propeller) {
    fields_allow(
        yaml, map, "a propeller",
        WORDS(COMMON_KEYS, "range", "ahead", "astern", "slip", "torque", "torque_slip", "watts"));
    fields_require(yaml, map, "range", "[-100, 100]");
    fields_require(yaml, map, "ahead", "0.01");
    double range[2] = {0};
    if (field_numbers(yaml, map, "range", A_FIGURE, 2, 2, range) && (range[0] > 0 || range[1] <= 0))
        yaml_complain(yaml, field_place(map, "range"),
                      "'range' must go from zero or below to above zero, as in [-100, 100]");
    propeller->low = range[0];
    propeller->high = range[1];
    field_number(yaml, map, "ahead", ABOVE_ZERO, &propeller->ahead);
    propeller->astern = propeller->ahead;
    field_number(yaml, map, "astern", ABOVE_ZERO, &propeller->astern);
    field_number(yaml, map, "slip", AN_AMOUNT, &propeller->slip);
    field_number(yaml, map, "torque", A_FIGURE, &propeller->torque);
    field_number(yaml, map, "torque_slip", A_FIGURE, &propeller->torque_slip);
}

static void read_fin(Yaml *yaml, const YamlNode *map, double density, Actuator *fin) {
    fields_allow(yaml, map, "a fin", WORDS(COMMON_KEYS, "area", "lift", "limit"));
    fields_require(yaml, map, "area", "0.01");
    double area = 0, slope = 3, limit = 25;
    field_number(yaml, map, "area", A_SIZE, &area);
    field_number(yaml, map, "lift", (Span){1e-3, 20}, &slope);
    field_number(yaml, map, "limit", (Span){0.1, 90}, &limit);
    fin->lift = density * area * slope / 2;
    fin->high = limit * DEGREE;
    fin->low = -fin->high;
}

static void read_name(Yaml *yaml, const YamlNode *map, Actuator *actuator) {
    char name[NAME_SIZE] = "";
    fields_require(yaml, map, "name", "port");
    field_name(yaml, map, "name", name);
    if (strlen(name) >= ACTUATOR_NAME_SIZE)
        yaml_complain(yaml, field_place(map, "name"),
                      "this name is too long; keep it under %d bytes", ACTUATOR_NAME_SIZE);
    if (text_find(name, AXIS_NAMES) >= 0 ||
        text_find(name, WORDS("depth", "heading", "speed")) >= 0)
        yaml_complain(yaml, field_place(map, "name"),
                      "'%s' is the name of a force or an autopilot; choose another", name);
    snprintf(actuator->name, sizeof actuator->name, "%s", name);
}

static void read_actuator(Yaml *yaml, const YamlNode *map, double density, Actuator *actuator) {
    actuator->kind = (ActuatorKind)field_choice(
        yaml, map, "type", WORDS("thruster", "propeller", "fin"), ACTUATOR_CURVE);
    bool fin = actuator->kind == ACTUATOR_FIN;
    if (fin)
        read_fin(yaml, map, density, actuator);
    else if (actuator->kind == ACTUATOR_PROPELLER)
        read_propeller(yaml, map, actuator);
    else
        read_curve(yaml, map, actuator);
    read_name(yaml, map, actuator);
    field_vector(yaml, map, "position", ON_BOARD, &actuator->position);
    actuator->direction = (Vec3){1, 0, 0};
    if (fin)
        fields_require(yaml, map, "direction", "[0, -1, 0]");
    if (field_vector(yaml, map, "direction", ON_BOARD, &actuator->direction) &&
        vec_length(actuator->direction) < 1e-6)
        yaml_complain(yaml, field_place(map, "direction"),
                      "'direction' points nowhere; write one such as [1, 0, 0]");
    field_number(yaml, map, "lag", (Span){0, 100}, &actuator->lag);
    field_number(yaml, map, "dead_zone", AN_AMOUNT, &actuator->dead_zone);
    actuator->dead_zone *= fin ? DEGREE : 1;
    actuator->watts = fin ? 0 : 1;
    field_number(yaml, map, "watts", AN_AMOUNT, &actuator->watts);
}

void read_actuators(Yaml *yaml, double density, VehicleModel *model) {
    const YamlNode *list = field_list(yaml, yaml->root, "actuators", MOST_ACTUATORS);
    model->actuator_count = list->count;
    for (size_t i = 0; i < list->count; i++)
        read_actuator(yaml, list->children[i], density, &model->actuators[i]);
    refuse_twin_names(yaml, list, model->actuators[0].name, sizeof(Actuator));
}
