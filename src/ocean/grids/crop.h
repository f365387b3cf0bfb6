// Which part of a grid file a scene holds.
#ifndef GHOSTPOOL_OCEAN_GRIDS_CROP_H
#define GHOSTPOOL_OCEAN_GRIDS_CROP_H

#include "ocean/grids/grid_file.h"
#include "ocean/grids/projection.h"

typedef struct {
    GridWindow window; // with no rows if it is empty
    // In a grid that goes round the Earth: how many columns that takes. The window then goes on
    // from the first column after so many. Else 0.
    size_t period;
} Crop;

// The cells that cover this many metres north and east, about the site's origin.
Crop crop_about_origin(const GridFile *file, const Projection *projection, Vec3 size);

// The coordinates of its columns or rows, for the caller to free.
Ruler crop_columns(const GridFile *file, const Crop *crop);
Ruler crop_rows(const GridFile *file, const Crop *crop);

// The coordinates in the middle of a grid.
MapPoint middle_of(const Ruler *columns, const Ruler *rows);

#endif
