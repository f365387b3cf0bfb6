#include "base/sonar.h"

const char *const SONAR_KIND_NAMES[] = {"multibeam", "imaging", "sidescan", "profiler", NULL};

void sonar_layout_spread(SonarLayout *layout, double fov) {
    double beams = (double)layout->beams;
    for (size_t i = 0; i < layout->beams; i++)
        layout->bearings[i] = (float)(fov * (2 * (double)i + 1 - beams) / (2 * beams));
}

double sonar_layout_fov(const SonarLayout *layout) {
    double beams = (double)layout->beams;
    return ((double)layout->bearings[layout->beams - 1] - layout->bearings[0]) * beams /
           (beams - 1);
}

static bool check_counts(const SonarLayout *layout, SonarKind kind, Error *error) {
    size_t most = kind == SONAR_SIDESCAN ? 2 : MOST_BEAMS;
    if (layout->beams < 1 || layout->beams > most)
        return FAIL(error, ERROR_INPUT, "the ping has %zu beams; give 1 to %zu", layout->beams,
                    most);
    if (!sonar_gives_pictures(kind))
        return layout->bins == 0 ||
               FAIL(error, ERROR_INPUT, "a %s gives a range for each beam; give it no bins",
                    SONAR_KIND_NAMES[kind]);
    most = MOST_SONAR_SAMPLES / layout->beams;
    most = most < MOST_BINS ? most : MOST_BINS;
    return (layout->bins >= 1 && layout->bins <= most) ||
           FAIL(error, ERROR_INPUT, "the ping has %zu bins; with %zu beams, give 1 to %zu",
                layout->bins, layout->beams, most);
}

bool sonar_layout_check(const SonarLayout *layout, SonarKind kind, Error *error) {
    if (!check_counts(layout, kind, error))
        return false;
    if (!(layout->start >= 0 && layout->end >= layout->start + 1e-3 && layout->end <= WORLD_REACH))
        return FAIL(
            error, ERROR_INPUT,
            "the ping reaches from %g to %g m; give a start of 0 or more, and a greater end",
            layout->start, layout->end);
    for (size_t i = 0; i < layout->beams; i++)
        if (!(fabsf(layout->bearings[i]) <= 2 * PI + 1e-6))
            return FAIL(error, ERROR_INPUT,
                        "beam %zu has the bearing %g; give radians, within a turn of zero", i,
                        layout->bearings[i]);
    return true;
}

size_t sonar_bin_at(const SonarLayout *layout, double range) {
    double bins = (double)layout->bins;
    return (size_t)clamp((range - layout->start) / (layout->end - layout->start) * bins, 0, bins);
}

size_t sonar_beam_at(const SonarLayout *layout, double bearing) {
    size_t nearest = 0;
    double least = INFINITY;
    bearing = angle_wrap(bearing);
    for (size_t i = 0; i < layout->beams; i++) {
        double apart = fabs(layout->bearings[i] - bearing);
        apart = lesser(apart, fabs(2 * PI - apart));
        if (apart < least) {
            least = apart;
            nearest = i;
        }
    }
    return nearest;
}
