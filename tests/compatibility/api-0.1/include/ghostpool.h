// libghostpool: puts a robot's own program into a Ghostpool world. For C99 or C++11 on.
//
// Units are metres, seconds and radians. The world is north-east-down and a body is
// forward-right-down, whatever frame the scene was written in.
//
// One thread at a time may use a client. Nothing happens between calls, so call something at least
// once a second; after 5 s of silence the world forgets the robot, and a reading or two are stale
// while it joins again. Breaks in the connection are mended without your help.
//
// A `timeout` is the longest that a call waits, in seconds, and may be INFINITY. The library keeps
// no pointer that you give it, unless a function says so.
//
// A program that is built with this header runs with every later libghostpool.so.0, because:
// - Structs that the library gives you are its own: do not free them. They may gain fields at their
//   ends, so take each from its function, never by stepping from one to the next.
// - Structs that you give it begin with their `size`, and may gain fields too: start each from its
//   GPOOL_..._DEFAULTS. Only gpool_pose never changes.
// - Enums, and texts that name a kind, may gain values. Any status but GPOOL_OK is a failure.
#ifndef GHOSTPOOL_H
#define GHOSTPOOL_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

// Of this header. The number is 10000 * major + 100 * minor + patch.
#define GPOOL_VERSION "0.1.0"
#define GPOOL_VERSION_NUMBER 100

// Of the library that is running, which may be later.
const char *gpool_version(void);
int gpool_version_number(void);

typedef struct gpool_client gpool_client;

typedef enum {
    GPOOL_OK,
    GPOOL_BAD_INPUT, // an argument, the identity file or an obstacle is wrong, or memory ran out
    GPOOL_REFUSED,   // by the server
    GPOOL_NO_ANSWER, // within the time-out; an edit may or may not have been made
} gpool_status;

typedef struct {
    double x, y, z;
    double roll, pitch, yaw; // the rotation is Rz(yaw) Ry(pitch) Rx(roll)
} gpool_pose;

// Starts connecting, without waiting. `server` is NULL, or replaces the identity file's address.
// Even on failure `*client` is yours to close, and to ask for the error; it is NULL only if memory
// ran out.
gpool_status gpool_open(gpool_client **client, const char *identity_file, const char *server,
                        const char *world);
void gpool_close(gpool_client *client); // accepts NULL

// Why the last call that failed did so. The text lasts until the next failure.
const char *gpool_error(const gpool_client *client);

// Has lines for a person, such as "lost the world", passed to `log` during later calls. It must not
// call the library. NULL, as at first, is silence.
void gpool_set_log(gpool_client *client, void (*log)(void *context, const char *line),
                   void *context);

// ---- Driving a robot ----

typedef enum { GPOOL_FUSION_MIN, GPOOL_FUSION_VIRTUAL, GPOOL_FUSION_OPEN } gpool_fusion;

typedef struct {
    size_t size;         // set by GPOOL_JOIN_DEFAULTS
    const char *robot;   // NULL if the scene has only one
    gpool_fusion fusion; // yours alone to choose: a server's scene cannot turn off real echoes
    double deadline;     // how long a reading may wait for the world
    double pose_timeout; // how long a pose stays fresh
    double guard; // open fusion hides no real hit this near; it widens with the robot's speed
} gpool_join_options;

#define GPOOL_JOIN_DEFAULTS                                                                        \
    { sizeof(gpool_join_options), NULL, GPOOL_FUSION_MIN, 0.020, 1.0, 1.0 }

// Takes charge of a robot's ghost, once for each client. `options` may be NULL.
gpool_status gpool_join(gpool_client *client, const gpool_join_options *options, double timeout);

// False during an outage, while readings are stale.
bool gpool_is_joined(const gpool_client *client);

// The robot's `range` sensors, in the scene's order. The name is NULL for a number beyond them.
size_t gpool_sensor_count(const gpool_client *client);
const char *gpool_sensor_name(const gpool_client *client, size_t sensor);

enum { GPOOL_MOST_SENSORS = 32, GPOOL_MOST_RESULTS = 64 };
#define GPOOL_ALL_SENSORS UINT32_MAX

typedef enum {
    GPOOL_SOURCE_REAL,
    GPOOL_SOURCE_VIRTUAL,
    GPOOL_SOURCE_STALE,
    GPOOL_SOURCE_NOT_SAMPLED
} gpool_source;

