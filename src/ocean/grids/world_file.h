// A world file (.tfw): six numbers that say where a plain TIFF lies.
#ifndef GHOSTPOOL_OCEAN_GRIDS_WORLD_FILE_H
#define GHOSTPOOL_OCEAN_GRIDS_WORLD_FILE_H

#include "ocean/grids/grid_file.h"

// Turns the file's rows and columns from numbers into coordinates. `text` is cut up, and is NULL if
// there is no world file. Fails as in grid_file.h.
bool world_file_place(char *text, GridFile *file, Error *error);

#endif
