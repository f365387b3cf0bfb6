#include "scene/read_sea.h"

#include "ocean/seawater.h"
#include "scene/fields.h"
#include "scene/read_optics.h"

static void read_origin(Yaml *yaml, const YamlNode *map, SeaSpec *sea) {
    double latitude = 0, longitude = 0;
    if (!fields_allow(yaml, map, "the origin", WORDS("lat", "lon")) ||
        !fields_require(yaml, map, "lat", "55.5") || !fields_require(yaml, map, "lon", "12.6"))
        return;
    field_number(yaml, map, "lat", (Span){-90, 90}, &latitude);
    field_number(yaml, map, "lon", (Span){-180, 360}, &longitude);
    sea->has_origin = true;
    sea->origin = (GeoPoint){latitude * DEGREE, angle_wrap(longitude * DEGREE)};
}

static void read_water(Yaml *yaml, const YamlNode *map, Frame frame, SeaSpec *sea) {
    if (!fields_allow(
            yaml, map, "water",
            WORDS("temperature", "salinity", "sound_speed", "density", "current", OPTICS_KEYS)))
        return;
    if (yaml_find(map, "temperature") || yaml_find(map, "salinity")) {
        sea->temperature = 20;
        sea->salinity = sea->sound_speed = sea->density = 0;
        sea->has_density = true;
    }
    field_number(yaml, map, "temperature", (Span){-3, 45}, &sea->temperature);
    field_number(yaml, map, "salinity", (Span){0, 45}, &sea->salinity);
    field_number(yaml, map, "sound_speed", (Span){1000, 2000}, &sea->sound_speed);
    sea->has_density |= field_number(yaml, map, "density", (Span){900, 1300}, &sea->density);
    if (field_vector(yaml, map, "current", (Span){-20, 20}, &sea->current))
        sea->current = frame_convert(frame, sea->current);
}

static void read_seabed(Yaml *yaml, const YamlNode *map, Scene *scene) {
    scene->seabed = INFINITY;
    if (fields_allow(yaml, map, "the seabed", WORDS("depth")) &&
        fields_require(yaml, map, "depth", "30"))
        field_number(yaml, map, "depth", A_SIZE, &scene->seabed);
}

void read_sea(Yaml *yaml, Scene *scene) {
    SeaSpec *sea = &scene->sea;
    *sea = sea_spec_default();
    read_origin(yaml, yaml_find(yaml->root, "origin"), sea);
    read_water(yaml, yaml_find(yaml->root, "water"), scene->frame, sea);
    scene->optics = read_optics(yaml, yaml_find(yaml->root, "water"));
    read_seabed(yaml, yaml_find(yaml->root, "seabed"), scene);
    scene->sound_speed = sea->sound_speed > 0
                             ? sea->sound_speed
                             : seawater_sound_speed(sea->temperature, sea->salinity, 0);
}
