// Where what is shown comes from: a live world, or a recording.
#ifndef GHOSTPOOL_VIEWER_FEED_FEED_H
#define GHOSTPOOL_VIEWER_FEED_FEED_H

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

// What became of the last edit.
typedef enum { EDIT_IDLE, EDIT_WAITING, EDIT_DONE, EDIT_REFUSED } EditState;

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
    char edit_answer[256]; // the obstacle's name, or why it was refused
    // Only a recording has these.
    Playback *playback;
    size_t landmark_count;
    Landmark *landmarks;

    // `clock` is the machine's. It fails only if there is no point in going on.
    bool (*advance)(Feed *feed, double clock, Error *error);
    void (*edit)(Feed *feed, const Gpool__Edit *edit, double clock); // only if it `may_edit`
    void (*seek)(Feed *feed, double position, double clock);         // only a recording
    void (*close)(Feed *feed);
};

// Each loads the world's files, and gives NULL with the error if it cannot.
Feed *live_open(const Options *options, Notifier notifier, Error *error);
Feed *replay_open(const Options *options, Notifier notifier, double clock, Error *error);

#endif
