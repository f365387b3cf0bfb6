// All of a bridge's fittings. Each call is fitting.h's, made for every one that is in use.
#ifndef GHOSTPOOL_BRIDGE_FITTINGS_H
#define GHOSTPOOL_BRIDGE_FITTINGS_H

#include "bridge/fitting.h"

enum { MOST_FITTINGS = 8 };

typedef struct {
    const Fitting *kind;
    void *self;
    size_t first_poll;
} Fitted;

// A zeroed one has none, and so has one that is closed.
typedef struct {
    size_t count;
    Fitted fitted[MOST_FITTINGS];
} Fittings;

// The berth must not move. Call fittings_close whatever happens.
bool fittings_open(Fittings *fittings, const Berth *berth, Error *error);
bool fittings_start(Fittings *fittings, double now, Error *error);
void fittings_close(Fittings *fittings);

double fittings_tick(Fittings *fittings, double now);
size_t fittings_prepare(Fittings *fittings, struct pollfd polls[MOST_FITTING_POLLS]);
void fittings_service(Fittings *fittings, const struct pollfd *polls, double now);
void fittings_take(Fittings *fittings, const Result *result, double now);
bool fittings_are_ready(const Fittings *fittings);

void fittings_add_status(Fittings *fittings, double now, char text[STATUS_TEXT_SIZE]);
uint64_t fittings_count_drops(const Fittings *fittings);
void fittings_tell_totals(const Fittings *fittings);
bool fittings_report(const Fittings *fittings, double now, FILE *output);

#endif
