// What a scene says of its seabed, its ice and its files of water. It opens none of them.
#ifndef GHOSTPOOL_SCENE_SITE_H
#define GHOSTPOOL_SCENE_SITE_H

#include "ocean/field.h"
#include "ocean/grids/grid.h"
#include "ocean/landform.h"
#include "scene/yaml.h"

enum { MOST_FIELD_FILES = 8 };

typedef enum { COVER_NONE, COVER_GENERATED, COVER_GRID } CoverKind;

// A seabed that is not flat, or ice.
typedef struct {
    CoverKind kind;
    Place place;
    GridSource source;
    Landform form;
} Cover;

typedef struct {
    Place place;
    GridSource source;
    char variables[FIELD_KINDS][GRID_WORD_SIZE]; // empty to go by the file's own names
} FieldFile;

// One block of memory.
typedef struct SiteSpec {
    Cover bed, ice;
    size_t field_count;
    FieldFile fields[MOST_FIELD_FILES];
    double start; // of the world's clock, in seconds since 1970; NaN for the fields' first time
    Place start_place;
} SiteSpec;

#endif
