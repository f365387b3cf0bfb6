#include "scene/read_sea.h"

#include "base/memory.h"
#include "base/text.h"
#include "ocean/magnetism.h"
#include "ocean/seawater.h"
#include "scene/read_optics.h"
#include "scene/site.h"

#define A_TEMPERATURE ((Span){-3, 45})
#define A_SALINITY ((Span){0, 45})

bool field_in_world(Yaml *yaml, const YamlNode *map, const char *key, Span span, Frame frame,
                    Vec3 *vector) {
    if (!field_vector(yaml, map, key, span, vector))
        return false;
    *vector = frame_convert(frame, *vector);
    return true;
}

bool field_level(Yaml *yaml, const YamlNode *map, const char *key, Span span, Frame frame,
                 Vec3 *vector) {
    double numbers[2] = {0};
    if (!field_numbers(yaml, map, key, span, 2, 2, numbers))
        return false;
    *vector = frame_convert(frame, (Vec3){numbers[0], numbers[1], 0});
    return true;
}

bool field_bearing(Yaml *yaml, const YamlNode *map, double *bearing) {
    bool is_from = yaml_find(map, "from");
    if (is_from && yaml_find(map, "towards"))
        yaml_complain(yaml, field_place(map, "from"),
                      "'from' and 'towards' say the same; keep one");
    if (!field_number(yaml, map, is_from ? "from" : "towards", (Span){-360, 360}, bearing))
        return false;
    *bearing = *bearing * DEGREE + (is_from ? PI : 0);
    return true;
}

bool field_layers(Yaml *yaml, const YamlNode *map, const char *key, Span span, size_t width,
                  DepthProfile *profiles) {
    const YamlNode *list = field_list(yaml, map, key, MOST_LAYERS);
    if (list->count == 0 && yaml_find(map, key))
        yaml_complain(yaml, field_place(map, key), "'%s' is empty; give it a layer", key);
    for (size_t i = 0; i < list->count && !yaml->failed; i++) {
        const YamlNode *layer = list->children[i];
        if (layer->kind != YAML_LIST || layer->count != width + 1)
            yaml_complain(yaml, layer->place, "each layer of '%s' is written as [depth, %s]", key,
                          width == 1 ? "value" : "x, y");
        for (size_t j = 0; j <= width && !yaml->failed; j++) {
            Span own = j == 0 ? (Span){0, 12000} : span;
            double *number = j == 0 ? &profiles->depths[i] : &profiles[j - 1].values[i];
            const YamlNode *node = layer->children[j];
            if (!text_to_number(node->text, number) || !(*number >= own.low && *number <= own.high))
                yaml_complain(yaml, node->place, "a %s in '%s' must be from %g to %g, not '%s'",
                              j == 0 ? "depth" : "value", key, own.low, own.high, node->text);
        }
        if (i > 0 && profiles->depths[i] <= profiles->depths[i - 1])
            yaml_complain(yaml, layer->place,
                          "this layer is no deeper than the last; list them from the top down");
        for (size_t j = 0; j < width; j++) {
            profiles[j].depths[i] = profiles->depths[i];
            profiles[j].count = i + 1;
        }
    }
    return list->count > 0 && !yaml->failed;
}

// A hyperbolic tangent, as steep in its middle as a straight change over `thickness` would be.
static void read_cline(Yaml *yaml, const YamlNode *map, Span span, DepthProfile *profile) {
    double surface = 0, deep = 0, depth = 0, thickness = 0;
    if (!fields_allow(yaml, map, "a layered quantity",
                      WORDS("surface", "deep", "depth", "thickness")) ||
        !fields_require(yaml, map, "surface", "18") || !fields_require(yaml, map, "deep", "8") ||
        !fields_require(yaml, map, "depth", "20"))
        return;
    field_number(yaml, map, "surface", span, &surface);
    field_number(yaml, map, "deep", span, &deep);
    field_number(yaml, map, "depth", (Span){1e-3, 12000}, &depth);
    thickness = depth / 4;
    field_number(yaml, map, "thickness", (Span){1e-3, 12000}, &thickness);
    profile->count = 97;
    for (size_t i = 0; i < profile->count && !yaml->failed; i++) {
        double across = ((double)i - 48) / 12;
        profile->depths[i] = depth + across * thickness / 2;
        profile->values[i] = surface + (deep - surface) * (1 + tanh(across) / tanh(4)) / 2;
    }
}

static void read_quantity(Yaml *yaml, const YamlNode *map, const char *key, Span span,
                          double *surface, DepthProfile *profile) {
    const YamlNode *node = yaml_find(map, key);
    if (node && node->kind == YAML_MAP)
        read_cline(yaml, node, span, profile);
    else if (node && node->kind == YAML_LIST)
        field_layers(yaml, map, key, span, 1, profile);
    else
        field_number(yaml, map, key, span, surface);
    if (profile->count > 0 && !yaml->failed)
        *surface = depth_profile_at(profile, 0);
}

