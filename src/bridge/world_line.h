// The bridge's line to its world: it starts the world or reaches its server, joins, and joins again
// after a break. With a replica it does both. Nothing here waits.
#ifndef GHOSTPOOL_BRIDGE_WORLD_LINE_H
#define GHOSTPOOL_BRIDGE_WORLD_LINE_H

#include "base/sea_reading.h"
#include "base/sense.h"
#include "client/session.h"
#include "net/identity.h"
#include "record/recorder.h"
#include "scene/scene.h"

#include <poll.h>

enum { WORLD_LINE_POLLS = 4 };

// Where a live command's world is.
typedef struct {
    Scene *scene;
    const char *name; // of the world on a server; NULL if the command starts its own
    Identity identity;
    double round_trip; // to that world, in seconds
    double step;       // of a world that the command starts; 0 for the usual
    // A server's world may be answered for by a replica beside the robot.
    bool local;
    bool offline;            // the server could not be reached, so the scene is the cache's
    char *cache, *kept_path; // the folder of its files, and where `kept` is stored
    Gpool__KeptWorld *kept;  // the cache has all that it needs
} WorldSource;

typedef struct {
    const WorldSource *source; // borrowed
    const RobotSpec *robot;
    double deadline;
    Notifier notifier;
    void (*sensed)(void *context, uint64_t id, const SenseReply *reply, double now);
    void *context;
    Recorder *recorder; // gets the edits and the other robots; may be NULL
    // Gets the replies to world_line_ask, and may ask again. May be NULL.
    void (*replied)(void *context, const Gpool__Reply *reply);
} WorldLineSetup;

// The shortest that suits a world so far away, both in seconds.
double deadline_for(double round_trip);

typedef struct WorldLine WorldLine;

WorldLine *world_line_open(const WorldLineSetup *setup, double now, Error *error);
void world_line_close(WorldLine *line); // accepts NULL

// Reads the replies that have come, fills the polls and lowers `*wake_at`. Call it after the turn's
// last request.
void world_line_prepare(WorldLine *line, struct pollfd polls[WORLD_LINE_POLLS], double *wake_at);

// Fails only if the world has never served and never will.
bool world_line_service(WorldLine *line, const struct pollfd polls[WORLD_LINE_POLLS], double now,
                        Error *error);

const Anomalies *world_line_anomalies(const WorldLine *line); // kept current
bool world_line_is_joined(const WorldLine *line);

// A replica is answering, with no news of the world that it stands for.
bool world_line_is_offline(const WorldLine *line);
// These say nothing unless there is a replica.
void world_line_add_status(const WorldLine *line, double now, char *text, size_t size);
void world_line_tell_totals(const WorldLine *line);

// Where its own world listens, through every restart; "" for a server's.
const char *world_line_own_address(const WorldLine *line);
// For a second connection to whatever answers: sets the identity, and gives the world's name.
const char *world_line_reach(const WorldLine *line, Identity *identity);
Session *world_line_session(WorldLine *line); // for a courier
bool world_line_has_audience(const WorldLine *line);
void world_line_report(WorldLine *line, Gpool__Poolside *poolside, double now);

// Sends a request whose id is FIRST_CALL_ID or more. False if it could not be sent.
bool world_line_ask(WorldLine *line, Gpool__Request *request, double now);

// False if the request could not be sent.
bool world_line_sense(WorldLine *line, uint64_t id, const SenseRequest *request, double now);

#endif
