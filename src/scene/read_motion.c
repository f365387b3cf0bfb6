#include "ocean/currents.h"
#include "ocean/waves.h"
#include "scene/read_sea.h"
#include "scene/site.h"

#define A_SPEED ((Span){0, 20})
#define A_MEMORY ((Span){0.01, 1e7})

static const double LUNAR_PERIOD = 44714.164; // the M2 tide's, in seconds

static Vec3 along(double bearing, double length) {
    return (Vec3){length * cos(bearing), length * sin(bearing), 0};
}

static void read_wind(Yaml *yaml, const YamlNode *map, SeaSpec *sea) {
    double speed = 0, bearing = 0, gusts = 0, memory = 10;
    if (!fields_allow(yaml, map, "the wind", WORDS("speed", "from", "towards", "gusts", "time")) ||
        !fields_require(yaml, map, "speed", "10"))
        return;
    field_number(yaml, map, "speed", (Span){0, 70}, &speed);
    field_bearing(yaml, map, &bearing);
    field_number(yaml, map, "time", A_MEMORY, &memory);
    sea->wind = along(bearing, speed);
    if (field_number(yaml, map, "gusts", A_SPEED, &gusts))
        sea->gusts = (Wander){{gusts, gusts, 0}, memory};
}

static void read_layered(Yaml *yaml, const YamlNode *map, Frame frame, SeaSpec *sea) {
    if (sea->layers[0].count > 0)
        yaml_complain(yaml, map->place, "this is a second layered current; put all layers in one");
    if (!fields_allow(yaml, map, "a layered current", WORDS("type", "layers")) ||
        !fields_require(yaml, map, "layers", "[[0, 0.5, 0], [30, 0.1, 0]]") ||
        !field_layers(yaml, map, "layers", (Span){-20, 20}, 2, sea->layers))
        return;
    for (size_t i = 0; i < sea->layers[0].count; i++) {
        Vec3 velocity =
            frame_convert(frame, (Vec3){sea->layers[0].values[i], sea->layers[1].values[i], 0});
        sea->layers[0].values[i] = velocity.x;
        sea->layers[1].values[i] = velocity.y;
    }
}

static void read_tidal(Yaml *yaml, const YamlNode *map, CurrentSpec *current) {
    double speed = 0, minor = 0, bearing = 0;
    fields_allow(yaml, map, "a tidal current",
                 WORDS("type", "speed", "towards", "minor", "period", "phase"));
    fields_require(yaml, map, "speed", "0.8");
    field_number(yaml, map, "speed", A_SPEED, &speed);
    field_number(yaml, map, "minor", (Span){-20, 20}, &minor);
    field_bearing(yaml, map, &bearing);
    current->period = LUNAR_PERIOD;
    field_number(yaml, map, "period", (Span){0.1, 1e9}, &current->period);
    field_number(yaml, map, "phase", (Span){-360, 360}, &current->phase);
    current->phase *= DEGREE;
    current->major = along(bearing, speed);
    current->minor = along(bearing + PI / 2, minor);
}

static void read_gauss_markov(Yaml *yaml, const YamlNode *map, Frame frame, Wander *wander) {
    if (!fields_allow(yaml, map, "a Gauss-Markov current", WORDS("type", "sigma", "time")) ||
        !fields_require(yaml, map, "sigma", "0.1") || !fields_require(yaml, map, "time", "60"))
        return;
    if (yaml_find(map, "sigma")->kind == YAML_LIST)
        field_in_world(yaml, map, "sigma", A_SPEED, frame, &wander->sigma);
    else if (field_number(yaml, map, "sigma", A_SPEED, &wander->sigma.x))
        wander->sigma.y = wander->sigma.x;
    wander->sigma = vec_abs(wander->sigma);
    field_number(yaml, map, "time", A_MEMORY, &wander->memory);
}