static void read_plume(Yaml *yaml, const YamlNode *map, Frame frame, Plume *plume) {
    if (!fields_allow(yaml, map, "a plume",
                      WORDS("position", "radius", "height", "temperature", "salinity", "length",
                            "towards", "rise")) ||
        !fields_require(yaml, map, "radius", "2") ||
        (!yaml_find(map, "salinity") && !fields_require(yaml, map, "temperature", "3")))
        return;
    field_in_world(yaml, map, "position", A_POSITION, frame, &plume->source);
    field_number(yaml, map, "radius", A_SIZE, &plume->radius);
    plume->height = plume->radius;
    field_number(yaml, map, "height", A_SIZE, &plume->height);
    field_number(yaml, map, "temperature", (Span){-45, 60}, &plume->temperature);
    field_number(yaml, map, "salinity", (Span){-45, 45}, &plume->salinity);
    if (yaml_find(map, "towards") || yaml_find(map, "rise"))
        fields_require(yaml, map, "length", "20");
    field_number(yaml, map, "length", A_SIZE, &plume->length);
    field_number(yaml, map, "rise", (Span){-10, 10}, &plume->rise);
    double bearing = 0;
    if (field_bearing(yaml, map, &bearing))
        plume->heading = (Vec3){cos(bearing), sin(bearing), 0};
}

static void read_water(Yaml *yaml, const YamlNode *map, Frame frame, SeaSpec *sea) {
    if (!fields_allow(yaml, map, "water",
                      WORDS("temperature", "salinity", "sound_speed", "density", "current",
                            "plumes", "fields", "start", OPTICS_KEYS)))
        return;
    if (yaml_find(map, "temperature") || yaml_find(map, "salinity")) {
        sea->temperature = 20;
        sea->salinity = 0;
        sea->has_density = true;
    }
    if (sea->has_density || yaml_find(map, "plumes"))
        sea->sound_speed = sea->density = 0;
    read_quantity(yaml, map, "temperature", A_TEMPERATURE, &sea->temperature, &sea->temperatures);
    read_quantity(yaml, map, "salinity", A_SALINITY, &sea->salinity, &sea->salinities);
    field_number(yaml, map, "sound_speed", (Span){1000, 2000}, &sea->sound_speed);
    sea->has_density |= field_number(yaml, map, "density", (Span){900, 1300}, &sea->density);
    field_in_world(yaml, map, "current", (Span){-20, 20}, frame, &sea->current);
    const YamlNode *list = field_list(yaml, map, "plumes", MOST_PLUMES);
    for (; sea->plume_count < list->count; sea->plume_count++)
        read_plume(yaml, list->children[sea->plume_count], frame, &sea->plumes[sea->plume_count]);
    sea->has_density |= sea->plume_count > 0;
    sea->is_undescribed = !sea->has_density && !yaml_find(map, "sound_speed");
}

static void read_dipole(Yaml *yaml, const YamlNode *map, Frame frame, Vec3 earth, Dipole *dipole) {
    if (!fields_allow(yaml, map, "a magnetic source", WORDS("position", "to", "moment")) ||
        !fields_require(yaml, map, "moment", "100"))
        return;
    field_in_world(yaml, map, "position", A_POSITION, frame, &dipole->from);
    dipole->to = dipole->from;
    field_in_world(yaml, map, "to", A_POSITION, frame, &dipole->to);
    double size = 0;
    if (yaml_find(map, "moment")->kind == YAML_LIST)
        field_in_world(yaml, map, "moment", (Span){-1e12, 1e12}, frame, &dipole->moment);
    else if (field_number(yaml, map, "moment", (Span){-1e12, 1e12}, &size))
        dipole->moment = vec_scale(vec_unit(earth), size); // as the Earth induces it in steel
}

static void read_magnetism(Yaml *yaml, const YamlNode *map, Frame frame, SeaSpec *sea) {
    if (sea->has_origin)
        sea->earth_field = quat_rotate(sea->siting.place.attitude, earth_field_at(sea->origin));
    if (!fields_allow(yaml, map, "magnetism", WORDS("earth", "sources")))
        return;
    if (field_in_world(yaml, map, "earth", (Span){-1e5, 1e5}, frame, &sea->earth_field))
        sea->earth_field = vec_scale(sea->earth_field, 1e-9);
    const YamlNode *list = field_list(yaml, map, "sources", MOST_DIPOLES);
    for (; sea->dipole_count < list->count; sea->dipole_count++)
        read_dipole(yaml, list->children[sea->dipole_count], frame, sea->earth_field,
                    &sea->dipoles[sea->dipole_count]);
}

void read_sea(Yaml *yaml, Scene *scene) {
    SeaSpec *sea = &scene->sea;
    *sea = sea_spec_default();
    scene->site = memory_new(1, sizeof(SiteSpec));
    read_water(yaml, yaml_find(yaml->root, "water"), scene->frame, sea);
    scene->optics = read_optics(yaml, yaml_find(yaml->root, "water"));
    read_site(yaml, scene);
    read_motion(yaml, scene);
    read_magnetism(yaml, yaml_find(yaml->root, "magnetism"), scene->frame, sea);
    scene->sound_speed = sea->sound_speed > 0
                             ? sea->sound_speed
                             : seawater_sound_speed(sea->temperature, sea->salinity, 0);
}
