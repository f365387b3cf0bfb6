// The part of a NetCDF, GeoTIFF or ESRI ASCII file that a scene needs, read into memory.
#ifndef GHOSTPOOL_OCEAN_GRIDS_GRID_H
#define GHOSTPOOL_OCEAN_GRIDS_GRID_H

#include "base/manifest.h"
#include "ocean/grids/projection.h"
#include "ocean/grids/quantity.h"
#include "ocean/ruler.h"
#include "ocean/sea_spec.h"

enum { GRID_NAME_SIZE = 1024, GRID_WORD_SIZE = 128 };

// A grid is held whole up to so many values. A larger one with no crop is cut to a tenth of that.
#define MOST_GRID_VALUES 5e7

// What a scene says of a file. Text that it leaves out is empty.
typedef struct {
    char file[GRID_NAME_SIZE];
    char crs[GRID_NAME_SIZE];
    char variable[GRID_WORD_SIZE], units[GRID_WORD_SIZE];
    Sense sense;
} GridSource;

typedef struct {
    const GridSource *source;
    Quantity quantity;
    const SeaSpec *sea; // for its origin and its crop
    Manifest *files;
    double bytes_a_value;  // that the caller will need, so that it can be refused at once
    const Notifier *notes; // warnings, and the progress of a long load
} GridRequest;

// Heights are metres down, and have one depth and one time. The rest is in the units of field.h.
typedef struct {
    Ruler times, depths, rows, columns; // all rise; times are seconds since 1970
    float *values;                      // as in a SeaField
    Projection *projection;
    bool is_absent;     // it failed only because the file holds no such quantity of the water
    bool is_along_axes; // a current counts along the rows or columns, wherever north is
} Grid;

// Fails with ERROR_INPUT, naming the file. Clear the grid whatever happens.
bool grid_load(const GridRequest *request, Grid *grid, Error *error);
void grid_clear(Grid *grid);

// Whether the process may take this much more memory. If not, it fails with ERROR_INPUT in words
// that follow a name.
bool grid_fits_memory(double bytes, Error *error);

#endif
