// A copy of a world's latest state, for those who show it. It reads no file and no clock:
// record/replica_feed.h keeps it current from snapshots, and host/mirror.h adds the meshes.
#ifndef GHOSTPOOL_WORLD_REPLICA_H
#define GHOSTPOOL_WORLD_REPLICA_H

#include "geometry/primitives.h"
#include "scene/scene.h"
#include "world/activity.h"
#include "world/beyond.h"
#include "world/shown_fleet.h"
#include "world/shown_post.h"

// An obstacle, where it is now.
typedef struct {
    uint32_t id;
    char name[NAME_SIZE];
    ObstacleShape shape;
    Bounds bounds; // in its own frame
    Pose pose;
    uint8_t colour[3];
} ReplicaObstacle;

// With a linked world.
typedef struct {
    char neighbour[NAME_SIZE];
    bool runs_east; // along the line x = at; if not, along y = at
    double at;
} ReplicaBorder;

enum { REPLICA_EVENTS = 32 };

typedef struct {
    double at;   // on the watcher's clock
    double time; // on the world's
    char kind[16], subject[NAME_SIZE], detail[NAME_SIZE];
} ReplicaEvent;

// A zeroed one is empty.
typedef struct {
    bool keeps_departed; // the last few robots to leave stay where they were last seen
    uint64_t snapshots;
    double heard; // when the last came, on the watcher's clock
    double time;  // the world's, then
    bool paused;
    uint64_t revision;
    // The scene's.
    char name[NAME_SIZE];
    Frame frame;
    PoolSpec pool; // a robot may have its own; a mesh's size and place are a box round its water
    double seabed;
    size_t zone_count;
    Zone zones[MOST_ZONES];
    size_t border_count;
    ReplicaBorder borders[SIDES];

    size_t obstacle_count; // in the order of their ids; none with DETAIL_EDITS
    ReplicaObstacle *obstacles;
    size_t robot_count, robot_capacity;
    Activity **robots;    // in the order that they came
    uint64_t event_count; // event i is at events[i % REPLICA_EVENTS]
    ReplicaEvent events[REPLICA_EVENTS];
    ShownFleet fleet;
    ShownPost post;
} Replica;

void replica_clear(Replica *replica);

// NULL if there is none of that name. `hint` is the index to try first.
Activity *replica_find_robot(const Replica *replica, const char *name, size_t hint);
// Adds it if it is new. NULL if there are too many, or the name is not one.
Activity *replica_admit_robot(Replica *replica, const char *name, size_t hint);
void replica_remove_robot(Replica *replica, size_t index);

// Control characters and broken UTF-8 become '?'.
void replica_note_event(Replica *replica, double now, double time, const char *kind,
                        const char *subject, const char *detail);

// Copies text that came from elsewhere, cut to fit and made printable.
void shown_text(char *room, size_t size, const char *text);
#define SHOWN_TEXT(room, text) shown_text(room, sizeof(room), text)

#endif
