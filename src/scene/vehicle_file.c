#include "scene/vehicle_file.h"

#include "base/file.h"
#include "base/memory.h"
#include "base/text.h"
#include "base/text_file.h"
#include "geometry/mesh_import.h"
#include "scene/read_actuators.h"
#include "vehicle/forces.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

static void read_hull_mesh(Yaml *yaml, const YamlNode *map, Manifest *files, Hull *hull) {
    fields_allow(yaml, map, "a mesh", WORDS("shape", "file", "scale"));
    fields_require(yaml, map, "file", "hull.stl");
    hull->scale = 1;
    field_number(yaml, map, "scale", (Span){1e-9, 1e6}, &hull->scale);
    char *relative = field_path(yaml, map, "file");
    if (!relative)
        return;
    char *name = path_beside(yaml->path, relative);
    Mesh mesh = {0};
    Error error = {.text = "a mesh cannot be read here, or its name is too long"};
    if (files && strlen(name) < sizeof hull->file &&
        mesh_import(files, name, hull->scale, &mesh, &error))
        hull_wrap(hull, (const float(*)[3])mesh.vertices, mesh.vertex_count);
    else
        yaml_complain(yaml, field_place(map, "file"), "%s", error.text);
    snprintf(hull->file, sizeof hull->file, "%s", name);
    mesh_free(&mesh);
    free(name);
    free(relative);
}

static void read_hull(Yaml *yaml, const YamlNode *map, Manifest *files, Hull *hull) {
    const Span extent = {0, 1000};
    HullShape shape = (HullShape)field_choice(yaml, map, "shape", HULL_SHAPE_NAMES, HULL_SPHERE);
    Vec3 centre = {0}, size = {0};
    double radius = 0;
    if (shape == HULL_MESH) {
        read_hull_mesh(yaml, map, files, hull);
        return;
    }
    if (shape == HULL_BOX) {
        fields_allow(yaml, map, "a box", WORDS("shape", "position", "size"));
        fields_require(yaml, map, "size", "[0.5, 0.4, 0.3]");
        field_vector(yaml, map, "size", extent, &size);
    } else {
        fields_allow(yaml, map, shape == HULL_SPHERE ? "a sphere" : "a capsule",
                     shape == HULL_SPHERE ? WORDS("shape", "position", "radius")
                                          : WORDS("shape", "position", "radius", "length"));
        fields_require(yaml, map, "radius", "0.2");
        field_number(yaml, map, "radius", extent, &radius);
        size = (Vec3){2 * radius, 2 * radius, 2 * radius};
        if (shape == HULL_CAPSULE && fields_require(yaml, map, "length", "1.5"))
            field_number(yaml, map, "length", (Span){2 * radius, 2000}, &size.x);
    }
    field_vector(yaml, map, "position", ON_BOARD, &centre);
    hull_make(hull, shape, centre, size);
}

// Written as its diagonal, or as a list of rows.
static void read_matrix(Yaml *yaml, const char *key, size_t size, double *matrix) {
    const YamlNode *list = yaml_find(yaml->root, key);
    if (list && list->kind == YAML_LIST && list->count == size &&
        list->children[0]->kind == YAML_LIST) {
        for (size_t i = 0; i < size; i++)
            fields_numbers(yaml, list->children[i], key, A_FIGURE, size, size, &matrix[i * size]);
        return;
    }
    double diagonal[AXES] = {0};
    field_numbers(yaml, yaml->root, key, A_FIGURE, size, size, diagonal);
    for (size_t i = 0; i < size; i++)
        matrix[i * size + i] = diagonal[i];
}

static void read_waterplane(Yaml *yaml, const YamlNode *map, VehicleModel *model) {
    Waterplane *plane = &model->waterplane;
    model->boat = true;
    fields_allow(
        yaml, map, "a waterplane",
        WORDS("heave", "roll", "pitch", "heave_pitch", "load", "load_position", "keel_speed"));
    fields_require(yaml, map, "roll", "1000");
    fields_require(yaml, map, "pitch", "3000");
    field_number(yaml, map, "heave", AN_AMOUNT, &plane->heave);
    field_number(yaml, map, "roll", ABOVE_ZERO, &plane->roll);
    field_number(yaml, map, "pitch", ABOVE_ZERO, &plane->pitch);
    double coupling = sqrt(plane->heave * plane->pitch);
    field_number(yaml, map, "heave_pitch", (Span){-coupling, coupling}, &plane->heave_pitch);
    field_number(yaml, map, "load", (Span){0, 0.9 * model->mass}, &plane->load);
    field_vector(yaml, map, "load_position", ON_BOARD, &plane->load_position);
    field_number(yaml, map, "keel_speed", (Span){0, 100}, &plane->keel_speed);
}

