// Picking, dragging, adding and deleting obstacles, and saving the result. The world has the last
// word: an obstacle is drawn only where the world says that it is.
#ifndef GHOSTPOOL_VIEWER_EDITOR_H
#define GHOSTPOOL_VIEWER_EDITOR_H

#include "viewer/sight.h"

enum { MOST_UNDONE = 64, MOST_QUEUED_EDITS = 16 };

// An edit, and what it takes to undo it. It owns the definition.
typedef struct {
    Gpool__Edit__Action action;
    char name[NAME_SIZE];
    Pose pose, before; // of a move
    char *definition;  // of what is added or removed
    bool force;
    bool undoes;      // an earlier one, and is not to be undone itself
    uint64_t gesture; // the moves of one drag are undone together
} Change;

// Start it with only the first two set.
typedef struct {
    Feed *feed;
    const char *save_as; // may be NULL
    char selected[NAME_SIZE];
    bool force; // edits may land near a live robot
    // Private.
    bool dragging, moved;
    Vec3 grip; // the point that was grabbed, from the obstacle's origin
    Pose wanted, before;
    uint64_t gestures;
    size_t queued, done;
    Change queue[MOST_QUEUED_EDITS], history[MOST_UNDONE];
    double next_at;
    char *saved_to;
} Editor;

void editor_clear(Editor *editor);

// Sends what is waiting, and takes the answers.
void editor_advance(Editor *editor, double clock);
bool editor_is_busy(const Editor *editor);

// `pointer` is NULL if it is not over the world.
Grasp editor_grasp(const Editor *editor, const Ray *pointer);

// Selects what the ray meets, if anything. True if that can be dragged.
bool editor_grab(Editor *editor, Ray ray);
// Takes it along the level of the grip or, if `upright`, up and down.
void editor_drag(Editor *editor, Ray ray, bool upright);
void editor_drop(Editor *editor);

// These act on the selected obstacle. The turn is about the upright.
void editor_nudge(Editor *editor, Vec3 shift, double turn);
void editor_remove(Editor *editor);

// `size` is roughly how large it is to be.
void editor_add(Editor *editor, ObstacleShape shape, Vec3 position, double size);
void editor_undo(Editor *editor);
void editor_save(Editor *editor);

#endif
