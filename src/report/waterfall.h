// A sonar's pings as the rows of one picture, with the newest on top and port on the left. A
// side-scan's rows show its echoes; a multibeam's or a profiler's show the depth of each beam's
// hit.
#ifndef GHOSTPOOL_REPORT_WATERFALL_H
#define GHOSTPOOL_REPORT_WATERFALL_H

#include "managers/sonar/display.h"

// Set `width` in a zeroed one. Free its `rows`.
typedef struct {
    size_t width, count, capacity;
    void *rows; // RGB, or depths as floats
    bool of_depths;
    double shallowest, deepest; // once it is drawn; they are red and blue
} Waterfall;

// Fails with ERROR_INPUT once there are more rows than a picture can have.
bool waterfall_add(Waterfall *waterfall, const Pinging *pinging, const Scan *scan, Error *error);

// The pixels are the caller's.
Picture waterfall_draw(Waterfall *waterfall);

// Where a beam's hit lies in the world.
Vec3 scan_point(const Scan *scan, const Pinging *pinging, size_t beam);

#endif
