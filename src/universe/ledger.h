// Who holds each vehicle that has ever crossed a border of one region, and its last known state.
// It alone decides that a vehicle has changed hands, and it passes worlds' dispatches on. It does
// no I/O, and any of its messages or theirs may be lost or repeated.
#ifndef GHOSTPOOL_UNIVERSE_LEDGER_H
#define GHOSTPOOL_UNIVERSE_LEDGER_H

#include "border.pb-c.h"
#include "host/scratch.h"
#include "net/region_keys.h"

#include <stdbool.h>

typedef struct {
    Gpool__Passage passage; // it owns the state
    bool settled;           // its holder's present run has taken it in
    double told;            // when that was last sent it
} LedgerEntry;

typedef struct {
    size_t provinces;
    void (*send)(void *context, size_t province, Gpool__BorderNews *news);
    void *context;
    // Private.
    size_t count, capacity, state_bytes;
    LedgerEntry *entries; // in the order of their keys
} Ledger;

void ledger_clear(Ledger *ledger);

// Only from that world's present run.
void ledger_take(Ledger *ledger, size_t sender, Gpool__Dispatch *dispatch, double now);

// For a new run of that world, once the last has ended: fills in its passages.
void ledger_restart(Ledger *ledger, size_t province, Gpool__Region *region, Scratch *scratch);

// For a world that has ended and will not start again: its guests go back to their own.
void ledger_evict(Ledger *ledger, size_t province);

#endif
