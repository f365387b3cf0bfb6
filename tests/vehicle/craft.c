#include "vehicle/craft.h"

#include "scene/vehicle_file.h"

#include <stdlib.h>

Craft craft_new(const char *source, double depth) {
    Error error = {0};
    VehicleModel *model = strchr(source, '\n') ? vehicle_parse(NULL, "test.yaml", source, &error)
                                               : vehicle_load(NULL, source, &error);
    ck_assert_msg(model, "%s", error.text);
    Craft craft = {.model = *model, .ambient = STILL_WATER, .step = 0.02};
    free(model);
    vehicle_start(&craft.model, &craft.state, (Pose){{0, 0, depth}, {.w = 1}});
    return craft;
}

void craft_set(Craft *craft, const char *input, double value) {
    Error error = {0};
    int index = helm_find_input(&craft->model, input, &error);
    ck_assert_msg(index >= 0, "%s", error.text);
    helm_set(&craft->model, &craft->state, index,
             helm_read_value(&craft->model, index, FRAME_NED, value));
}

void craft_run(Craft *craft, double seconds) {
    for (long i = lround(seconds / craft->step); i > 0; i--)
        if (!vehicle_step(&craft->model, &craft->state, &craft->ambient, craft->step))
            ck_abort_msg("%s diverged", craft->model.name);
}

Vec3 craft_velocity(const Craft *craft) {
    return quat_rotate(craft->state.pose.attitude, craft->state.velocity);
}

Vec3 craft_rpy(const Craft *craft) {
    return quat_to_rpy(craft->state.pose.attitude);
}
