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

// The shape of the view's obstacle of that name, if it is the same; or NULL. It is borrowed.
Shape *shape_in_view(const View *view, const Obstacle *obstacle);

// Adding loads the shape, unless it is given. It and finding fail with ERROR_INPUT. Waypoints move
// with the start.
bool draft_add(Draft *draft, const Obstacle *obstacle, Shape *loaded, Error *error);
bool draft_find(const Draft *draft, const char *name, size_t *index, Error *error);
void draft_move(Draft *draft, size_t index, Pose start);
void draft_remove(Draft *draft, size_t index);

#endif
