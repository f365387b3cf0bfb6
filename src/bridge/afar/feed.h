// Keeps a replica current: it passes on what the far world tells, holding an edit back until the
// cache has its files, and starts the replica anew if the world is made again from another scene.
#ifndef GHOSTPOOL_BRIDGE_AFAR_FEED_H
#define GHOSTPOOL_BRIDGE_AFAR_FEED_H

#include "bridge/afar/depot.h"
#include "bridge/world_line.h"
#include "host/own_world.h"

typedef struct {
    const WorldLineSetup *setup;
    OwnWorld *replica;
    Session *near, *far;
    Depot *depot;
    Gpool__KeptWorld *kept;   // the cache has all its files
    Gpool__KeptWorld *coming; // the next, until it has; or NULL
    Gpool__WorldStart start;  // borrows from `kept`
    double heard;             // when `kept` had the right time; 0 for before the start
    double fetched;           // when a part of a file last came
    double bundle_due;
    double followed;            // when the replica was last told anything
    char held[256];             // names the obstacles that it holds back from the robot; "" if none
    bool has_bundle, has_edits; // since it last joined
    bool current;               // `kept` has been the far world's since then
    bool briefed;               // the replica has been sent `kept`
    bool worth_keeping;
} Feed;

// Starts the replica. What it is given must outlive it. Call feed_close whatever happens.
bool feed_open(Feed *feed, const WorldLineSetup *setup, OwnWorld *replica, Session *near,
               Session *far, double now, Error *error);
void feed_close(Feed *feed);

// `age` is in seconds. False while the far world's scene and edits have yet to be had.
bool feed_take_snapshot(Feed *feed, const Gpool__Snapshot *snapshot, double age, double now);
void feed_take_far_reply(Feed *feed, const Gpool__Reply *reply, double now);
void feed_take_near_reply(Feed *feed, const Gpool__Reply *reply);

// After anything has come from the far world or the depot, and a few times a second.
void feed_advance(Feed *feed, double now);
// Each turn: tells a replica that has just started what is known, and asks what it holds back.
void feed_brief(Feed *feed, double now);

// Takes the world out of the cache, until it is next heard of.
void feed_forget(Feed *feed);

#endif
