// Puts a request to each of a world's managers in turn. Offline commands call this directly.
#ifndef GHOSTPOOL_HOST_MANAGERS_H
#define GHOSTPOOL_HOST_MANAGERS_H

#include "base/sense.h"
#include "world/world.h"

// Also moves the ghost. The request's poses must be sane, and its sensors the ghost's.
void managers_answer(World *world, Ghost *ghost, const SenseRequest *request, SenseReply *reply);

// For a request whose poses need no correction. The caller sets the reply's `where`.
void managers_answer_corrected(World *world, Ghost *ghost, const SenseRequest *request,
                               SenseReply *reply);

// Starts the managers if they have not, and steps them up to this tick.
void managers_advance(World *world, uint64_t tick);

#endif
