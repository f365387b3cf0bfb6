// What managers tell of as they step: it goes to a run's events, to subscribers and to recordings.
#ifndef GHOSTPOOL_WORLD_HAPPENING_H
#define GHOSTPOOL_WORLD_HAPPENING_H

#include <stddef.h>

// One key of a line of `run --events`.
typedef struct {
    const char *key;
    const char *text; // NULL for a number
    double number;    // written without a point if it is whole
} Particular;

// It is borrowed for the call.
typedef struct {
    double time;        // on the world's clock
    const char *kind;   // a literal: "collision", "diverged", "received"...
    const char *robot;  // to whom
    const char *detail; // a few words for subscribers and recordings, such as what was hit
    size_t count;
    const Particular *particulars;
} Happening;

// Either may be NULL. Both are called on the world's own thread.
typedef struct {
    void (*hear)(void *context, const Happening *happening);
    // Called often during a long step. A live world answers its ghosts' range requests here, so
    // their poses and `World.moving` may change, but nothing joins, leaves or is edited.
    void (*breathe)(void *context);
    void *context;
} Audience;

#endif
