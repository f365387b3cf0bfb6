// One variable of a grid file, opened but not yet read: what each format's reader gives. All of
// this blocks, and fails with ERROR_INPUT in words that follow the file's name.
#ifndef GHOSTPOOL_OCEAN_GRIDS_GRID_FILE_H
#define GHOSTPOOL_OCEAN_GRIDS_GRID_FILE_H

#include "base/error.h"
#include "ocean/grids/quantity.h"
#include "ocean/ruler.h"

enum { LONGEST_AXIS = 4000000 };

#define CRS_DEGREES "degrees" // longitude and latitude on WGS 84
#define CRS_LOCAL "local"     // metres east and north of the origin

#define ROTATED_GRID "is a rotated grid; make it north-up, as with gdalwarp"

typedef struct {
    size_t first_row, rows, first_column, columns;
} GridWindow;

// Takes part of a row as it is stored, with NaN for no data. It leaves out what is beyond the
// window.
typedef struct {
    void (*take)(void *context, size_t row, size_t column, const double *values, size_t count);
    void *context;
} GridSink;

// It owns all that it points to.
typedef struct GridFile {
    Ruler columns, rows; // eastward and northward coordinates of the cells' centres
    Ruler depths, times; // metres down, and seconds since 1970; no values if there is no such axis
    char *crs; // one of the above or anything that PROJ reads; NULL if the file does not say
    char *height_system;     // for PROJ too, if the file names one apart from that
    double metres_per_unit;  // if the coordinates' unit is known, but perhaps not the system's
    char *units;             // of the values; may be NULL
    double metres_per_value; // if they have none, but the system has; else 0
    double scale, offset;    // which unpack them
    Sense sense;
    bool is_sense_a_guess;
    bool is_absent;     // it failed only because it holds no such quantity of the water
    bool is_along_axes; // a current counts along the rows or columns, wherever north is
    bool is_unplaced;   // its rows and columns only count from 0: see world_file.h
    bool is_thickness;  // of ice, in place of its draft
    bool (*read)(struct GridFile *file, size_t time, size_t level, GridWindow window,
                 const GridSink *sink, Error *error);
    void (*close)(void *reader);
    void *reader;
} GridFile;

// Whatever happens, the caller clears the file. It starts zeroed, but for a scale of 1.
// `variable` may be NULL.
bool netcdf_open(GridFile *file, const char *path, Quantity quantity, const char *variable,
                 Error *error);
bool geotiff_open(GridFile *file, const char *path, Error *error);
bool esri_ascii_open(GridFile *file, const char *path, Error *error);

#endif
