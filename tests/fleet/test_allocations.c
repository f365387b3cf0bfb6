// A step and a fusion ask for no memory.
#include "base/memory.h"
#include "fleet/sea_trial.h"
#include "host/offline.h"

static _Thread_local size_t allocations; // Embree's threads ask for their own as they start

#ifdef SANITIZED
void __sanitizer_malloc_hook(const volatile void *memory, size_t size);
void __sanitizer_malloc_hook(const volatile void *memory, size_t size) {
    (void)memory, (void)size;
    allocations++;
}
#else
// These stand in for glibc's in every library of this program.
void *__libc_malloc(size_t size);
void *__libc_calloc(size_t count, size_t size);
void *__libc_realloc(void *memory, size_t size);

void *malloc(size_t size) {
    allocations++;
    return __libc_malloc(size);
}

void *calloc(size_t nmemb, size_t size) {
    allocations++;
    return __libc_calloc(nmemb, size);
}

void *realloc(void *ptr, size_t size) {
    allocations++;
    return __libc_realloc(ptr, size);
}
#endif

#define SCENE                                                                                      \
    "pool: {size: [30, 30, 4]}\n"                                                                  \
    "obstacles: [{shape: cylinder, radius: 0.5, height: 4, position: [9, 0, 2]}]\n"                \
    "robots:\n"                                                                                    \
    "- {position: [6, 0, 1], sensors: [{}, {beam: 25}]}\n"                                         \
    "- {model: bluerov2, count: 100, spacing: 1, position: [-5, -5, 1],\n"                         \
    "   commands: [{set: {surge: 60}}, {at: 1, set: {heading: 20}}],\n"                            \
    "   sensors: [{}, {beam: 20, latency: 0.1, rate: 2}, {type: imu}, {type: pressure}]}\n"        \
    "- {model: bluerov2, count: 9, position: [-9, -9, 2], avoid: 0.1, patrol: [[9, 0, 2]]}\n"

TEST(a_step_allocates_nothing) {
    size_t at_first = allocations;
    World *world = trial_world(0.03, SCENE);
    ck_assert_uint_gt(allocations, at_first);
    trial_run(world, 0.03);
    size_t before = allocations;
    trial_run(world, 9);
    size_t after = allocations, collisions = 0;
    ck_assert_uint_eq(after, before);
    for (size_t i = 0; i < world->fleet->count; i++)
        collisions += world->fleet->vehicles[i].collisions;
    ck_assert_uint_gt(collisions, 0);
    trial_end(world);
}

TEST(a_fusion_allocates_nothing) {
    World *world = trial_world(0.03, SCENE);
    Offline *offline = memory_new(1, sizeof *offline);
    Error error;
    ck_assert(offline_open(offline, world->scene, &world->scene->robots[0], 1, 0.1, (Notifier){0},
                           &error));
    size_t before = 0, fused = 0;
    for (int i = 0; i < 50; i++) {
        before = i == 2 ? allocations : before;
        Sample sample = {.time = 0.02 * i,
                         .has_pose = true,
                         .pose = {{6 + 0.01 * i, 0, 1}, POSE_IDENTITY.attitude},
                         .count = 2,
                         .readings = {{.sensor = 0, .range = 9}, {.sensor = 1, .range = 9}}};
        fused += offline_fuse(offline, &sample)->readings[1].fused.source == SOURCE_VIRTUAL;
    }
    size_t after = allocations;
    ck_assert_uint_eq(after, before);
    ck_assert_uint_eq(fused, 50);
    offline_close(offline);
    free(offline);
    trial_end(world);
}
