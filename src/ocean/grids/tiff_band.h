// libgeotiff and libtiff, loaded on demand, and one band of a picture in strips or tiles. Failures
// are as in grid_file.h.
#ifndef GHOSTPOOL_OCEAN_GRIDS_TIFF_BAND_H
#define GHOSTPOOL_OCEAN_GRIDS_TIFF_BAND_H

#include "ocean/grids/on_demand.h"

#include <geotiff/geo_normalize.h>
#include <geotiff/xtiffio.h>

// clang-format off
#define TIFF_FUNCTIONS(X) \
    X(XTIFFOpen) X(XTIFFClose) X(TIFFSetErrorHandler) X(TIFFSetWarningHandler) X(TIFFGetField) \
    X(TIFFGetFieldDefaulted) X(TIFFFindField) X(TIFFFieldPassCount) X(TIFFIsTiled) \
    X(TIFFComputeTile) X(TIFFComputeStrip) X(TIFFReadEncodedTile) X(TIFFReadEncodedStrip) \
    X(TIFFReadDirectory) X(TIFFGetStrileOffsetWithErr) \
    X(GTIFNewEx) X(GTIFFree) X(GTIFKeyGetSHORT) X(GTIFImageToPCS) X(GTIFAllocDefn) \
    X(GTIFFreeDefn) X(GTIFGetDefn) X(GTIFGetProj4Defn) X(GTIFFreeMemory)
// clang-format on

typedef struct {
    TIFF_FUNCTIONS(DEMAND_MEMBER)
} TiffLibrary;
extern TiffLibrary tiff; // filled by tiff_band_open

typedef struct {
    TIFF *file;
    bool tiled;
    uint32_t width, height, block_width, block_height;
    uint16_t bits, format;
    uint16_t plane, first, stride; // the last two are in samples: to the first pixel's, and on
    void *block;                   // the last that was read
    bool is_blank;                 // the file leaves that block out
} TiffBand;

// The first band of the first picture. A band starts zeroed; close it whatever happens.
bool tiff_band_open(TiffBand *band, const char *path, Error *error);
// The alpha band or the mask that is 0 where `heights` has no data. With none, `file` stays NULL.
bool tiff_band_open_mask(TiffBand *mask, const TiffBand *heights, const char *path, Error *error);
void tiff_band_close(TiffBand *band);

// Reads so many rows of the block that has this corner.
bool tiff_band_read(TiffBand *band, uint32_t top, uint32_t left, size_t rows, Error *error);
// In that block; NaN in one that is blank.
double tiff_band_sample(const TiffBand *band, size_t row, size_t column);

// Sets the error from libtiff's last complaint, and is false.
bool tiff_refuse_as_damaged(Error *error);

#endif
