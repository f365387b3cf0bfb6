// An uploaded mesh that does not load until the test lets it: a square of 2 m, facing along x.
#ifndef GHOSTPOOL_TESTS_SLOW_MESH_H
#define GHOSTPOOL_TESTS_SLOW_MESH_H

#include "ghostpool.pb-c.h"

typedef struct {
    Gpool__Edit edit; // adds it as "wall"
    Gpool__File files[2], *list[2];
    char definition[128];
    const char *pipe;
} SlowMesh;

// Its files are in the scratch folder, under their hashes. It must not move.
void slow_mesh_make(SlowMesh *mesh, double north);
// Waits until something is loading it, and lets that go on. It cannot be loaded again.
void slow_mesh_let_load(const SlowMesh *mesh);

#endif
