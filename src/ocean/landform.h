// Seabeds and ice that are made up: a level, a slope, roughness, sand waves and bumps. Metres and
// radians, in the world's frame.
#ifndef GHOSTPOOL_OCEAN_LANDFORM_H
#define GHOSTPOOL_OCEAN_LANDFORM_H

#include "base/maths.h"

#include <stdint.h>

enum { MOST_BUMPS = 256 };

// A mound, or a ridge along a line. It is `radius` from its crest to its foot.
typedef struct {
    Vec3 from, to;
    double radius;
    double height; // into the water; negative for a hollow
} Bump;

typedef struct {
    bool is_ice;
    double depth;      // at the centre, or the ice's draft
    Vec3 centre, size; // in x and y
    double cell;
    Vec3 slope;                   // metres down for each metre north and east
    double roughness, wavelength; // its root mean square, and the length of its largest features
    double wave_height, wave_length, wave_bearing;
    size_t bump_count;
    Bump bumps[MOST_BUMPS];
} Landform;

// Rows run along y, one after another in x.
size_t landform_rows(const Landform *form);
size_t landform_columns(const Landform *form);

// Fills that many nodes, with x and y from the centre. Ice thins to nothing at its edges, and where
// there is none z is NaN.
void landform_make(const Landform *form, uint64_t seed, float (*nodes)[3]);

// For ice: keeps a draft of zero or less only beside ice, as its edge, and makes the rest NaN.
void landform_open_leads(float (*nodes)[3], size_t rows, size_t columns);

#endif
