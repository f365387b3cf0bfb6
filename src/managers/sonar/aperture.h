// The rays of a sonar that gives pictures. A column is a sheet of rays from the top of a beam to
// its bottom. Columns are cast four at a time, as a tile: four beams, or one that is split.
#ifndef GHOSTPOOL_MANAGERS_SONAR_APERTURE_H
#define GHOSTPOOL_MANAGERS_SONAR_APERTURE_H

#include "geometry/raycaster.h"
#include "managers/sonar/pinging.h"

enum { TILE_COLUMNS = 4 };

typedef struct {
    float cosine, sine; // of its angle below the sensor's x-y plane
    float weight;       // its share of a beam's power, there and back
} Elevation;

typedef struct {
    const Pinging *pinging; // borrowed
    PoolSight sight;
    size_t rays;  // in a column
    size_t split; // columns in a beam: 1, or TILE_COLUMNS where beams leave gaps between them
    size_t tiles;
    double step; // radians from one ray to the next
    Elevation *elevations;
} Aperture;

// What one ray meets. For nothing, only the range is set.
typedef struct {
    float range;        // INFINITY for nothing
    float incidence;    // the cosine of the angle to the surface's normal
    float reflectivity; // of the surface
    uint32_t id;
} Landing;

// In place of ID_POOL, which is then its walls.
#define ID_POOL_FLOOR (UINT32_MAX - 1)
#define ID_WATER_SURFACE UINT32_MAX

// Each array has TILE_COLUMNS items for the first ray, then as many for the next.
typedef struct {
    size_t columns; // fewer than TILE_COLUMNS in a last tile
    float *directions, *limits;
    RayHit *hits;
    Landing *ghost, *pool; // the ghost's has the pool too, if fusion is `virtual`
} Tile;

void aperture_open(Aperture *aperture, const Pinging *pinging);
void aperture_close(Aperture *aperture);

Tile tile_new(const Aperture *aperture);
void tile_free(Tile *tile);

// Fills the tile's directions, which are in the sensor's frame, and then its landings.
void tile_aim(const Aperture *aperture, size_t index, Tile *tile);
void tile_cast(const Aperture *aperture, size_t index, Tile *tile);

// The direction in the world of one of a tile's rays.
Vec3 tile_direction(const Aperture *aperture, const Tile *tile, size_t ray);

// The power of a line array at `angle` from its axis, one way. `width` is its full angle at half
// power. Beyond the main lobe it is 0.
double main_lobe(double angle, double width);

#endif
