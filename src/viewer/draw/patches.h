// A relief as a tree of square patches. Each has the same number of cells, and gives way to four
// finer ones where those would be seen, so a frame's triangles depend on the screen and not on the
// grid. Nothing here needs OpenGL.
#ifndef GHOSTPOOL_VIEWER_DRAW_PATCHES_H
#define GHOSTPOOL_VIEWER_DRAW_PATCHES_H

#include "geometry/mesh.h"
#include "geometry/relief.h"
#include "viewer/camera.h"

enum { PATCH_CELLS = 16, MOST_PATCHES = 256 };

// It has every `stride`th node from that row and column on.
typedef struct {
    size_t row, column, stride;
} Patch;

// Those that cover what is seen of the relief, when that is shifted by `shift`. `seen` is the
// screen.
size_t patches_choose(const Relief *relief, Vec3 shift, const Gaze *gaze, Area seen,
                      Patch chosen[MOST_PATCHES]);

// Its vertices come in pairs: a position in the relief's frame, then its upward normal. A skirt
// hangs from its edges, and hides the cracks beside a coarser patch.
Mesh patch_mesh(const Lattice *lattice, Patch patch, bool skirt);

#endif