// A range is a hit if it is finite, clear if it is INFINITY, and invalid if it is NAN.
typedef struct {
    double time; // the sample's
    double ranges[GPOOL_MOST_SENSORS];
    gpool_source sources[GPOOL_MOST_SENSORS];
    bool contact;      // the hull touches something virtual, or has since the last result
    double clearance;  // from the hull to the nearest virtual thing; NAN if stale
    uint64_t revision; // of the scene that was sensed; 0 if stale
    // The ghost's pose, or NANs. If the scene's robot has `localize: walls` it is corrected, and
    // has these standard deviations; they are otherwise 0.
    gpool_pose pose;
    double position_sigma, yaw_sigma;
    bool lost;         // the walls do not say where the robot is, so the ranges are stale
    bool wall_warning; // fusion hides the real pool, and the robot is about to meet it
} gpool_result;

// Gives the world a pose and the real ranges, and waits no longer than the deadline for the fused
// ones. With the world late or gone they are the real ones, marked stale, so this returns NULL only
// if the client has not joined.
//
// `time` is on any clock of yours. `pose` may be NULL if one was given within the pose time-out.
// `ranges` is indexed by sensor, and bit n of `sampled` says that it has one for sensor n. A range
// of `max` or more is clear, -INFINITY is a hit at `min`, and NAN, zero or less is invalid.
//
// The result lasts until the next call on this client. Results of gpool_submit that were not yet
// collected are dropped.
const gpool_result *gpool_fuse(gpool_client *client, double time, const gpool_pose *pose,
                               const double *ranges, uint32_t sampled);

// ---- The same, from your own poll loop ----

// As gpool_fuse, but it returns at once. Each sample gets one result, in order. It is
// GPOOL_BAD_INPUT to have more than GPOOL_MOST_RESULTS uncollected.
gpool_status gpool_submit(gpool_client *client, double time, const gpool_pose *pose,
                          const double *ranges, uint32_t sampled);

// Call gpool_process when this is readable. It stays the same for the client's life.
int gpool_descriptor(const gpool_client *client);

// Does what is due, without waiting, and returns the most seconds until it must be called again.
// Call it last before you poll, and collect what it has made ready.
double gpool_process(gpool_client *client);

// The oldest result that is ready, or NULL. It lasts until the next call on this client.
const gpool_result *gpool_next_result(gpool_client *client);

// ---- Editing ----

// Each waits until the edit is on the server's disk, and the next reading shows it. One that would
// land within 0.5 m of a live robot is GPOOL_REFUSED unless it is forced.

// `obstacle` is one YAML mapping as in a scene, and so in the scene's frame and in degrees. Give
// it a `name` to move or remove it by. A mesh's `file` must be one that the world already has.
gpool_status gpool_add(gpool_client *client, const char *obstacle, bool force, double timeout);
gpool_status gpool_move(gpool_client *client, const char *name, const gpool_pose *pose, bool force,
                        double timeout);
gpool_status gpool_remove(gpool_client *client, const char *name, double timeout);
gpool_status gpool_pause(gpool_client *client, bool paused, double timeout);
gpool_status gpool_reset(gpool_client *client, bool force, double timeout);

// ---- Watching ----

typedef struct {
    double time; // on the world's clock
    bool paused;
    uint64_t revision;
    size_t ghost_count, obstacle_count;
    size_t vehicle_count; // 0 in some snapshots of a fleet of thousands
    size_t event_count;   // since the snapshot before
    size_t fate_count;    // of packets, likewise; the last 256 at most
} gpool_snapshot;

typedef struct {
    const char *name;
    const char *shape; // "sphere", "box", "cylinder", "capsule" or "mesh"; a ghost is a sphere
    gpool_pose pose;
    double size[3]; // its full extent along its own axes; zeros for a mesh
} gpool_thing;

typedef struct {
    uint64_t number; // counts up by one, so a gap shows a loss
    double time;
    const char *kind;    // collision, joined, left, add, move, remove, pause, resume or reset
    const char *subject; // the robot or obstacle
    const char *detail;  // what was hit, or who did it
} gpool_event;

// Asks for a snapshot every `period` seconds (0.02 at least), and waits for the first.
gpool_status gpool_subscribe(gpool_client *client, double period, double timeout);

// The next snapshot, or NULL if none comes in time; a time-out of 0 never waits. Up to 16 are kept
// for you, and after that the oldest go. It lasts until the next call of this function.
const gpool_snapshot *gpool_next_snapshot(gpool_client *client, double timeout);

// Parts of that snapshot, or NULL beyond their count. Each lasts until the next of these calls.
const gpool_thing *gpool_snapshot_ghost(gpool_client *client, size_t index);
const gpool_thing *gpool_snapshot_obstacle(gpool_client *client, size_t index);
const gpool_event *gpool_snapshot_event(gpool_client *client, size_t index);

#ifdef __cplusplus
}
#endif

#include "ghostpool/camera.h"
#include "ghostpool/fleet.h"
#include "ghostpool/modem.h"
#include "ghostpool/navigation.h"
#include "ghostpool/sea.h"
#include "ghostpool/sonar.h"

#endif
