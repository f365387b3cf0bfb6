// PROJ, loaded on demand, and kept from the network and from files.
#ifndef GHOSTPOOL_OCEAN_GRIDS_PROJ_CONTEXT_H
#define GHOSTPOOL_OCEAN_GRIDS_PROJ_CONTEXT_H

#include "ocean/grids/on_demand.h"

#include <proj.h>

// clang-format off
#define PROJ_FUNCTIONS(X) \
    X(proj_context_create) X(proj_context_destroy) X(proj_context_set_enable_network) \
    X(proj_log_level) X(proj_create_crs_to_crs) X(proj_normalize_for_visualization) \
    X(proj_destroy) X(proj_trans) X(proj_get_target_crs) X(proj_create) X(proj_get_type) \
    X(proj_crs_get_coordinate_system) X(proj_cs_get_axis_info) X(proj_get_source_crs) \
    X(proj_crs_get_sub_crs) X(proj_context_set_fileapi)
// clang-format on

typedef struct {
    PROJ_FUNCTIONS(DEMAND_MEMBER)
} ProjLibrary;
extern ProjLibrary proj; // filled by sealed_proj_context

// The caller destroys it. Fails as load_on_demand does.
PJ_CONTEXT *sealed_proj_context(Error *error);

#endif
