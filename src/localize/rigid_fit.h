// Slides and turns a whole log of observations, as one piece, until its echoes lie on the walls.
// It finds the nearest such place, which may not be the best.
#ifndef GHOSTPOOL_LOCALIZE_RIGID_FIT_H
#define GHOSTPOOL_LOCALIZE_RIGID_FIT_H

#include "localize/wall_match.h"

typedef struct {
    const Walls *walls;
    const Heard *heard;
    size_t count, stride; // only every stride-th is used
    Vec3 pivot;           // a reported position, about which the log turns
} FitLog;

// Symmetric, over x, y and heading.
typedef struct {
    Vec3 x, y, z;
} Matrix;

Matrix matrix_inverse(Matrix matrix);

// A placement has the pivot's true x and y, and as z the turn.
Correction placement_correction(const FitLog *logged, Vec3 placement);

typedef struct {
    Vec3 placement;
    double expected, matched; // how many observations should have met a wall, and how many did
    double evidence;          // as in Blend, summed
    double residual;          // RMS of those that matched, in metres
    Matrix information;       // the inverse of the placement's covariance
    Matrix support;           // as that, had each match a deviation of 1 m along its wall's normal
} RigidFit;

// `reach` is roughly how far off the placement may be, in metres.
RigidFit rigid_fit(const FitLog *logged, Vec3 placement, double reach);

#endif