static void read_buoyancy(Yaml *yaml, const YamlNode *map, VehicleModel *model) {
    model->net_buoyancy = -model->mass * GRAVITY; // none, until it is given
    if (!fields_allow(yaml, map, "buoyancy",
                      WORDS("volume", "net", "centre", "center", "waterplane")))
        return;
    if (!!yaml_find(map, "volume") + !!yaml_find(map, "net") + !!yaml_find(map, "waterplane") > 1)
        yaml_complain(yaml, map->place, "keep one of 'volume', 'net' and 'waterplane'");
    field_number(yaml, map, "volume", (Span){-1e6, 1e6}, &model->volume);
    field_number(yaml, map, "net", A_FIGURE, &model->net_buoyancy);
    field_vector(yaml, map, fields_spelling(yaml, map, "centre", "center"), ON_BOARD,
                 &model->buoyancy_centre);
    if (yaml_find(map, "waterplane"))
        read_waterplane(yaml, yaml_find(map, "waterplane"), model);
}

static void read_cross_flow(Yaml *yaml, const YamlNode *map, double density, VehicleModel *model) {
    if (!fields_allow(yaml, map, "cross-flow", WORDS("length", "draft", "coefficient")))
        return;
    double draft = model->hull.size.z, coefficient = 1;
    model->strip_length = model->hull.size.x;
    field_number(yaml, map, "length", A_SIZE, &model->strip_length);
    field_number(yaml, map, "draft", A_SIZE, &draft);
    field_number(yaml, map, "coefficient", (Span){0, 100}, &coefficient);
    model->strip_drag = density / 2 * draft * coefficient * model->strip_length / STRIPS;
}

static void read_drag(Yaml *yaml, const YamlNode *map, double density, VehicleModel *model) {
    if (!fields_allow(yaml, map, "drag",
                      WORDS("linear", "quadratic", "fade", "cross_flow", "wind")))
        return;
    field_numbers(yaml, map, "linear", AN_AMOUNT, AXES, AXES, model->linear);
    field_numbers(yaml, map, "quadratic", AN_AMOUNT, AXES, AXES, model->quadratic);
    field_vector(yaml, map, "wind", AN_AMOUNT, &model->windage);
    read_cross_flow(yaml, yaml_find(map, "cross_flow"), density, model);
    const YamlNode *fade = yaml_find(map, "fade");
    if (!fields_allow(yaml, fade, "a fade", WORDS("rate", "axes")))
        return;
    fields_require(yaml, fade, "rate", "3");
    fields_require(yaml, fade, "axes", "[surge, sway]");
    field_number(yaml, fade, "rate", AN_AMOUNT, &model->fade);
    const YamlNode *axes = field_list(yaml, fade, "axes", AXES);
    for (size_t i = 0; i < axes->count; i++) {
        int axis = fields_choose(yaml, axes->children[i], "axes", AXIS_NAMES);
        if (axis >= 0)
            model->fades[axis] = true;
    }
}

// The hull as a wing of low aspect ratio (Helmbold), with induced drag.
static void read_lift(Yaml *yaml, const YamlNode *map, double density, VehicleModel *model) {
    if (!fields_allow(yaml, map, "lift", WORDS("area", "span", "drag", "efficiency")) ||
        !fields_require(yaml, map, "area", "0.2"))
        return;
    double area = 1, span = model->hull.size.y, coefficient = 0, efficiency = 0.7;
    field_number(yaml, map, "area", A_SIZE, &area);
    field_number(yaml, map, "span", A_SIZE, &span);
    field_number(yaml, map, "drag", (Span){0, 100}, &coefficient);
    field_number(yaml, map, "efficiency", (Span){0.01, 1}, &efficiency);
    double aspect = span * span / area, pressure = density / 2 * area;
    double slope = PI * aspect / (1 + sqrt(1 + aspect * aspect / 4));
    model->lift_slope = pressure * slope;
    model->hull_drag = pressure * coefficient;
    model->induced_drag = pressure * slope * slope / (efficiency * PI * aspect);
}

static void read_battery(Yaml *yaml, const YamlNode *map, Battery *battery) {
    if (!fields_allow(yaml, map, "a battery", WORDS("capacity", "hotel", "solar")) ||
        !fields_require(yaml, map, "capacity", "250"))
        return;
    field_number(yaml, map, "capacity", ABOVE_ZERO, &battery->capacity);
    battery->capacity *= 3600;
    field_number(yaml, map, "hotel", AN_AMOUNT, &battery->hotel);
    field_number(yaml, map, "solar", AN_AMOUNT, &battery->solar);
}

