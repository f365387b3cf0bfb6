// The way that sound takes between two depths, through water whose speed changes only with depth.
// Metres and seconds; depths count down from the surface.
#ifndef GHOSTPOOL_OCEAN_SOUND_PATH_H
#define GHOSTPOOL_OCEAN_SOUND_PATH_H

#include <stdbool.h>
#include <stddef.h>

enum { MOST_SOUND_LAYERS = 32 };

// What scattering leaves of a sound in the deepest shadow, in decibels below a straight path's.
#define DEEPEST_SHADOW 40.0

// The speed is linear between the depths, which increase from 0.
typedef struct {
    size_t count; // 1 for water that is the same everywhere
    double depths[MOST_SOUND_LAYERS + 1], speeds[MOST_SOUND_LAYERS + 1];
    bool has_bed; // the last depth is the seabed, which sends some sound into shadows
} SoundLayers;

// Keeps the fewest of `count` samples that give the rest within 0.1 m/s.
SoundLayers sound_layers_fit(const double *depths, const double *speeds, size_t count,
                             bool has_bed);
double sound_layers_speed(const SoundLayers *layers, double depth);

typedef struct {
    double time;
    double loss; // decibels, beyond those of a straight path: where rays fan out, or none arrives
    double dip;  // of the direction from which it arrives: radians below the horizontal
} SoundPath;

// The first ray that arrives or, in a shadow zone, the sound that creeps along its edge. `range` is
// horizontal.
SoundPath sound_path(const SoundLayers *layers, double from_depth, double to_depth, double range);

#endif
