#include "world/conditions.h"

#include "scene/site.h"

static ReliefCover depth_of(const Body *body, Vec3 at, double *depth) {
    return relief_depth(body->shape->relief, vec_sub(at, body->pose.position), depth);
}

Ground ground_at(const View *view, Vec3 at, double *depth) {
    double flat = view->terrain.beyond ? beyond_seabed(view->terrain.beyond, at) : view->seabed;
    *depth = flat < INFINITY ? flat : NAN;
    if (!view->terrain.bed.shape)
        return isnan(*depth) ? GROUND_NONE : GROUND_SEA;
    ReliefCover cover = depth_of(&view->terrain.bed, at, depth);
    return cover == RELIEF_OUTSIDE ? GROUND_OUTSIDE
           : cover == RELIEF_HOLE  ? GROUND_NO_DATA
           : *depth > 0            ? GROUND_SEA
                                   : GROUND_LAND;
}

double ice_at(const View *view, Vec3 at) {
    double draft = NAN;
    if (view->terrain.ice.shape)
        depth_of(&view->terrain.ice, at, &draft);
    return draft > 0 ? draft : NAN;
}

static Gap worst_gap(const Sea *sea, FieldKind first, FieldKind last, Vec3 at, double time) {
    Gap worst = GAP_NONE;
    for (FieldKind kind = first; kind <= last; kind++) {
        Gap gap = sea_gap(sea, kind, at, time);
        worst = gap > worst ? gap : worst;
    }
    return worst;
}

Conditions conditions_at(const View *view, const Sea *sea, Vec3 at, double time) {
    Conditions found = {.ice = ice_at(view, at),
                        .gap = worst_gap(sea, 0, FIELD_KINDS - 1, at, time),
                        .water = sea_water(sea, at, time),
                        .current = sea_current(sea, at, time),
                        .wind = sea_wind(sea, time),
                        .magnetic_field = sea_magnetic_field(sea, at),
                        .surface = sea_surface(sea, at, time)};
    found.ground = ground_at(view, at, &found.seabed);
    bool dry = found.ground == GROUND_LAND;
    bool any = found.gap != GAP_NONE;
    if (dry || (any && sea_gap(sea, FIELD_TEMPERATURE, at, time)))
        found.water.temperature = NAN;
    if (dry || (any && sea_gap(sea, FIELD_SALINITY, at, time)))
        found.water.salinity = NAN;
    if (isnan(found.water.temperature + found.water.salinity))
        found.water.sound_speed = found.water.density = NAN;
    if (dry || (any && worst_gap(sea, FIELD_NORTHWARD, FIELD_DOWNWARD, at, time)))
        found.current = (Vec3){NAN, NAN, NAN};
    return found;
}

bool scene_has_edges(const Scene *scene) {
    return scene->site->bed.kind != COVER_NONE || scene->site->ice.kind == COVER_GRID ||
           scene->site->field_count > 0;
}

const char *ground_trouble(Ground ground) {
    return ground == GROUND_LAND      ? "is on land"
           : ground == GROUND_NO_DATA ? "is where the seabed's grid has no data"
           : ground == GROUND_OUTSIDE ? "is outside the seabed's grid"
                                      : NULL;
}

const char *gap_trouble(Gap gap) {
    static const char *const TROUBLES[] = {
        [GAP_TIME] = "is outside the times of the water's fields",
        [GAP_DEEP] = "is above the first or below the deepest data of the water's fields",
        [GAP_EMPTY] = "is on land, or where the water's fields have no data",
        [GAP_OUTSIDE] = "is outside the grid of the water's fields"};
    return TROUBLES[gap];
}

const char *data_trouble(const View *view, const Sea *sea, Vec3 at, double time) {
    double depth = 0;
    const char *trouble = ground_trouble(ground_at(view, at, &depth));
    if (!trouble && view->terrain.ice_is_grid &&
        depth_of(&view->terrain.ice, at, &depth) == RELIEF_OUTSIDE)
        trouble = "is outside the ice's grid";
    return trouble ? trouble : gap_trouble(worst_gap(sea, 0, FIELD_KINDS - 1, at, time));
}

const char *place_trouble(const View *view, const Sea *sea, Vec3 at, double time) {
    const char *trouble = data_trouble(view, sea, at, time);
    const Body *bed = &view->terrain.bed;
    if (!trouble && bed->shape &&
        !relief_spans(bed->shape->relief, vec_sub(at, bed->pose.position)))
        trouble = "is beside a gap in the seabed's grid, where sonars and hulls meet nothing";
    return trouble;
}
