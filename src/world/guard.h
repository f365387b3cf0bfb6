// Keeps edits and restarts SAFE_EDIT_GAP away from real robots: the world's own, and those of the
// worlds that it is linked to. One that has joined and given no pose is taken to be at its start.
// Each fails with ERROR_LINK, naming something that would come too near.
#ifndef GHOSTPOOL_WORLD_GUARD_H
#define GHOSTPOOL_WORLD_GUARD_H

#include "world/edit.h"

// For each obstacle that would be somewhere new, with the clock at `time`.
bool draft_is_safe(const Draft *draft, double time, Error *error);
// For each vehicle that has left its start.
bool vehicles_may_restart(const World *world, Error *error);

#endif
