// The sea at the chosen robot, where the scene has one that moves or a bed that is not flat.
#include "viewer/panels/rows.h"
#include "world/conditions.h"

static Conditions conditions_of(const Sight *sight) {
    return conditions_at(sight->world->view, sight->world->sea, sight->robot->pose.position,
                         sight->feed->world_time);
}

static double height(const Sight *sight) {
    const Terrain *terrain = &sight->world->view->terrain;
    if (!sight->robot || !sight->robot->placed)
        return 0;
    int rows = (terrain->bed.shape != NULL) + (terrain->ice.shape != NULL) +
               (sea_waves(sight->world->sea)->count > 0);
    return rows || vec_length(conditions_of(sight).current) > 0 ? (double)(rows + 2) * ROW_HEIGHT
                                                                : 0;
}

static void draw(const Sight *sight, Area area, void *state) {
    (void)state;
    const Terrain *terrain = &sight->world->view->terrain;
    const WaveSpec *waves = &sea_spec(sight->world->sea)->waves;
    Conditions here = conditions_of(sight);
    Vec3 at = sight->robot->pose.position;
    Vec3 drift = sea_drift(sight->world->sea, at, sight->feed->world_time);
    if (here.gap != GAP_NONE)
        row_headline(sight, area, COLOUR_CAUTION, "no data here");
    row_write(sight, &area, "current", COLOUR_TEXT,
              vec_length(drift) > 0 ? "%.2f m/s towards %03ld°" : "none", vec_length(drift),
              (lround(atan2(drift.y, drift.x) / DEGREE) + 360) % 360);
    row_write(sight, &area, "water", COLOUR_TEXT,
              isfinite(here.water.temperature + here.water.salinity) ? "%.1f °C, salinity %.1f"
                                                                     : "–",
              here.water.temperature, here.water.salinity);
    if (sea_waves(sight->world->sea)->count > 0)
        row_write(sight, &area, "waves", COLOUR_TEXT, "%.1f m every %.1f s", waves->height,
                  2 * PI / waves->frequency);
    if (terrain->ice.shape)
        row_write(sight, &area, "ice", COLOUR_TEXT, isnan(here.ice) ? "open water" : "%.1f m above",
                  at.z - here.ice);
    if (terrain->bed.shape)
        row_write(sight, &area, "seabed", here.ground == GROUND_SEA ? COLOUR_TEXT : COLOUR_CAUTION,
                  here.ground == GROUND_SEA    ? "%.1f m below"
                  : here.ground == GROUND_LAND ? "on land"
                                               : "no data here",
                  here.seabed - at.z);
}

PANEL(sea, .order = 42, .title = "Sea", .height = height, .draw = draw)
