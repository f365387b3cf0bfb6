// Changes to a world's obstacles. They are gathered in a draft, so that many cost one new view.
#ifndef GHOSTPOOL_WORLD_EDIT_H
#define GHOSTPOOL_WORLD_EDIT_H

#include "world/world.h"

// Nothing may appear nearer than this to a live ghost's hull, in metres, unless it is forced.
#define SAFE_EDIT_GAP 0.5

typedef struct {
    World *world;
    View view; // only its obstacles and bodies, which the draft owns
    size_t obstacle_capacity, body_capacity;
} Draft;

Draft draft_from(World *world, const View *view);
void draft_discard(Draft *draft);
// Makes it the world's view, and discards it.
void draft_commit(Draft *draft, uint64_t revision);

// Adding loads the shape. It and finding fail with ERROR_INPUT. Waypoints move with the start.
bool draft_add(Draft *draft, const Obstacle *obstacle, Error *error);
bool draft_find(const Draft *draft, const char *name, size_t *index, Error *error);
void draft_move(Draft *draft, size_t index, Pose start);
void draft_remove(Draft *draft, size_t index);

// Whether each obstacle that would be somewhere new, with the clock at `time`, keeps its distance
// from the ghosts. Fails with ERROR_LINK, naming one that does not.
bool draft_is_safe(const Draft *draft, double time, Error *error);

#endif
