#include "ocean/grids/hdf5_links.h"

#include "ocean/grids/on_demand.h"

#include <stdint.h>

// From HDF5's headers, which lie in a different folder on each system. They hold from 1.10 on.
typedef int64_t Handle;
typedef int Visitor(Handle group, const char *name, const int *link_type, void *context);
enum { HARD_LINK = 0, SOFT_LINK = 1, VIRTUAL_LAYOUT = 3, BY_NAME = 0, IN_ANY_ORDER = 2 };

static struct {
    int (*visit_links)(Handle group, int index, int order, Visitor *visitor, void *context);
    int (*report_errors)(Handle stack, void *reporter, void *context);
    Handle (*open_file)(const char *path, unsigned flags, Handle properties);
    Handle (*open_values)(Handle group, const char *name, Handle properties);
    Handle (*properties_of)(Handle values);
    int (*count_outside)(Handle properties);
    int (*layout_of)(Handle properties);
    int (*release)(Handle any);
} hdf5;

#define OTHER_FUNCTIONS                                                                            \
    "H5Eset_auto2", "H5Fopen", "H5Dopen2", "H5Dget_create_plist", "H5Pget_external_count",         \
        "H5Pget_layout", "H5Idec_ref", NULL

// 1, which ends the visit, for a link that leads outside.
static int look_at_link(Handle group, const char *name, const int *link_type, void *context) {
    (void)context;
    if (*link_type != HARD_LINK)
        return *link_type != SOFT_LINK;
    Handle values = hdf5.open_values(group, name, 0);
    if (values < 0) // a group or a type
        return 0;
    Handle properties = hdf5.properties_of(values);
    bool outside =
        hdf5.count_outside(properties) != 0 || hdf5.layout_of(properties) == VIRTUAL_LAYOUT;
    hdf5.release(properties);
    hdf5.release(values);
    return outside;
}

bool hdf5_stands_alone(const char *const *libraries, const char *path, Error *error) {
    if (!load_on_demand("libnetcdf-dev", libraries, (const char *[]){"H5Lvisit2", OTHER_FUNCTIONS},
                        &hdf5, &(Error){0}) &&
        !load_on_demand("libnetcdf-dev", libraries, (const char *[]){"H5Lvisit", OTHER_FUNCTIONS},
                        &hdf5, error))
        return false;
    hdf5.report_errors(0, NULL, NULL);
    Handle file = hdf5.open_file(path, 0, 0);
    if (file < 0)
        return true;
    int found = hdf5.visit_links(file, BY_NAME, IN_ANY_ORDER, look_at_link, NULL);
    hdf5.release(file);
    return found == 0 ||
           FAIL(error, ERROR_INPUT,
                found > 0 ? "takes values from other files; make it one file, as with nccopy"
                          : "is damaged or cut short; copy or export it again");
}
