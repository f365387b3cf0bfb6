// The edits of a far world, as its replica makes them. The far world cannot know just where the
// robot is, least of all in an outage, so an obstacle that would land within SAFE_EDIT_GAP of it is
// held back here: it stays where it was, or away, until the robot is clear. The host's history is
// always of what was made, so a recording repeats what the robot met.
#ifndef GHOSTPOOL_HOST_FAR_EDITS_H
#define GHOSTPOOL_HOST_FAR_EDITS_H

#include "host/edits.h"

// A zeroed one is ready.
typedef struct {
    View *view; // the far world's
    History history;
    bool incomplete; // `view` lacks some of `history`
    uint64_t revision, releases;
    size_t held_count;
    size_t *held;   // indices in `view`
    char note[256]; // names them, for a person; "" if there are none
} FarEdits;

void far_edits_clear(FarEdits *self);

// `was` is what the world's clock would read had this news not set it. Fails with
// ERROR_INPUT, and then has the edits before the one that failed.
bool far_edits_take(FarEdits *self, Host *host, const EditSite *site, const Gpool__Witness *edits,
                    double was, Error *error);

// Lets in those that the robot is now clear of.
void far_edits_release(FarEdits *self, Host *host);

#endif
