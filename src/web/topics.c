#include "web/topics.h"

static json_t *json_rounded(double number, double parts) {
    return isfinite(number) ? json_real(round(number * parts) / parts) : json_null();
}

json_t *json_metres(double length) {
    return json_rounded(length, 1e3);
}

json_t *json_point(Vec3 point) {
    return json_pack("[ooo]", json_metres(point.x), json_metres(point.y), json_metres(point.z));
}

json_t *json_placing(Pose pose) {
    json_t *numbers = json_point(pose.position);
    const double turn[] = {pose.attitude.w, pose.attitude.x, pose.attitude.y, pose.attitude.z};
    for (size_t i = 0; i < 4; i++)
        json_array_append_new(numbers, json_rounded(turn[i], 1e5));
    return numbers;
}

json_t *json_pool(const PoolSpec *pool) {
    static const char *const shapes[] = {"none", "box", "round", "mesh"};
    return json_pack("{ss so so}", "shape", shapes[pool->shape], "size", json_point(pool->size),
                     "pose", json_placing(pool->place));
}

static json_t *json_waves(const Gpool__Setting *setting) {
    json_t *waves = json_array();
    for (size_t i = 0; setting && i + 5 <= setting->n_waves; i += 5) {
        const double *wave = setting->waves + i;
        json_array_append_new(waves,
                              json_pack("[fffff]", wave[0], wave[1], wave[2], wave[3], wave[4]));
    }
    return waves;
}

static json_t *describe_scene(const Sight *sight) {
    const Replica *replica = sight->replica;
    json_t *zones = json_array();
    for (const Zone *zone = replica->zones; zone < replica->zones + replica->zone_count; zone++)
        json_array_append_new(zones,
                              json_pack("{ss so so so}", "name", zone->name, "centre",
                                        json_point(zone->centre), "size", json_point(zone->size),
                                        "radius", json_metres(zone->radius)));
    return json_pack("{ss ss so so so so}", "name", replica->name, "frame",
                     FRAME_NAMES[replica->frame], "seabed", json_metres(replica->seabed), "zones",
                     zones, "pool", json_pool(&replica->pool), "waves",
                     json_waves(sight->snapshot->setting));
}

static json_t *describe_obstacles(const Sight *sight) {
    json_t *obstacles = json_array();
    for (size_t i = 0; i < sight->replica->obstacle_count; i++) {
        const ReplicaObstacle *obstacle = &sight->replica->obstacles[i];
        json_array_append_new(
            obstacles,
            json_pack("{sI ss ss so so so sI}", "id", (json_int_t)obstacle->id, "name",
                      obstacle->name, "shape", SHAPE_NAMES[obstacle->shape], "low",
                      json_point(obstacle->bounds.low), "high", json_point(obstacle->bounds.high),
                      "pose", json_placing(obstacle->pose), "mesh",
                      (json_int_t)outlines_key(sight->outlines, sight->snapshot, i, obstacle->id)));
    }
    return obstacles;
}

static json_t *describe_events(const Sight *sight) {
    uint64_t count = sight->replica->event_count;
    json_t *events = json_array();
    for (uint64_t i = count > REPLICA_EVENTS ? count - REPLICA_EVENTS : 0; i < count; i++) {
        const ReplicaEvent *event = &sight->replica->events[i % REPLICA_EVENTS];
        json_array_append_new(events,
                              json_pack("{sf ss ss ss}", "time", event->time, "kind", event->kind,
                                        "subject", event->subject, "detail", event->detail));
    }
    return events;
}

static json_t *json_mesh(const Mesh *mesh) {
    json_t *vertices = json_array(), *triangles = json_array();
    for (size_t i = 0; i < mesh->vertex_count; i++)
        json_array_append_new(vertices, json_point(mesh_vertex(mesh, i)));
    for (size_t i = 0; i < mesh->triangle_count; i++)
        for (size_t corner = 0; corner < 3; corner++)
            json_array_append_new(triangles, json_integer(mesh->triangles[i][corner]));
    return json_pack("{so so}", "vertices", vertices, "triangles", triangles);
}

json_t *describe_meshes(const Outlines *outlines) {
    json_t *meshes = json_object();
    if (outlines->pool.triangle_count > 0)
        json_object_set_new(meshes, "pool", json_mesh(&outlines->pool));
    for (const Outline *each = outlines->items; each < outlines->items + outlines->count; each++) {
        char key[24];
        snprintf(key, sizeof key, "%u", each->key);
        if (each->mesh.triangle_count > 0)
            json_object_set_new(meshes, key, json_mesh(&each->mesh));
    }
    return meshes;
}

const Topic TOPICS[] = {
    {"scene", EVERY_REVISION, describe_scene},   {"obstacles", EVERY_REVISION, describe_obstacles},
    {"fleet", EVERY_REVISION, describe_fleet},   {"robots", EVERY_FIFTH_SNAPSHOT, describe_robots},
    {"events", EVERY_SNAPSHOT, describe_events}, {"messages", EVERY_SNAPSHOT, describe_messages},
    {"frame", EVERY_SNAPSHOT, describe_frame},   {0}};
