// The loop of a world's process.
#ifndef GHOSTPOOL_HOST_SERVE_H
#define GHOSTPOOL_HOST_SERVE_H

#include "ghostpool.pb-c.h"
#include "host/region.h"
#include "record/recorder.h"
#include "world/world.h"

// A server's world makes its file before it is confined, and starts on it when a robot joins.
typedef struct {
    RecorderSetup setup; // its path is NULL if there is none
    int signals;         // one of these ends the world, with its recording whole; or -1
} WorldRecording;

// Answers agents of this user on a listening Unix socket, until a signal. Fails with ERROR_LINK.
// `region` is NULL unless the world is linked.
bool serve_world(World *world, Region *region, const Gpool__WorldStart *start, int listener,
                 const WorldRecording *recording, Error *error);

#endif