static void read_handling(Yaml *yaml, const YamlNode *map, VehicleModel *model) {
    Handling *handling = &model->handling;
    *handling = (Handling){0.5, greater(model->hull.reach, 0.1), 1, 30, 20};
    fields_allow(yaml, map, "handling",
                 WORDS("cruise", "arrival", "response", "turn_rate", "dive"));
    field_number(yaml, map, "cruise", (Span){1e-3, 100}, &handling->cruise);
    field_number(yaml, map, "arrival", A_SIZE, &handling->arrival);
    field_number(yaml, map, "response", (Span){1e-3, 10}, &handling->response);
    field_number(yaml, map, "turn_rate", (Span){1e-3, 720}, &handling->turn_rate);
    field_number(yaml, map, "dive", (Span){1, 80}, &handling->dive);
    handling->turn_rate *= DEGREE;
    handling->dive *= DEGREE;
}

static void read_vehicle(Yaml *yaml, Manifest *files, VehicleModel *model) {
    const YamlNode *root = yaml->root;
    if (!fields_allow_file(yaml, "vehicle", VEHICLE_FORMAT,
                           WORDS("format", "name", "density", "hull", "mass", "centre", "center",
                                 "inertia", "added_mass", "munk", "buoyancy", "drag", "lift",
                                 "actuators", "battery", "handling")) ||
        !fields_require(yaml, root, "hull", "{shape: sphere, radius: 0.2}") ||
        !fields_require(yaml, root, "mass", "10") ||
        !fields_require(yaml, root, "inertia", "[0.2, 0.2, 0.2]"))
        return;
    const char *file = basename(yaml->path);
    if (!field_name(yaml, root, "name", model->name))
        snprintf(model->name, NAME_SIZE, "%.*s", (int)strcspn(file, "."), file);
    double density = 1026;
    field_number(yaml, root, "density", (Span){500, 2000}, &density);
    read_hull(yaml, yaml_find(root, "hull"), files, &model->hull);
    field_number(yaml, root, "mass", (Span){-1e9, 1e9}, &model->mass);
    if (!(model->mass > 0))
        yaml_complain(yaml, field_place(root, "mass"),
                      "the mass matrix of '%s' is not positive definite; 'mass' must be above zero",
                      model->name);
    field_vector(yaml, root, fields_spelling(yaml, root, "centre", "center"), ON_BOARD,
                 &model->gravity_centre);
    read_matrix(yaml, "inertia", 3, (double *)model->inertia);
    read_matrix(yaml, "added_mass", AXES, (double *)model->added);
    model->munk = field_switch(yaml, root, "munk", true);
    read_buoyancy(yaml, yaml_find(root, "buoyancy"), model);
    read_drag(yaml, yaml_find(root, "drag"), density, model);
    read_lift(yaml, yaml_find(root, "lift"), density, model);
    read_actuators(yaml, density, model);
    read_battery(yaml, yaml_find(root, "battery"), &model->battery);
    read_handling(yaml, yaml_find(root, "handling"), model);

    Error impossible = {0};
    if (!yaml->failed && !vehicle_model_prepare(model, &impossible)) {
        const char *key = !vehicle_model_displaces(model) ? "buoyancy"
                          : vehicle_model_is_solid(model) ? "added_mass"
                                                          : "inertia";
        yaml_complain(yaml, field_place(root, key), "%s", impossible.text);
    }
}

VehicleModel *vehicle_parse(Manifest *files, const char *name, const char *text, Error *error) {
    VehicleModel *model = memory_new(1, sizeof *model);
    Yaml yaml;
    if (yaml_parse(&yaml, name, text, error))
        read_vehicle(&yaml, files, model);
    yaml_free(&yaml);
    if (!yaml.failed)
        return model;
    free(model);
    return NULL;
}

const char *vehicle_built_in(const char *name) {
    return built_in_text(BUILT_IN_VEHICLES, name);
}

static void refuse_unknown(const char *name, int cause, Error *error) {
    const char *names[16] = {0};
    for (size_t i = 0; BUILT_IN_VEHICLES[i].name && i + 1 < COUNT_OF(names); i++)
        names[i] = BUILT_IN_VEHICLES[i].name;
    char advice[320] = "its path starts from the scene's folder";
    if (!strpbrk(name, "./"))
        text_suggest(name, names, advice, sizeof advice);
    error_set(error, ERROR_INPUT,
              "the model '%s' is not built in, and cannot be read as a file (%s); %s", name,
              strerror(cause), advice);
}

VehicleModel *vehicle_load(Manifest *files, const char *name, Error *error) {
    if (vehicle_built_in(name))
        return vehicle_parse(NULL, name, vehicle_built_in(name), error);
    char *file = with_forward_slashes(string_copy(name));
    const char *path = files ? manifest_find(files, file) : NULL;
    if (!path)
        refuse_unknown(file, files ? errno : ENOENT, error);
    char *text = path ? text_file_read_all(path, YAML_LARGEST_FILE, error) : NULL;
    VehicleModel *model = text ? vehicle_parse(files, file, text, error) : NULL;
    free(text);
    free(file);
    return model;
}
