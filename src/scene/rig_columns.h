// A rig's taps for CTDs and magnetometers. docs/sea.md has the keys.
#ifndef GHOSTPOOL_SCENE_RIG_COLUMNS_H
#define GHOSTPOOL_SCENE_RIG_COLUMNS_H

#include "scene/scene.h"
#include "scene/sea_sensor.h"

enum { COLUMNS_LINK_SIZE = 600, NO_COLUMN = -1 };

// Plain values.
typedef struct {
    char sensor[NAME_SIZE];
    SeaSensorType type;
    double rate;
    char device[COLUMNS_LINK_SIZE], client[COLUMNS_LINK_SIZE]; // with no device, it is played
    char starts[NAME_SIZE];                                    // other lines pass untouched
    size_t column_count;
    int columns[SEA_VALUES];  // of each value, from 0
    double units[SEA_VALUES]; // what the device's 1 is in a SeaReading
} ColumnsSpec;

typedef struct {
    size_t count;
    ColumnsSpec items[MOST_SEA_SENSORS];
} ColumnsSpecs;

// If this entry of `taps` is such a tap, adds it and returns it, for the caller to read its links.
ColumnsSpec *read_columns_tap(Yaml *yaml, const YamlNode *map, Frame frame, const Devices *devices,
                              ColumnsSpecs *specs);

#endif
