// A world's seabed, ice and currents on grids that are coarse enough for a phone. They are gathered
// by Probe requests, one at a time, so the feed never loads the site itself.
#ifndef GHOSTPOOL_WEB_SOUNDINGS_H
#define GHOSTPOOL_WEB_SOUNDINGS_H

#include "ghostpool.pb-c.h"
#include "world/replica.h"

#include <jansson.h>

enum { CHART_SIDE = 96, FLOW_SIDE = 21, MOST_SOUNDINGS = 1024 }; // the last in one request

// Its places go from corner to corner, with y changing fastest.
typedef struct {
    Bounds area;
    size_t known; // of its places
    float bed[CHART_SIDE * CHART_SIDE], ice[CHART_SIDE * CHART_SIDE];
} Chart;

// A zeroed one is ready.
typedef struct {
    bool has_site, has_focus;
    Chart site, close; // all of the terrain, and that round what is in the world
    Bounds focus;      // it only grows
    double flow_due;
    // What the last request was for.
    double asked;
    bool waiting;
    Chart *charting; // NULL for the currents
    Bounds flow_area;
    double places[3 * MOST_SOUNDINGS];
} Soundings;

void soundings_take_setting(Soundings *soundings, const Gpool__Setting *setting);

// False if no request is due. It borrows from the soundings.
bool soundings_ask(Soundings *soundings, const Replica *replica, double now, Gpool__Probe *probe);

// Takes the answer to the last request. If that completes a topic, sets its name and returns its
// value, for the caller to release; else NULL.
json_t *soundings_take(Soundings *soundings, const Gpool__Probed *probed, const char **topic);

#endif
