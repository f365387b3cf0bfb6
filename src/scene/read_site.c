#include "scene/read_sea.h"
#include "scene/site.h"

#include <string.h>

#define GRID_KEYS "file", "variable", "crs", "units", "positive"
#define FORM_KEYS "size", "position", "cell", "slope", "roughness", "wavelength", "bumps"

static const double USUAL_SIZE = 500, USUAL_CELLS = 256, WIDE_ICE = 200e3;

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

static void read_siting(Yaml *yaml, const YamlNode *map, Frame frame, Siting *siting) {
    if (!fields_allow(yaml, map, "the site", WORDS("crop", "scale", "shift", "yaw")))
        return;
    field_level(yaml, map, "crop", A_SIZE, frame, &siting->crop);
    const YamlNode *scale = yaml_find(map, "scale");
    const Span a_scale = {1e-6, 100};
    double factors[2] = {1, 1}, yaw = 0;
    if (scale && scale->kind == YAML_LIST)
        field_numbers(yaml, map, "scale", a_scale, 2, 2, factors);
    else if (field_number(yaml, map, "scale", a_scale, factors))
        factors[1] = factors[0];
    siting->scale = (Vec3){factors[0], factors[0], factors[1]};
    field_in_world(yaml, map, "shift", (Span){-1e5, 1e5}, frame, &siting->place.position);
    field_number(yaml, map, "yaw", AN_ANGLE, &yaw);
    siting->place.attitude = quat_from_rpy(frame_convert(frame, (Vec3){0, 0, yaw * DEGREE}));
}

static void copy_text(Yaml *yaml, const YamlNode *node, const char *key, char *text, size_t size) {
    if (!node)
        return;
    if (!node->text[0] || strlen(node->text) >= size)
        yaml_complain(yaml, node->place, "'%s' needs some text, of under %zu bytes", key, size);
    else
        memcpy(text, node->text, strlen(node->text) + 1);
}

static void read_file_name(Yaml *yaml, const YamlNode *node, GridSource *source) {
    copy_text(yaml, node, "file", source->file, sizeof source->file);
    with_forward_slashes(source->file);
}

static void read_grid_cover(Yaml *yaml, const YamlNode *map, const char *what, Cover *cover) {
    GridSource *source = &cover->source;
    fields_allow(yaml, map, what, WORDS(GRID_KEYS));
    cover->kind = COVER_GRID;
    cover->place = field_place(map, "file");
    read_file_name(yaml, yaml_find(map, "file"), source);
    copy_text(yaml, yaml_find(map, "variable"), "variable", source->variable,
              sizeof source->variable);
    copy_text(yaml, yaml_find(map, "crs"), "crs", source->crs, sizeof source->crs);
    copy_text(yaml, yaml_find(map, "units"), "units", source->units, sizeof source->units);
    source->sense = (Sense)field_choice(yaml, map, "positive", WORDS("up", "down"), SENSE_UNKNOWN);
}

static void read_bump(Yaml *yaml, const YamlNode *map, Frame frame, Bump *bump) {
    if (!fields_allow(yaml, map, "a bump", WORDS("position", "to", "radius", "height")) ||
        !fields_require(yaml, map, "radius", "10") || !fields_require(yaml, map, "height", "2"))
        return;
    field_level(yaml, map, "position", A_POSITION, frame, &bump->from);
    bump->to = bump->from;
    field_level(yaml, map, "to", A_POSITION, frame, &bump->to);
    field_number(yaml, map, "radius", A_SIZE, &bump->radius);
    field_number(yaml, map, "height", (Span){-5000, 5000}, &bump->height);
}

static void read_sand_waves(Yaml *yaml, const YamlNode *map, Landform *form) {
    if (!fields_allow(yaml, map, "sand waves", WORDS("height", "length", "towards")) ||
        !fields_require(yaml, map, "height", "1") || !fields_require(yaml, map, "length", "30"))
        return;
    field_number(yaml, map, "height", (Span){0, 100}, &form->wave_height);
    field_number(yaml, map, "length", A_SIZE, &form->wave_length);
    field_bearing(yaml, map, &form->wave_bearing);
}

// Cells that are too coarse would quietly lose a feature.
static void check_cell(Yaml *yaml, const YamlNode *map, const Landform *form) {
    double finest = form->wave_height > 0 ? form->wave_length / 4 : INFINITY;
    for (size_t i = 0; i < form->bump_count; i++)
        finest = lesser(finest, form->bumps[i].radius);
    double nodes = (form->size.x / form->cell + 1) * (form->size.y / form->cell + 1);
    if (nodes > MOST_GRID_VALUES)
        yaml_complain(
            yaml, field_place(map, "cell"),
            "this makes %.3g cells, and the limit is %.3g; use a larger 'cell' or a smaller 'size'",
            nodes, MOST_GRID_VALUES);
    if (form->cell > finest)
        yaml_complain(yaml, field_place(map, "cell"),
                      "cells of %.3g m would lose a bump or the sand waves; use 'cell: %.3g' or a "
                      "smaller 'size'",
                      form->cell, finest / 2);
}

