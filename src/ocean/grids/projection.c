#include "ocean/grids/projection.h"

#include "base/memory.h"
#include "ocean/grids/grid_file.h"
#include "ocean/grids/proj_context.h"

#include <ctype.h>
#include <string.h>

struct Projection {
    GeoPoint origin;
    bool is_local, in_degrees;
    double factor; // from the file's unit to the system's
    HeightSystem heights;
    PJ_CONTEXT *context;
    PJ *from_degrees; // NULL where there is no need
};

// The caller frees it.
static char *spelt_for_proj(const char *crs) {
    if (crs[0] && !crs[strspn(crs, "0123456789")])
        return string_format("EPSG:%s", crs);
    if (strncasecmp(crs, "UTM", 3) == 0) {
        char *end = NULL;
        long zone = strtol(crs + strcspn(crs, "0123456789"), &end, 10);
        int side = toupper((unsigned char)end[strspn(end, " ")]);
        if (zone >= 1 && zone <= 60 && (side == 'N' || side == 'S'))
            return string_format("EPSG:%ld", (side == 'N' ? 32600 : 32700) + zone);
    }
    return string_format("%s%s", crs, crs[0] == '+' && !strstr(crs, "type=") ? " +type=crs" : "");
}

typedef struct {
    double unit; // of the first level axis; 0 if there is none
    bool in_degrees;
    HeightSystem heights;
} Axes;

// Takes over the system, which may be NULL.
static void learn_axes(PJ_CONTEXT *context, PJ *system, Axes *axes) {
    PJ_TYPE type = system ? proj.proj_get_type(system) : PJ_TYPE_UNKNOWN;
    if (type == PJ_TYPE_BOUND_CRS) {
        learn_axes(context, proj.proj_get_source_crs(context, system), axes);
    } else if (type == PJ_TYPE_COMPOUND_CRS) {
        for (int part = 0; part < 2; part++)
            learn_axes(context, proj.proj_crs_get_sub_crs(context, system, part), axes);
    } else if (system) {
        PJ *own = proj.proj_crs_get_coordinate_system(context, system);
        double size = 0;
        const char *direction = "", *unit = "";
        if (own)
            proj.proj_cs_get_axis_info(context, own, 0, NULL, NULL, &direction, &size, &unit, NULL,
                                       NULL);
        if (type == PJ_TYPE_VERTICAL_CRS)
            axes->heights = (HeightSystem){size, strcmp(direction, "down") == 0};
        else if (axes->unit == 0)
            *axes = (Axes){size, strncasecmp(unit, "degree", 6) == 0, axes->heights};
        proj.proj_destroy(own);
    }
    proj.proj_destroy(system);
}

HeightSystem height_system_named(const char *crs) {
    PJ_CONTEXT *context = sealed_proj_context(&(Error){0});
    Axes axes = {0};
    if (context) {
        learn_axes(context, proj.proj_create(context, crs), &axes);
        proj.proj_context_destroy(context);
    }
    return axes.heights;
}

HeightSystem projection_heights(const Projection *projection) {
    return projection->heights;
}

static bool ask_proj(Projection *self, const char *crs, double metres_per_unit, Error *error) {
    if (!(self->context = sealed_proj_context(error)))
        return false;
    Axes axes = {0};
    learn_axes(self->context, proj.proj_create(self->context, crs), &axes);
    self->in_degrees = axes.in_degrees;
    self->heights = axes.heights;
    if (metres_per_unit > 0 && !axes.in_degrees && fabs(metres_per_unit / axes.unit - 1) > 1e-5)
        self->factor = metres_per_unit / axes.unit;
    PJ *as_defined = proj.proj_create_crs_to_crs(self->context, "EPSG:4326", crs, NULL);
    if (as_defined)
        self->from_degrees = proj.proj_normalize_for_visualization(self->context, as_defined);
    proj.proj_destroy(as_defined);
    if (!self->from_degrees || axes.unit == 0)
        return FAIL(error, ERROR_INPUT,
                    "is in the unknown system '%.60s'; give one such as 'crs: EPSG:32633', "
                    "'crs: degrees' or 'crs: local'",
                    crs);
    return true;
}

Projection *projection_open(const char *crs, double metres_per_unit, GeoPoint origin,
                            Error *error) {
    char *spelt = spelt_for_proj(crs);
    Projection *self = memory_new(1, sizeof *self);
    *self = (Projection){.origin = origin,
                         .is_local = strcasecmp(spelt, CRS_LOCAL) == 0,
                         .in_degrees = strcasecmp(spelt, CRS_DEGREES) == 0 ||
                                       strcasecmp(spelt, "EPSG:4326") == 0,
                         .factor = 1};
    if (self->is_local && metres_per_unit > 0)
        self->factor = metres_per_unit;
    bool opened =
        self->is_local || self->in_degrees || ask_proj(self, spelt, metres_per_unit, error);
    free(spelt);
    if (opened)
        return self;
    projection_close(self);
    return NULL;
}

void projection_close(Projection *projection) {
    if (projection && projection->context) {
        proj.proj_destroy(projection->from_degrees);
        proj.proj_context_destroy(projection->context);
    }
    free(projection);
}

bool projection_is_local(const Projection *projection) {
    return projection->is_local;
}

bool projection_is_in_degrees(const Projection *projection) {
    return projection->in_degrees;
}

static MapPoint transform(const Projection *self, PJ_DIRECTION way, MapPoint point) {
    if (!self->from_degrees)
        return point;
    PJ_COORD moved = proj.proj_trans(self->from_degrees, way,
                                     (PJ_COORD){{point.column, point.row, 0, HUGE_VAL}});
    return (MapPoint){moved.v[0], moved.v[1]};
}

GeoPoint projection_to_geo(const Projection *projection, MapPoint point) {
    point =
        transform(projection, PJ_INV,
                  (MapPoint){point.column * projection->factor, point.row * projection->factor});
    return (GeoPoint){point.row * DEGREE, angle_wrap(point.column * DEGREE)};
}

Vec3 projection_to_site(const Projection *projection, MapPoint point) {
    if (projection->is_local)
        return vec_scale((Vec3){point.row, point.column, 0}, projection->factor);
    return geo_to_local(projection->origin, projection_to_geo(projection, point));
}

MapPoint projection_from_site(const Projection *projection, Vec3 at, double near) {
    MapPoint point = {at.y, at.x};
    if (!projection->is_local) {
        GeoPoint place = geo_from_local(projection->origin, at);
        point = transform(projection, PJ_FWD,
                          (MapPoint){place.longitude / DEGREE, place.latitude / DEGREE});
    }
    if (projection->in_degrees)
        point.column = near + remainder(point.column - near, 360);
    return (MapPoint){point.column / projection->factor, point.row / projection->factor};
}
