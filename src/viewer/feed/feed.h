// Where what is shown comes from: a live world, or a recording.
#ifndef GHOSTPOOL_VIEWER_FEED_FEED_H
#define GHOSTPOOL_VIEWER_FEED_FEED_H

#include "base/picture.h"
#include "host/mirror.h"
#include "record/playback.h"
#include "viewer/options.h"
#include "world/replica.h"

typedef struct Feed Feed;

typedef enum { MOMENT_COLLISION, MOMENT_WALL, MOMENT_MARK, MOMENT_EDIT } MomentKind;

// Something to show on a recording's time bar.
typedef struct {
    double time;
    MomentKind kind;
} Landmark;

// What became of the last edit. An unsafe one was refused for being too near a live robot.
typedef enum { EDIT_IDLE, EDIT_WAITING, EDIT_DONE, EDIT_UNSAFE, EDIT_REFUSED } EditState;

enum { PICTURE_STAGES = 3 }; // real, ghost and fused

// The pictures of one camera or imaging sonar.
typedef struct {
    char robot[NAME_SIZE], sensor[NAME_SIZE]; // "" while none is wanted
    Picture pictures[PICTURE_STAGES];         // in RGBA; no pixels where there is none
    uint64_t changes;
    uint64_t serial; // the world's
    double changed;  // on the replica's clock
} Showcase;

// Forgets the pictures, unless they are that sensor's.
void showcase_choose(Showcase *showcase, const char *robot, const char *sensor);
// Copies a grey or RGB picture. A single row goes on top of those that came before it.
void showcase_hang(Showcase *showcase, size_t stage, const Picture *picture, double now);

struct Feed {
    Replica replica;
    Mirror mirror;
    Notifier notifier;
    double now;        // on the replica's clock, which for a recording is its position
    double world_time; // for what follows waypoints
    bool current;      // the world has been heard from
    char origin[160];  // such as "red/harbour, as a spectator"
    char trouble[256]; // why what is shown is out of date, or ""
    bool has_ended;    // and that is no cause for alarm
    bool may_edit, may_save;
    bool unsaved; // it has edits that will be lost with the viewer
    EditState edit_state;
    char edit_answer[256];   // the obstacle's name, or why it was refused
    char drive_refusal[256]; // why an order was refused, until the viewer clears it
    Showcase showcase;
    // Only a recording has these.
    Playback *playback;
    size_t landmark_count;
    Landmark *landmarks;

    // `clock` is the machine's. It fails only if there is no point in going on.
    bool (*advance)(Feed *feed, double clock, Error *error);
    void (*edit)(Feed *feed, const Gpool__Edit *edit, double clock);     // only if it `may_edit`
    void (*drive)(Feed *feed, Gpool__VehicleOrder *order, double clock); // likewise
    void (*seek)(Feed *feed, double position, double clock);             // only a recording
    void (*close)(Feed *feed);
};

// Where a robot or a vehicle is. False if that is not known.
static inline bool feed_locate(const Feed *feed, const char *name, Vec3 *position) {
    const ShownFleet *fleet = &feed->replica.fleet;
    const Activity *robot = replica_find_robot(&feed->replica, name, 0);
    size_t vehicle = 0;
    if (robot && robot->placed)
        *position = robot->pose.position;
    else if (shown_fleet_find(fleet, name, &vehicle) && fleet->vehicles[vehicle].placed)
        *position = fleet->vehicles[vehicle].pose.position;
    else
        return false;
    return true;
}

// Each loads the world's files, and gives NULL with the error if it cannot.
Feed *live_open(const Options *options, Notifier notifier, Error *error);
Feed *replay_open(const Options *options, Notifier notifier, double clock, Error *error);

#endif