static void read_form(Yaml *yaml, const YamlNode *map, Frame frame, Cover *cover) {
    Landform *form = &cover->form;
    cover->kind = COVER_GENERATED;
    cover->place = map->place;
    double side = map->count == 2 ? WIDE_ICE : USUAL_SIZE; // ice with only a draft
    form->size = (Vec3){side, side, 0};
    field_level(yaml, map, "size", (Span){1e-3, WORLD_REACH / 2}, frame, &form->size);
    field_level(yaml, map, "position", A_POSITION, frame, &form->centre);
    field_level(yaml, map, "slope", (Span){-10, 10}, frame, &form->slope);
    side = greater(form->size.x, form->size.y);
    form->cell = side / USUAL_CELLS;
    form->wavelength = side / 8;
    field_number(yaml, map, "cell", A_SIZE, &form->cell);
    field_number(yaml, map, "roughness", (Span){0, 2000}, &form->roughness);
    field_number(yaml, map, "wavelength", A_SIZE, &form->wavelength);
    read_sand_waves(yaml, yaml_find(map, "sand_waves"), form);
    const YamlNode *list = field_list(yaml, map, "bumps", MOST_BUMPS);
    for (; form->bump_count < list->count; form->bump_count++)
        read_bump(yaml, list->children[form->bump_count], frame, &form->bumps[form->bump_count]);
    check_cell(yaml, map, form);
}

static void read_seabed(Yaml *yaml, const YamlNode *map, Scene *scene) {
    Cover *bed = &scene->site->bed;
    scene->seabed = INFINITY;
    if (yaml_find(map, "file")) {
        read_grid_cover(yaml, map, "a seabed with a 'file'", bed);
    } else if (fields_allow(yaml, map, "the seabed",
                            WORDS("depth", "file", FORM_KEYS, "sand_waves")) &&
               fields_require(yaml, map, "depth", "30")) {
        bool is_flat = map->count == 2;
        field_number(yaml, map, "depth", is_flat ? A_SIZE : (Span){-1000, 12000},
                     is_flat ? &scene->seabed : &bed->form.depth);
        if (!is_flat)
            read_form(yaml, map, scene->frame, bed);
    }
}

static void read_ice(Yaml *yaml, const YamlNode *map, Frame frame, Cover *ice) {
    if (yaml_find(map, "file")) {
        read_grid_cover(yaml, map, "ice with a 'file'", ice);
    } else if (fields_allow(yaml, map, "the ice", WORDS("draft", "file", FORM_KEYS)) &&
               fields_require(yaml, map, "draft", "1.5")) {
        ice->form.is_ice = true;
        field_number(yaml, map, "draft", (Span){0, 3000}, &ice->form.depth);
        read_form(yaml, map, frame, ice);
    }
}

static void read_field_file(Yaml *yaml, const YamlNode *node, FieldFile *field) {
    field->place = node->place;
    if (node->kind == YAML_SCALAR) {
        read_file_name(yaml, node, &field->source);
        return;
    }
    if (!fields_allow(
            yaml, node, "a file of fields",
            WORDS("file", "crs", "temperature", "salinity", "northward", "eastward", "upward")) ||
        !fields_require(yaml, node, "file", "model.nc"))
        return;
    read_file_name(yaml, yaml_find(node, "file"), &field->source);
    copy_text(yaml, yaml_find(node, "crs"), "crs", field->source.crs, sizeof field->source.crs);
    for (size_t kind = 0; kind < FIELD_KINDS; kind++)
        copy_text(yaml, yaml_find(node, QUANTITY_NAMES[kind]), QUANTITY_NAMES[kind],
                  field->variables[kind], GRID_WORD_SIZE);
}

static void read_fields(Yaml *yaml, const YamlNode *water, SiteSpec *site) {
    const YamlNode *node = yaml_find(water, "fields");
    if (node && node->kind != YAML_LIST) {
        read_field_file(yaml, node, &site->fields[site->field_count++]);
    } else {
        const YamlNode *list = field_list(yaml, water, "fields", MOST_FIELD_FILES);
        for (; site->field_count < list->count; site->field_count++)
            read_field_file(yaml, list->children[site->field_count],
                            &site->fields[site->field_count]);
    }
    site->start = NAN;
    const char *start = field_text(yaml, water, "start");
    if (!start || !fields_require(yaml, water, "fields", "model.nc"))
        return;
    site->start_place = field_place(water, "start");
    if (!date_parse(start, &site->start))
        yaml_complain(yaml, site->start_place,
                      "'start' is not a date; write it as 2023-10-31T09:00, in UTC");
}

void read_site(Yaml *yaml, Scene *scene) {
    const YamlNode *root = yaml->root;
    read_origin(yaml, yaml_find(root, "origin"), &scene->sea);
    read_siting(yaml, yaml_find(root, "site"), scene->frame, &scene->sea.siting);
    read_seabed(yaml, yaml_find(root, "seabed"), scene);
    read_ice(yaml, yaml_find(root, "ice"), scene->frame, &scene->site->ice);
    read_fields(yaml, yaml_find(root, "water"), scene->site);
}
