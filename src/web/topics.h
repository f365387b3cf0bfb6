// What the page is told of a world, as JSON in metres, radians and NED. docs/web.md lists it.
#ifndef GHOSTPOOL_WEB_TOPICS_H
#define GHOSTPOOL_WEB_TOPICS_H

#include "ghostpool.pb-c.h"
#include "web/outlines.h"
#include "world/replica.h"

#include <jansson.h>

typedef struct {
    const Replica *replica;
    const Gpool__Snapshot *snapshot; // that the replica has just taken
    const Outlines *outlines;
    double before; // when the one before it came, on the replica's clock
} Sight;

typedef enum { EVERY_SNAPSHOT, EVERY_FIFTH_SNAPSHOT, EVERY_REVISION } Cadence;

// A value that is the same as the topic's last is not sent.
typedef struct {
    const char *name;
    Cadence cadence;
    json_t *(*describe)(const Sight *sight);
} Topic;

extern const Topic TOPICS[]; // ends with a NULL name

// Each returns one reference. Lengths are rounded to a millimetre, and what is not finite is null.
json_t *json_metres(double length);
json_t *json_point(Vec3 point);
json_t *json_placing(Pose pose); // x, y, z, qw, qx, qy, qz
json_t *json_pool(const PoolSpec *pool);
json_t *json_vehicle(const Replica *replica, size_t vehicle); // as one of a frame's robots

json_t *describe_fleet(const Sight *sight);
json_t *describe_messages(const Sight *sight);
json_t *describe_robots(const Sight *sight);
json_t *describe_frame(const Sight *sight);
json_t *describe_meshes(const Outlines *outlines);

#endif
