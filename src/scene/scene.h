// A scene file, read and checked. Values are in metres, radians and NED whatever the file used.
// Reading a scene opens no mesh.
#ifndef GHOSTPOOL_SCENE_SCENE_H
#define GHOSTPOOL_SCENE_SCENE_H

#include "base/error.h"
#include "base/frame.h"
#include "base/manifest.h"
#include "base/robot_spec.h"
#include "ocean/optics.h"
#include "ocean/sea_spec.h"
#include "scene/device.h"

#include <stdint.h>

enum { SCENE_FORMAT = 1, MOST_OBSTACLES = 100000, MOST_ROBOTS = 1000 };

// Also that of the seabed and of robots.
#define DEFAULT_REFLECTIVITY 0.7

typedef enum { SHAPE_SPHERE, SHAPE_BOX, SHAPE_CYLINDER, SHAPE_MESH } ObstacleShape;
extern const char *const SHAPE_NAMES[];

typedef struct {
    char *name; // as it was written, with forward slashes; NULL if there is no file
    double scale;
    Place place;
} MeshFile;

typedef enum { REPEAT_LOOP, REPEAT_BOUNCE, REPEAT_ONCE } Repeat;

// The way that an obstacle goes, at a steady speed, from where it starts.
typedef struct {
    size_t count;  // 0 if it stands still
    Vec3 *offsets; // from its start
    double speed;
    Repeat repeat;
    bool steers; // it turns its own +x along the way
} Waypoints;

typedef struct {
    char name[NAME_SIZE];
    Place place;
    ObstacleShape shape;
    Vec3 size; // the full extent along its own axes, unless it is a mesh
    MeshFile mesh;
    Pose pose;
    Waypoints waypoints;
    uint8_t colour[3];
    bool has_colour;     // if not, a mesh keeps its file's colours
    double reflectivity; // the share of sound that it sends back, from 0 to 1
} Obstacle;

// An obstacle owns its mesh's name and its waypoints.
Obstacle obstacle_copy(const Obstacle *obstacle);
void obstacle_clear(Obstacle *obstacle);

// Where it is when the world's clock reads `time`.
Pose obstacle_pose_at(const Obstacle *obstacle, double time);

// Reads one YAML mapping, as in a scene. `origin` starts its messages. Without a name in the text
// it gets `number` in one. Call obstacle_clear whatever happens.
bool obstacle_parse(Obstacle *obstacle, const char *origin, const char *text, Frame frame,
                    size_t number, Error *error);

enum { MOST_ZONES = 64 };

// A ball, or a box along the world's axes.
typedef struct {
    char name[NAME_SIZE];
    Vec3 centre, size;
    double radius; // 0 for a box
} Zone;

// What a trial must do to pass. A limit that is not asked for is NaN.
typedef struct {
    bool any;              // if not, a trial has no verdict
    char robot[NAME_SIZE]; // the robot or group that they are for; "" for any
    bool no_collision;
    double clearance, within;
    double stale; // a share of the readings
    size_t zone_count;
    Zone zones[MOST_ZONES]; // to be reached in this order
} Checks;

// These, or none if they are for another robot.
const Checks *checks_for(const Checks *checks, const char *robot);

typedef struct {
    char *path;      // for messages
    Manifest *files; // grows as meshes are loaded
    char *text;      // UTF-8
    char name[NAME_SIZE];
    Frame frame;
    uint64_t seed;
    SeaSpec sea;
    Optics optics;
    struct SiteSpec *site; // see site.h
    double sound_speed;    // m/s, at the surface
    double seabed;         // the depth of a flat one, or INFINITY
    PoolSpec pool;
    MeshFile pool_mesh;
    size_t obstacle_count, robot_count;
    Obstacle *obstacles;
    RobotSpec *robots;
    Devices *devices; // one list for each robot
    // Virtual vehicles: see group.h. Their entries follow the real robots' in those two arrays.
    size_t group_count, vehicle_count;
    size_t guest_count; // the last so many groups are linked worlds': see joint.h
    struct Group *groups;
    struct Script *scripts; // the timed commands of each entry, real or virtual: see order.h
    Checks checks;
} Scene;

// Each gives a scene for the caller to free, or NULL with ERROR_INPUT. A path that names no file
// may be the name of a built-in scene.
Scene *scene_load(const char *path, Error *error);
Scene *scene_parse(const char *path, const char *text, Error *error);
void scene_free(Scene *scene);

// The text that scene_load would parse, for the caller to free, or NULL with ERROR_INPUT.
char *scene_read_text(const char *path, Error *error);

// The text of a built-in scene, or NULL.
const char *scene_built_in(const char *name);

// The robot with this name or, for NULL, the only one. Fails with ERROR_INPUT.
const RobotSpec *scene_pick_robot(const Scene *scene, const char *name, Error *error);

// The devices of the robot with this name; none if there is no such robot.
const Devices *scene_devices(const Scene *scene, const char *robot);

#endif
