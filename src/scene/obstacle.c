#include "base/memory.h"
#include "scene/parts.h"

Obstacle obstacle_copy(const Obstacle *obstacle) {
    Obstacle copy = *obstacle;
    const Waypoints *way = &obstacle->waypoints;
    if (copy.mesh.name)
        copy.mesh.name = string_copy(copy.mesh.name);
    if (way->offsets)
        copy.waypoints.offsets = memory_copy(way->offsets, way->count * sizeof(Vec3));
    return copy;
}

void obstacle_clear(Obstacle *obstacle) {
    free(obstacle->mesh.name);
    free(obstacle->waypoints.offsets);
    *obstacle = (Obstacle){0};
}

bool obstacle_parse(Obstacle *obstacle, const char *origin, const char *text, Frame frame,
                    size_t number, Error *error) {
    *obstacle = (Obstacle){0};
    Yaml yaml;
    if (yaml_parse(&yaml, origin, text, error))
        read_obstacle(&yaml, yaml.root, frame, number, obstacle);
    yaml_free(&yaml);
    return !yaml.failed;
}

// Corner 0 is the start, and so is the one after the last waypoint.
static Vec3 corner(const Waypoints *way, size_t index) {
    return index == 0 || index > way->count ? (Vec3){0, 0, 0} : way->offsets[index - 1];
}

Pose obstacle_pose_at(const Obstacle *obstacle, double time) {
    const Waypoints *way = &obstacle->waypoints;
    size_t legs = way->count + (way->repeat == REPEAT_LOOP);
    double length = 0;
    for (size_t i = 0; i < legs; i++)
        length += vec_distance(corner(way, i), corner(way, i + 1));
    Pose pose = obstacle->pose;
    if (length == 0)
        return pose;
    double gone = way->speed * time;
    gone = way->repeat == REPEAT_ONCE
               ? lesser(gone, length)
               : fmod(gone, way->repeat == REPEAT_LOOP ? length : 2 * length);
    bool returning = gone > length;
    gone = returning ? 2 * length - gone : gone;
    Vec3 offset = {0}, ahead = {0};
    for (size_t i = 0; i < legs && gone >= 0; i++) {
        Vec3 leg = vec_sub(corner(way, i + 1), corner(way, i));
        if (vec_length(leg) == 0)
            continue;
        offset = vec_along(corner(way, i), leg, lesser(1, gone / vec_length(leg)));
        ahead = vec_scale(leg, returning ? -1 : 1);
        gone -= vec_length(leg);
    }
    pose.position = vec_add(pose.position, offset);
    if (way->steers)
        pose.attitude = quat_from_rpy((Vec3){0, 0, atan2(ahead.y, ahead.x)});
    return pose;
}
