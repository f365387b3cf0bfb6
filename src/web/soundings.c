#include "web/soundings.h"

#include "record/replica_traffic.h"
#include "web/topics.h"

enum { CHART_PLACES = CHART_SIDE * CHART_SIDE, FLOW_PLACES = FLOW_SIDE * FLOW_SIDE };

static const double FLOW_PERIOD = 2, PATIENCE = 5; // seconds
static const double ROOM = 2.4;                    // the close chart's width, for that of the focus
static const double STILL = 0.003;                 // m/s

static Bounds include_corners(Bounds bounds, const double *numbers, size_t count) {
    return count != 6 ? bounds
                      : bounds_include(bounds_include(bounds, read_shown_vector(numbers, 3)),
                                       read_shown_vector(numbers + 3, 3));
}

void soundings_take_setting(Soundings *soundings, const Gpool__Setting *setting) {
    Bounds site = include_corners(BOUNDS_EMPTY, setting->bed_bounds, setting->n_bed_bounds);
    site = include_corners(site, setting->ice_bounds, setting->n_ice_bounds);
    if (soundings->has_site || !(site.low.x < site.high.x))
        return;
    Vec3 rim = vec_scale(bounds_size(site), 1e-4); // the very edge may count as outside
    soundings->site.area = (Bounds){vec_add(site.low, rim), vec_sub(site.high, rim)};
    soundings->has_site = true;
}

static Bounds include_things(Bounds bounds, const Replica *replica) {
    for (size_t i = 0; i < replica->obstacle_count; i++)
        bounds = bounds_include(bounds, replica->obstacles[i].pose.position);
    for (size_t i = 0; i < replica->zone_count; i++)
        bounds = bounds_include(bounds, replica->zones[i].centre);
    for (size_t i = 0; i < replica->robot_count; i++)
        if (replica->robots[i]->placed)
            bounds = bounds_include(bounds, replica->robots[i]->pose.position);
    for (size_t i = 0; i < replica->fleet.count; i++)
        if (replica->fleet.vehicles[i].placed && !replica->fleet.vehicles[i].diverged)
            bounds = bounds_include(bounds, replica->fleet.vehicles[i].pose.position);
    return replica->pool.shape ? bounds_include(bounds, replica->pool.place.position) : bounds;
}

// The close chart is made again once the focus has half used up the room round it.
static void refocus(Soundings *soundings, const Replica *replica) {
    Bounds focus = include_things(soundings->has_focus ? soundings->focus : BOUNDS_EMPTY, replica);
    if (!isfinite(focus.low.x))
        return;
    Vec3 size = bounds_size(focus), centre = bounds_centre(focus);
    double width = greater(greater(size.x, size.y), greater(vec_length(replica->pool.size), 10));
    Chart *close = &soundings->close;
    soundings->focus = focus;
    if (soundings->has_focus && width < 0.6 * bounds_size(close->area).x)
        return;
    Vec3 half = {ROOM * width / 2, ROOM * width / 2, 0};
    close->area = (Bounds){vec_sub(centre, half), vec_add(centre, half)};
    close->known = 0;
    soundings->has_focus = true;
}

static double depth_of_interest(const Replica *replica) {
    if (replica->robot_count > 0 && replica->robots[0]->placed)
        return greater(replica->robots[0]->pose.position.z, 0);
    return replica->fleet.count > 0 ? greater(replica->fleet.vehicles[0].pose.position.z, 0) : 0;
}

// From the area's place `first` on, at the depth of its low corner.
static size_t lay_places(double *places, Bounds area, size_t side, size_t first) {
    Vec3 step = vec_scale(bounds_size(area), 1 / ((double)side - 1));
    size_t count = 0;
    for (; count < MOST_SOUNDINGS && first + count < side * side; count++) {
        size_t row = (first + count) / side, column = (first + count) % side;
        places[3 * count] = clamp(area.low.x + step.x * (double)row, -WORLD_REACH, WORLD_REACH);
        places[3 * count + 1] =
            clamp(area.low.y + step.y * (double)column, -WORLD_REACH, WORLD_REACH);
        places[3 * count + 2] = area.low.z;
    }
    return count;
}

bool soundings_ask(Soundings *soundings, const Replica *replica, double now, Gpool__Probe *probe) {
    if (soundings->waiting && now < soundings->asked + PATIENCE)
        return false;
    refocus(soundings, replica);
    Chart *chart = !soundings->has_site                   ? NULL
                   : soundings->site.known < CHART_PLACES ? &soundings->site
                   : soundings->has_focus && soundings->close.known < CHART_PLACES
                       ? &soundings->close
                       : NULL;
    if (!chart && (now < soundings->flow_due || !(soundings->has_focus || soundings->has_site)))
        return false;
    if (!chart) {
        soundings->flow_due = now + FLOW_PERIOD;
        soundings->flow_area = (soundings->has_focus ? &soundings->close : &soundings->site)->area;
        soundings->flow_area.low.z = depth_of_interest(replica);
    }
    gpool__probe__init(probe);
    probe->places = soundings->places;
    probe->n_places = 3 * (chart ? lay_places(probe->places, chart->area, CHART_SIDE, chart->known)
                                 : lay_places(probe->places, soundings->flow_area, FLOW_SIDE, 0));
    soundings->charting = chart;
    soundings->waiting = true;
    soundings->asked = now;
    return true;
}

// Null if there are none.
static json_t *json_depths(const float *depths) {
    json_t *list = json_array();
    bool any = false;
    for (size_t i = 0; i < CHART_PLACES; i++) {
        any |= isfinite(depths[i]);
        json_array_append_new(list, json_metres(depths[i]));
    }
    if (!any)
        json_decref(list);
    return any ? list : json_null();
}

static json_t *json_grid(Bounds area, int side) {
    return json_pack("{so so si}", "low", json_point(area.low), "high", json_point(area.high),
                     "side", side);
}

static json_t *take_chart(Chart *chart, const Gpool__Probed *probed) {
    for (size_t i = 0; i < probed->n_places && chart->known < CHART_PLACES; i++) {
        chart->bed[chart->known] = (float)probed->places[i]->seabed;
        chart->ice[chart->known++] = (float)probed->places[i]->ice;
    }
    if (chart->known < CHART_PLACES)
        return NULL;
    json_t *grid = json_grid(chart->area, CHART_SIDE);
    json_object_set_new(grid, "bed", json_depths(chart->bed));
    json_object_set_new(grid, "ice", json_depths(chart->ice));
    return grid;
}

static json_t *take_flow(Bounds area, const Gpool__Probed *probed) {
    json_t *flow = json_array();
    bool any = false;
    for (size_t i = 0; i < probed->n_places; i++) {
        const Gpool__Conditions *place = probed->places[i];
        Vec3 current = read_shown_vector(place->current, place->n_current);
        bool flows = vec_length(current) > STILL && !(place->seabed < area.low.z);
        json_array_append_new(flow, flows ? json_point(current) : json_null());
        any |= flows;
    }
    json_t *grid = any ? json_grid(area, FLOW_SIDE) : json_object();
    if (any)
        json_object_set(grid, "flow", flow);
    json_decref(flow);
    return grid;
}

json_t *soundings_take(Soundings *soundings, const Gpool__Probed *probed, const char **topic) {
    Chart *chart = soundings->charting;
    if (!soundings->waiting || (!chart && probed->n_places != FLOW_PLACES))
        return NULL;
    soundings->waiting = false;
    *topic = !chart ? "currents" : chart == &soundings->site ? "site" : "terrain";
    return chart ? take_chart(chart, probed) : take_flow(soundings->flow_area, probed);
}
