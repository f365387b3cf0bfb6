// See-through surfaces with a grid on them, such as a pool's lining and a flat seabed.
#ifndef GHOSTPOOL_VIEWER_DRAW_TILES_H
#define GHOSTPOOL_VIEWER_DRAW_TILES_H

#include "viewer/draw/solids.h"

typedef struct {
    Pose pose;
    double scale; // of the model
    Vec3 origin;  // of the grid, in the model's frame once that is scaled
    double pitch; // of the grid, in metres
    Colour colour;
    bool hatched;
    bool fades; // to nothing, one unit of the model from its origin
} Tiling;

// The model has normals, which face away from the side that is seen; from the other side it is not
// drawn.
// `*program` is made if it is 0.
void tiles_draw(GLuint *program, const Model *model, Tiling tiling, const Gaze *gaze,
                Screen screen);

// 1, 2 or 5 times a power of ten, and no more than `most`.
double round_step(double most);

#endif
