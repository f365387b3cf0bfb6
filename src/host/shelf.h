// The meshes that some edits will need, loaded ahead so that making the edits is quick.
#ifndef GHOSTPOOL_HOST_SHELF_H
#define GHOSTPOOL_HOST_SHELF_H

#include "world/view.h"

typedef struct {
    Obstacle obstacle;
    Shape *shape; // NULL until it is loaded, or if it cannot be
    Error error;
    double seconds; // that it took
} ShelvedMesh;

// It shares nothing with a world, so any one thread may load it. A zeroed one is empty.
typedef struct {
    Manifest *files; // NULL while it wants nothing
    size_t count, capacity;
    ShelvedMesh *meshes;
} Shelf;

// Takes over the obstacle. Its files must be in the shelf's manifest, or beside that.
void shelf_want(Shelf *shelf, Obstacle obstacle);
void shelf_load(Shelf *shelf);
void shelf_clear(Shelf *shelf);

// NULL if that mesh was not wanted. It accepts no shelf.
const ShelvedMesh *shelf_find(const Shelf *shelf, const Obstacle *obstacle);

#endif
