#include "command_link/sea_trial.h"

#include "base/memory.h"
#include "host/managers.h"

#include <stdarg.h>
#include <stdio.h>

static struct {
    Scene *scene;
    World *world;
    Error error;
    size_t count, capacity;
    Fate *fates;
} trial;

__attribute__((destructor)) static void end_trial(void) {
    while (trial.count > 0)
        packet_release(trial.fates[--trial.count].packet);
    world_free(trial.world);
    scene_free(trial.scene);
    free(trial.fates);
    memset(&trial, 0, sizeof trial);
}

static void keep(void *context, const Fate *fate) {
    (void)context;
    trial.fates = memory_reserve(trial.fates, &trial.capacity, trial.count + 1, sizeof *fate);
    trial.fates[trial.count++] = *fate;
    packet_retain(fate->packet);
}

PRINTF_LIKE(1, 0) static void parse(const char *format, va_list arguments) {
    static char text[1 << 16] = "format: 1\n";
    const size_t start = strlen("format: 1\n");
    end_trial();
    vsnprintf(text + start, sizeof text - start, format, arguments);
    trial.scene = scene_parse("scene", text, &trial.error);
}

World *trial_run(double seconds, double step, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    parse(format, arguments);
    va_end(arguments);
    trial.world = trial.scene ? world_new(trial.scene, &NOTIFY_STDERR, &trial.error) : NULL;
    ck_assert_msg(trial.world, "%s", trial.error.text);
    trial.world->step = step;
    trial.world->eavesdropper.hear = keep;
    managers_advance(trial.world, (uint64_t)ceil(seconds / step));
    return trial.world;
}

const char *trial_complaint(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    parse(format, arguments);
    va_end(arguments);
    ck_assert_ptr_null(trial.scene);
    return trial.error.text;
}

static bool is_of(const Fate *fate, const char *robot, FateKind kind) {
    return fate->kind == kind &&
           (!robot || strcmp(command_link_name(trial.world, fate->robot), robot) == 0);
}

size_t trial_count(const char *robot, FateKind kind, Loss cause) {
    size_t count = 0;
    for (size_t i = 0; i < trial.count; i++)
        count += is_of(&trial.fates[i], robot, kind) && trial.fates[i].cause == cause;
    return count;
}

const Fate *trial_fate(const char *robot, FateKind kind, size_t index) {
    for (size_t i = 0; i < trial.count; i++)
        if (is_of(&trial.fates[i], robot, kind) && index-- == 0)
            return &trial.fates[i];
    ck_abort_msg("too few were %s", FATE_KIND_NAMES[kind]);
    abort();
}

const char *trial_heard(const char *robot) {
    static char text[4096];
    size_t length = 0;
    for (size_t i = 0; i < trial.count; i++) {
        const Packet *packet = trial.fates[i].packet;
        if (is_of(&trial.fates[i], robot, FATE_RECEIVED) && packet->purpose == PURPOSE_DATA &&
            length + packet->size < sizeof text) {
            memcpy(text + length, packet->bytes, packet->size);
            length += packet->size;
        }
    }
    text[length] = '\0';
    return text;
}
