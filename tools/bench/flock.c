#include "bench/flock.h"

#include "base/memory.h"
#include "bench/bench.h"
#include "host/managers.h"

#include <stdio.h>

void flock_append(const char *path, int count, const char *sensors) {
    FILE *file = fopen(path, "ae");
    require(file, path);
    for (int half = 0; half < 2 && count > 0; half++)
        fprintf(file,
                "  - {model: bluerov2, count: %d, spacing: 4, position: [%d, %d, %g], "
                "commands: [{set: {surge: 40, yaw: %g}}], sensors: [%s]}\n",
                count / 2, 20 + 2 * half, 2 * half, FLOCK_SEABED - 2 + 0.2 * half,
                half ? -0.015 : 0.02, sensors);
    fclose(file);
}

void flock_write(const char *path, int count, const char *sensors) {
    write_text(path, "format: 1\nseabed: {depth: %g}\nrobots:\n", FLOCK_SEABED);
    flock_append(path, count, sensors);
}

World *flock_open(const char *sensors) {
    flock_write("flock.yaml", 1000, sensors);
    Error error = {0};
    Scene *scene = scene_load("flock.yaml", &error);
    World *world = scene ? world_new(scene, &NOTIFY_STDERR, &error) : NULL;
    require(world, error.text);
    world = memory_checked(world);
    world->step = FLOCK_STEP;
    managers_advance(world, 1);
    return world;
}

void flock_close(World *world) {
    require(vec_length(world->fleet->states->velocity) > 0.2, "the vehicles moved");
    Scene *scene = (Scene *)world->scene;
    world_free(world);
    scene_free(scene);
}
