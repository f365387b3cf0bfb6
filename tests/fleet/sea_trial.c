#include "fleet/sea_trial.h"

#include "host/managers.h"

#include <stdarg.h>
#include <stdio.h>

World *trial_world(double step, const char *format, ...) {
    char text[4096] = "format: 1\n";
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text + strlen(text), sizeof text - strlen(text), format, arguments);
    va_end(arguments);
    Error error;
    Scene *scene = scene_parse(scratch_path("scene.yaml"), text, &error);
    World *world = scene ? world_new(scene, &(Notifier){0}, &error) : NULL;
    ck_assert_msg(world, "%s", error.text);
    world->step = step;
    managers_advance(world, 0);
    return world;
}

void trial_run(World *world, double seconds) {
    managers_advance(world, world->tick + (uint64_t)round(seconds / world->step));
}

void trial_end(World *world) {
    Scene *scene = (Scene *)world->scene;
    world_free(world);
    scene_free(scene);
}
