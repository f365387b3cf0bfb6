#include "scene/device.h"

#include "base/memory.h"
#include "base/text.h"
#include "scene/camera.h"
#include "scene/modem.h"
#include "scene/navigation_device.h"
#include "scene/read_sonar.h"
#include "scene/sea_sensor.h"

#include <stdio.h>
#include <string.h>

enum { MOST_TYPES = 64 };

// clang-format off
static const DeviceKind *const KINDS[] = {
    &SONAR_DEVICE,
    &NAVIGATION_DEVICE,
    &SEA_SENSOR,
    &CAMERA_KIND,
    &MODEM_DEVICE,
    &PINGER_DEVICE,
    NULL,
};
// clang-format on

static void read_device(const DeviceText *text, size_t number, Device *device) {
    if (!field_name(text->yaml, text->map, "name", device->name))
        snprintf(device->name, NAME_SIZE, "%s-%zu", device->kind->types[device->type], number);
    device->place = text->map->place;
    device->mount = frame_read_mount(text->frame, field_pose(text->yaml, text->map));
    device->rate = DEFAULT_RATE;
    field_number(text->yaml, text->map, "rate", (Span){1e-3, 1e4}, &device->rate);
    field_number(text->yaml, text->map, "latency",
                 (Span){0, greater(5, device->kind->longest_latency)}, &device->latency);
    device->settings = memory_new(1, device->kind->settings_size);
    device->kind->read(text, device);
}

bool devices_read(const DeviceText *text, size_t number, Devices *devices) {
    const char *types[MOST_TYPES + 1] = {0};
    size_t count = SENSOR_TYPES;
    memcpy(types, SENSOR_TYPE_NAMES, count * sizeof *types);
    for (const DeviceKind *const *kind = KINDS; *kind; kind++)
        for (const char *const *type = (*kind)->types; *type && count < MOST_TYPES; type++)
            types[count++] = *type;
    int chosen = field_choice(text->yaml, text->map, "type", types, SENSOR_RANGE);
    for (const DeviceKind *const *kind = KINDS; *kind && chosen >= SENSOR_TYPES; kind++) {
        int type = text_find(types[chosen], (*kind)->types);
        if (type >= 0) {
            Device *device = &devices->items[devices->count++];
            *device = (Device){.kind = *kind, .type = type};
            read_device(text, number, device);
            return true;
        }
    }
    return false;
}

void devices_clear(Devices *devices) {
    for (size_t i = 0; i < devices->count; i++) {
        if (devices->items[i].kind->clear)
            devices->items[i].kind->clear(devices->items[i].settings);
        free(devices->items[i].settings);
    }
    free(devices->items);
    *devices = (Devices){0};
}

const Device *devices_find(const Devices *devices, const DeviceKind *kind, const char *name) {
    for (size_t i = 0; i < devices->count; i++)
        if (devices->items[i].kind == kind &&
            (!name || !name[0] || strcmp(name, devices->items[i].name) == 0))
            return &devices->items[i];
    return NULL;
}
