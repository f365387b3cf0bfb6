#include "scene/read_sonar.h"

#include "base/memory.h"
#include "scene/parts.h"

enum { MOST_RAYS = 8192 };

// As a data sheet gives it: kilohertz, degrees and metres.
typedef struct {
    const char *name;
    SonarKind kind;
    int beams, bins;
    double kilohertz, fov, width, height, tilt, min, max;
} Preset;

// clang-format off
static const Preset USUAL[SONAR_KINDS] = {
    {NULL,                SONAR_MULTIBEAM, 256,    0,  400, 120, 1,    1,    0, 0.05, 100},
    {NULL,                SONAR_IMAGING,   256,  512,  750, 130, 1,   20,    0, 0.05,  20},
    {NULL,                SONAR_SIDESCAN,    2, 1000,  450, 360, 0.5, 50,   30, 0.05,  50},
    {NULL,                SONAR_PROFILER,  400,    0,  675, 360, 2,    2,    0, 0.05,  50}};

static const Preset PRESETS[] = {
    {"surveyor-240",      SONAR_MULTIBEAM,  16,    0,  240,  80, 1,    4,    0, 0.5,   50},
    {"norbit-wbms",       SONAR_MULTIBEAM, 512,    0,  400, 140, 0.9,  1.9,  0, 0.2,  275},
    {"oculus-m750d",      SONAR_IMAGING,   512,  512,  750, 130, 1,   20,    0, 0.1,  120},
    {"oculus-m750d-hf",   SONAR_IMAGING,   512,  512, 1200,  80, 0.6, 12,    0, 0.1,   40},
    {"oculus-m1200d",     SONAR_IMAGING,   512,  512, 1200, 130, 0.6, 20,    0, 0.1,   40},
    {"gemini-720is",      SONAR_IMAGING,   512,  512,  720, 120, 1,   20,   10, 0.2,  120},
    {"blueview-p900-130", SONAR_IMAGING,   768,  512,  900, 130, 1,   20,    0, 0.4,  100},
    {"omniscan-450",      SONAR_SIDESCAN,    2, 1200,  450, 360, 0.5, 50,   30, 0.05, 150},
    {"starfish-990f",     SONAR_SIDESCAN,    2, 1000, 1000, 360, 0.3, 60,   30, 0.05,  35},
    {"imagenex-881a",     SONAR_PROFILER,  400,    0,  675, 360, 2.1,  2.1,  0, 0.15, 100}};
// clang-format on

static Preset read_preset(Yaml *yaml, const YamlNode *map, SonarKind kind) {
    const char *names[COUNT_OF(PRESETS) + 1] = {0};
    for (size_t i = 0; i < COUNT_OF(PRESETS); i++)
        names[i] = PRESETS[i].name;
    int chosen = field_choice(yaml, map, "preset", names, -1);
    if (chosen >= 0 && PRESETS[chosen].kind == kind)
        return PRESETS[chosen];
    if (chosen >= 0)
        yaml_complain(yaml, field_place(map, "preset"), "'%s' is not of type %s; write 'type: %s'",
                      names[chosen], SONAR_KIND_NAMES[kind],
                      SONAR_KIND_NAMES[PRESETS[chosen].kind]);
    return USUAL[kind];
}

#define SONAR_KEYS                                                                                 \
    DEVICE_KEYS, "preset", "frequency", "beam", "tilt", "min", "max", "gain", "tvg",               \
        "dynamic_range", "noise"

static void allow_keys(Yaml *yaml, const YamlNode *map, SonarKind kind) {
    if (kind == SONAR_IMAGING)
        fields_allow(yaml, map, "an imaging sonar",
                     WORDS(SONAR_KEYS, "fov", "beams", "bins", "rays"));
    else if (kind == SONAR_SIDESCAN)
        fields_allow(yaml, map, "a side-scan sonar", WORDS(SONAR_KEYS, "side", "bins", "rays"));
    else
        fields_allow(yaml, map, "a multibeam or a profiler", WORDS(SONAR_KEYS, "fov", "beams"));
}

static void read_layout(Yaml *yaml, const YamlNode *map, Preset preset, SonarSpec *sonar) {
    field_number(yaml, map, "fov", (Span){0.01, 360}, &preset.fov);
    field_whole(yaml, map, "beams", (Span){1, MOST_BEAMS}, &preset.beams);
    int most_bins = MOST_SONAR_SAMPLES / preset.beams;
    field_whole(yaml, map, "bins", (Span){1, lesser(MOST_BINS, most_bins)}, &preset.bins);
    SonarLayout *layout = &sonar->layout;
    layout->beams = (size_t)preset.beams;
    layout->bins = (size_t)preset.bins;
    sonar_layout_spread(layout, preset.fov * DEGREE);
    int side = field_choice(yaml, map, "side", WORDS("port", "starboard", "both"), 2);
    if (side < 2 && sonar->kind == SONAR_SIDESCAN) {
        layout->beams = 1;
        layout->bearings[0] = layout->bearings[side];
    }
}

// The beam, the limits and the noise of ranges are written as for a `range` sensor.
static void read_beam_and_noise(Yaml *yaml, const YamlNode *map, Preset preset, SonarSpec *sonar) {
    SensorSpec beam = {.width = preset.width * DEGREE,
                       .height = preset.height * DEGREE,
                       .min = preset.min,
                       .max = preset.max};
    read_sensor_beam(yaml, map, &beam);
    sonar->width = beam.width;
    sonar->height = beam.height;
    sonar->min = beam.min;
    sonar->layout.end = greater(beam.max, 1e-3);
    const YamlNode *noise = yaml_find(map, "noise");
    if (!sonar_gives_pictures(sonar->kind))
        read_sensor_noise(yaml, map, &sonar->noise);
    else if (fields_allow(yaml, noise, "a picture's noise", WORDS("speckle")))
        field_number(yaml, noise, "speckle", A_SHARE, &sonar->speckle);
}

static void read_sonar(const DeviceText *text, Device *device) {
    Yaml *yaml = text->yaml;
    const YamlNode *map = text->map;
    SonarSpec *sonar = device->settings;
    sonar->kind = (SonarKind)device->type;
    allow_keys(yaml, map, sonar->kind);
    Preset preset = read_preset(yaml, map, sonar->kind);
    read_layout(yaml, map, preset, sonar);
    read_beam_and_noise(yaml, map, preset, sonar);
    field_number(yaml, map, "frequency", (Span){1, 10000}, &preset.kilohertz);
    sonar->kilohertz = preset.kilohertz;
    field_number(yaml, map, "tilt", (Span){-80, 80}, &preset.tilt);
    sonar->tilt = preset.tilt * DEGREE;
    int rays = sonar->kind == SONAR_SIDESCAN ? 2048 : 64;
    field_whole(yaml, map, "rays", (Span){1, MOST_RAYS}, &rays);
    sonar->rays = (size_t)rays;
    sonar->tvg = sonar->kind == SONAR_SIDESCAN ? 35 : sonar->kind == SONAR_IMAGING ? 30 : 20;
    sonar->dynamic_range = 50;
    field_number(yaml, map, "gain", (Span){-200, 200}, &sonar->gain);
    field_number(yaml, map, "tvg", (Span){0, 80}, &sonar->tvg);
    field_number(yaml, map, "dynamic_range", (Span){1, 200}, &sonar->dynamic_range);
}

const DeviceKind SONAR_DEVICE = {
    .types = SONAR_KIND_NAMES, .settings_size = sizeof(SonarSpec), .read = read_sonar};
