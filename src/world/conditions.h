// What a world's terrain and sea have at one place, with nothing made up where they have no data.
#ifndef GHOSTPOOL_WORLD_CONDITIONS_H
#define GHOSTPOOL_WORLD_CONDITIONS_H

#include "ocean/sea.h"
#include "world/view.h"

// These have the same numbers on the wire.
typedef enum {
    GROUND_SEA,     // the seabed is under water here
    GROUND_NONE,    // the scene has no seabed
    GROUND_LAND,    // it is at or above the surface
    GROUND_NO_DATA, // its grid has a hole here
    GROUND_OUTSIDE, // beyond its grid
} Ground;

// Sets the seabed's depth, which is negative on land and NaN where there is none.
Ground ground_at(const View *view, Vec3 at, double *depth);

// The depth of the ice's underside, or NaN in open water.
double ice_at(const View *view, Vec3 at);

// In NED and SI. What is not known is NaN.
typedef struct {
    Ground ground;
    double seabed, ice;
    Gap gap; // the worst of the fields'
    Water water;
    Vec3 current, wind, magnetic_field;
    double surface; // as sea_surface
} Conditions;

Conditions conditions_at(const View *view, const Sea *sea, Vec3 at, double time);

// Whether the scene has a grid that a robot could leave.
bool scene_has_edges(const Scene *scene);

// Each finishes "this place ...", or is NULL if nothing is wrong.
const char *ground_trouble(Ground ground);
const char *gap_trouble(Gap gap);
// The worst of those, and of the ice's grid.
const char *data_trouble(const View *view, const Sea *sea, Vec3 at, double time);
// That, or that the seabed has a depth here but no surface.
const char *place_trouble(const View *view, const Sea *sea, Vec3 at, double time);

#endif