static void read_ekman(Yaml *yaml, const YamlNode *map, const SeaSpec *sea, CurrentSpec *current) {
    double stress = 0, bearing = atan2(sea->wind.y, sea->wind.x);
    fields_allow(yaml, map, "an Ekman current", WORDS("type", "viscosity", "stress", "towards"));
    if (!sea->has_origin)
        yaml_complain(yaml, map->place,
                      "an Ekman current needs a latitude; add 'origin: {lat: 45, lon: 0}'");
    else if (fabs(sea->origin.latitude) < 2 * DEGREE)
        yaml_complain(
            yaml, map->place,
            "there is no Ekman spiral within 2 degrees of the equator; use a layered current");
    if (!field_number(yaml, map, "stress", (Span){0, 20}, &stress) &&
        !yaml_find(yaml->root, "wind"))
        yaml_complain(
            yaml, map->place,
            "an Ekman current needs wind; add 'wind: {speed: 10}', or its 'stress' in pascals");
    field_bearing(yaml, map, &bearing);
    current->stress =
        along(bearing, yaml_find(map, "stress") ? stress : vec_length(wind_stress(sea->wind)));
    current->viscosity = 0.01;
    field_number(yaml, map, "viscosity", (Span){1e-5, 10}, &current->viscosity);
}

static void read_current(Yaml *yaml, const YamlNode *map, Frame frame, SeaSpec *sea) {
    if (map->kind != YAML_MAP)
        yaml_complain(yaml, map->place,
                      "a current must be a mapping; write it as {type: tidal, speed: 0.8}");
    if (!fields_require(yaml, map, "type", "tidal"))
        return;
    CurrentSpec *current = &sea->currents[sea->current_count++];
    current->type = (CurrentType)field_choice(
        yaml, map, "type", WORDS("layered", "tidal", "gauss_markov", "ekman"), 0);
    if (current->type == CURRENT_LAYERED)
        read_layered(yaml, map, frame, sea);
    else if (current->type == CURRENT_TIDAL)
        read_tidal(yaml, map, current);
    else if (current->type == CURRENT_GAUSS_MARKOV)
        read_gauss_markov(yaml, map, frame, &current->wander);
    else
        read_ekman(yaml, map, sea, current);
}

static void read_waves(Yaml *yaml, const YamlNode *map, Scene *scene) {
    if (!fields_allow(
            yaml, map, "waves",
            WORDS("spectrum", "height", "period", "gamma", "from", "towards", "spread", "depth")))
        return;
    WaveSpec *waves = &scene->sea.waves;
    Vec3 wind = scene->sea.wind;
    double height = 0, period = 0, spread = 20;
    bool has_height = field_number(yaml, map, "height", (Span){0, 30}, &height);
    bool is_developed =
        field_choice(yaml, map, "spectrum", WORDS("jonswap", "pierson_moskowitz"), !has_height);
    if (!has_height && vec_length(wind) == 0)
        yaml_complain(yaml, map->place,
                      "waves need a 'height' or a wind; add one, as in 'height: 1.5'");
    wave_spec_from_wind(waves, 10);
    wave_spec_from_wind(waves, has_height ? 10 * sqrt(greater(height, 1e-6) / waves->height)
                                          : vec_length(wind) * WIND_AT_19_5_M);
    waves->height = has_height ? height : waves->height;
    waves->gamma = is_developed ? 1 : 3.3;
    field_number(yaml, map, "gamma", (Span){1, 7}, &waves->gamma);
    if (field_number(yaml, map, "period", (Span){0.2, 30}, &period))
        waves->frequency = 2 * PI / period;
    waves->bearing = atan2(wind.y, wind.x);
    field_bearing(yaml, map, &waves->bearing);
    field_number(yaml, map, "spread", (Span){0, 90}, &spread);
    waves->spread = spread * DEGREE;
    const Cover *bed = &scene->site->bed;
    waves->depth =
        bed->kind == COVER_GENERATED && bed->form.depth > 0 ? bed->form.depth : scene->seabed;
    field_number(yaml, map, "depth", A_SIZE, &waves->depth);
    if (waves->height > 0.6 * waves->depth)
        yaml_complain(yaml, field_place(map, "height"),
                      "waves of %.2g m would break in %g m of water; keep them under %.2g m",
                      waves->height, waves->depth, 0.6 * waves->depth);
}

void read_motion(Yaml *yaml, Scene *scene) {
    read_wind(yaml, yaml_find(yaml->root, "wind"), &scene->sea);
    const YamlNode *list = field_list(yaml, yaml->root, "currents", MOST_CURRENTS);
    for (size_t i = 0; i < list->count; i++)
        read_current(yaml, list->children[i], scene->frame, &scene->sea);
    read_waves(yaml, yaml_find(yaml->root, "waves"), scene);
}
