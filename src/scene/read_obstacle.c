#include "base/memory.h"
#include "scene/order.h"
#include "scene/parts.h"

#include <stdio.h>

const char *const SHAPE_NAMES[] = {"sphere", "box", "cylinder", "mesh", NULL};

#define COMMON_KEYS                                                                                \
    "name", "shape", "position", "rpy", "colour", "color", "reflectivity", "waypoints", "speed",   \
        "repeat"

static void read_mesh_file(Yaml *yaml, const YamlNode *map, MeshFile *mesh) {
    *mesh = (MeshFile){field_path(yaml, map, "file"), 1, field_place(map, "file")};
    field_number(yaml, map, "scale", (Span){1e-9, 1e6}, &mesh->scale);
}

static void read_sphere(Yaml *yaml, const YamlNode *map, Obstacle *obstacle) {
    double radius = 0;
    fields_allow(yaml, map, "a sphere", WORDS(COMMON_KEYS, "radius"));
    fields_require(yaml, map, "radius", "0.5");
    field_number(yaml, map, "radius", A_SIZE, &radius);
    obstacle->size = (Vec3){2 * radius, 2 * radius, 2 * radius};
}

static void read_box(Yaml *yaml, const YamlNode *map, Obstacle *obstacle) {
    fields_allow(yaml, map, "a box", WORDS(COMMON_KEYS, "size"));
    fields_require(yaml, map, "size", "[1, 2, 0.5]");
    field_vector(yaml, map, "size", A_SIZE, &obstacle->size);
}

static void read_cylinder(Yaml *yaml, const YamlNode *map, Obstacle *obstacle) {
    double radii[2] = {0}, height = 0;
    fields_allow(yaml, map, "a cylinder", WORDS(COMMON_KEYS, "radius", "radii", "height"));
    if (!field_numbers(yaml, map, "radii", A_SIZE, 2, 2, radii))
        fields_require(yaml, map, "radius", "0.5");
    fields_refuse_both(yaml, map, "radius", "radii");
    if (field_number(yaml, map, "radius", A_SIZE, &radii[0]))
        radii[1] = radii[0];
    fields_require(yaml, map, "height", "1.5");
    field_number(yaml, map, "height", A_SIZE, &height);
    obstacle->size = (Vec3){2 * radii[0], 2 * radii[1], height};
}

static void read_mesh(Yaml *yaml, const YamlNode *map, Obstacle *obstacle) {
    fields_allow(yaml, map, "a mesh", WORDS(COMMON_KEYS, "file", "scale"));
    fields_require(yaml, map, "file", "wreck.stl");
    read_mesh_file(yaml, map, &obstacle->mesh);
}

static void read_waypoints(Yaml *yaml, const YamlNode *map, Frame frame, Obstacle *obstacle) {
    const YamlNode *list = field_list(yaml, map, "waypoints", MOST_ROUTE_POINTS);
    Waypoints *way = &obstacle->waypoints;
    if (list->count == 0) {
        if (yaml_find(map, "speed") || yaml_find(map, "repeat"))
            fields_require(yaml, map, "waypoints", "[[0, 0, 1], [2, 0, 1]]");
        return;
    }
    *way = (Waypoints){list->count, memory_new(list->count, sizeof(Vec3)), 0.3, REPEAT_LOOP,
                       !yaml_find(map, "rpy")};
    for (size_t i = 0; i < list->count; i++) {
        Vec3 point = {0};
        fields_vector(yaml, list->children[i], "waypoints", A_POSITION, &point);
        point = frame_convert(frame, point);
        if (i == 0 && !yaml_find(map, "position"))
            obstacle->pose.position = point;
        way->offsets[i] = vec_sub(point, obstacle->pose.position);
    }
    field_number(yaml, map, "speed", (Span){1e-6, 100}, &way->speed);
    way->repeat =
        (Repeat)field_choice(yaml, map, "repeat", WORDS("loop", "bounce", "once"), REPEAT_LOOP);
}

void read_obstacle(Yaml *yaml, const YamlNode *map, Frame frame, size_t number,
                   Obstacle *obstacle) {
    static void (*const readers[])(Yaml *, const YamlNode *,
                                   Obstacle *) = {read_sphere, read_box, read_cylinder, read_mesh};
    *obstacle = (Obstacle){
        .place = map->place, .colour = {230, 159, 0}, .reflectivity = DEFAULT_REFLECTIVITY};
    if (!yaml_find(map, "shape")) {
        fields_allow(yaml, map, "an obstacle",
                     WORDS(COMMON_KEYS, "radius", "radii", "height", "size", "file", "scale"));
        fields_require(yaml, map, "shape", "sphere");
    }
    obstacle->shape = (ObstacleShape)field_choice(yaml, map, "shape", SHAPE_NAMES, 0);
    readers[obstacle->shape](yaml, map, obstacle);
    if (!field_name(yaml, map, "name", obstacle->name))
        snprintf(obstacle->name, NAME_SIZE, "%s-%zu", SHAPE_NAMES[obstacle->shape], number);
    obstacle->pose = frame_read_pose(frame, field_pose(yaml, map));
    read_waypoints(yaml, map, frame, obstacle);
    field_number(yaml, map, "reflectivity", A_SHARE, &obstacle->reflectivity);
    obstacle->has_colour = field_colour(yaml, map, obstacle->colour);
}

void read_pool(Yaml *yaml, const YamlNode *map, Frame frame, PoolSpec *pool, MeshFile *mesh) {
    if (!fields_allow(yaml, map, "a pool",
                      WORDS("size", "radius", "depth", "file", "scale", "position", "yaw")))
        return;
    double radius = 0;
    if (yaml_find(map, "file")) {
        pool->shape = POOL_MESH;
        fields_allow(yaml, map, "a pool with a 'file'", WORDS("file", "scale", "position", "yaw"));
        read_mesh_file(yaml, map, mesh);
    } else if (field_number(yaml, map, "radius", A_SIZE, &radius)) {
        *pool = (PoolSpec){.shape = POOL_ROUND, .size = {2 * radius, 2 * radius, 0}};
        fields_allow(yaml, map, "a round pool", WORDS("radius", "depth", "position", "yaw"));
        fields_require(yaml, map, "depth", "1.5");
        field_number(yaml, map, "depth", A_SIZE, &pool->size.z);
    } else {
        pool->shape = POOL_BOX;
        fields_require(yaml, map, "size", "[10, 5, 1.5]");
        fields_allow(yaml, map, "a pool with a 'size'", WORDS("size", "position", "yaw"));
        field_vector(yaml, map, "size", A_SIZE, &pool->size);
    }
    double position[3] = {0}, yaw = 0;
    field_numbers(yaml, map, "position", A_POSITION, 2, 3, position);
    field_number(yaml, map, "yaw", AN_ANGLE, &yaw);
    if (position[2] != 0 && pool->shape != POOL_MESH)
        yaml_complain(yaml, field_place(map, "position"),
                      "the water's surface is always at z = 0; give only [x, y]");
    pool->place =
        frame_read_pose(frame, (WrittenPose){{position[0], position[1], position[2]}, {0, 0, yaw}});
}
