// The loop of a world's process.
#ifndef GHOSTPOOL_HOST_SERVE_H
#define GHOSTPOOL_HOST_SERVE_H

#include "ghostpool.pb-c.h"
#include "world/world.h"

// Answers agents of this user on a listening Unix socket, for ever. Fails with ERROR_LINK.
bool serve_world(World *world, const Gpool__WorldStart *start, int listener, Error *error);

#endif
