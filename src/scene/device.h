// Sensors that are not beams: cameras, modems and the like. A scene lists them among a robot's
// `sensors`, and each family reads its own keys into settings of its own.
#ifndef GHOSTPOOL_SCENE_DEVICE_H
#define GHOSTPOOL_SCENE_DEVICE_H

#include "base/manifest.h"
#include "scene/fields.h"

#define DEFAULT_RATE 10.0 // readings a second

// Every device has these; a family's reader allows them and its own.
#define DEVICE_KEYS "name", "type", "position", "rpy", "rate", "latency"

typedef struct Device Device;

typedef struct {
    Yaml *yaml;
    const YamlNode *map;
    Frame frame;
    Manifest *files; // the scene's. A server's is sealed only later, so open no file while reading
} DeviceText;

typedef struct {
    const char *const *types; // as scenes write them; ends with NULL
    size_t settings_size;
    // Fills the zeroed settings, and complains as in yaml.h. The rest of the device has been read.
    void (*read)(const DeviceText *text, Device *device);
    void (*clear)(void *settings); // frees what they point to; may be NULL
    // Reads the files that the settings name, as a world starts. May be NULL.
    bool (*load)(Manifest *files, Device *device, Error *error);
    double longest_latency; // seconds; 0 for as long as a beam's may be
} DeviceKind;

struct Device {
    char name[NAME_SIZE];
    Place place;
    const DeviceKind *kind;
    int type;   // an index into kind->types
    Pose mount; // on the body
    double rate, latency;
    void *settings;
};

typedef struct {
    size_t count;
    Device *items;
} Devices;

// Adds the sensor to the devices, unless its `type` is a beam's or is absent. Complains of a type
// that is neither. There must be room in `devices->items`.
bool devices_read(const DeviceText *text, size_t number, Devices *devices);
void devices_clear(Devices *devices);

// The device of this kind with this name or, for NULL or "", the first of the kind. May be NULL.
const Device *devices_find(const Devices *devices, const DeviceKind *kind, const char *name);

#endif
