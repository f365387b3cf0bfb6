// What is shown of the command link: the packets on the air, and what became of the last few. Times
// are on the world's clock.
#ifndef GHOSTPOOL_WORLD_SHOWN_POST_H
#define GHOSTPOOL_WORLD_SHOWN_POST_H

#include "base/robot_spec.h"

#include <stdint.h>

enum { SHOWN_FLIGHTS = 64, SHOWN_FATES = 64, SHOWN_CAUSES = 24, POST_WORD_SIZE = 16 };

// These have the same numbers on the wire.
typedef enum {
    POST_SENT,
    POST_RECEIVED,
    POST_LOST,
    POST_REFUSED,
    POST_FIX,
    POST_NO_FIX,
    POST_STEPS
} PostStep;
#define POST_STEP_NAMES                                                                            \
    ((const char *const[]){"sent", "received", "lost", "refused", "fix", "no fix", NULL})

static inline bool post_step_fails(PostStep step) {
    return step == POST_LOST || step == POST_REFUSED || step == POST_NO_FIX;
}

// As gpool.Flight.
typedef struct {
    char sender[NAME_SIZE], addressee[NAME_SIZE]; // "" for all
    bool acoustic;
    Vec3 origin;
    double start, end, speed, range;
} ShownFlight;

typedef struct {
    PostStep step;
    double time;
    char from[NAME_SIZE], to[NAME_SIZE]; // for a fix, who asked and who was fixed; "" for all
    char medium[POST_WORD_SIZE], cause[POST_WORD_SIZE];
    char content[48]; // its text, or else its size or its purpose
} ShownFate;

typedef struct {
    uint64_t steps[POST_STEPS];
    size_t cause_count;
    struct {
        char name[POST_WORD_SIZE];
        uint64_t count;
    } causes[SHOWN_CAUSES]; // of the failures that the watcher has seen, the commonest first
} PostTally;

// A zeroed one is empty.
typedef struct {
    size_t flight_count;
    ShownFlight flights[SHOWN_FLIGHTS];
    uint64_t fate_count; // fate i is at fates[i % SHOWN_FATES]
    ShownFate fates[SHOWN_FATES];
    PostTally tally;
} ShownPost;

// The newest has age 0. NULL beyond the oldest.
static inline const ShownFate *shown_post_fate(const ShownPost *post, size_t age) {
    return age < post->fate_count && age < SHOWN_FATES
               ? &post->fates[(post->fate_count - 1 - age) % SHOWN_FATES]
               : NULL;
}

#endif
