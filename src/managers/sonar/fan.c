// The fan is cut into slices from top to bottom. An exact search finds the nearest thing in each,
// however thin, and a few rays then tell how much of the slice it fills and what lies behind it.
#include "managers/sonar/fan.h"

enum { SLICES = 15, RAYS = 3 };
_Static_assert(2 * SLICES + 1 <= MOST_ECHO_PARTS, "two parts a slice, and the nearest point");

// The share of a slice that a thing fills if it slips between the rays.
static const double SLIVER = 0.25;
// Rough surfaces send this share back at any angle.
static const double SCATTER = 0.1;

static Echo listen(const Fan *fan, double pitch, double yaw, double width, double height) {
    Beam beam = fan->beam;
    beam.pose.attitude = quat_multiply(beam.pose.attitude, quat_from_rpy((Vec3){0, pitch, yaw}));
    beam.width = width;
    beam.height = height;
    Echo echo = beam_find(&beam, fan->surroundings, fan->pool);
    if (!fan->hears_pool)
        return echo;
    Echo wall = beam_find_pool(&beam, fan->pool);
    return wall.range < echo.range ? wall : echo;
}

static void add_part(const Fan *fan, GhostEcho *echo, Echo from, double far, double share) {
    const Obstacle *obstacle = view_obstacle(fan->view, from.id);
    double reflectivity = obstacle ? obstacle->reflectivity : DEFAULT_REFLECTIVITY;
    double lambert = SCATTER + (1 - SCATTER) * lesser(1, from.incidence * from.incidence);
    echo->parts[echo->count++] = (EchoPart){(float)from.range, (float)greater(far, from.range),
                                            (float)(share * reflectivity * lambert), (float)share};
}

// How much farther a flat surface lies at this angle from where it was met.
static double depth_across(Echo echo, double angle) {
    double cosine = clamp(echo.incidence, 0.1, 1);
    return echo.range * angle * (sqrt(1 - cosine * cosine) / cosine + angle);
}

// From -1 at the fan's lower edge to 1 at its upper.
static double height_of(int slice) {
    return (2.0 * slice + 1) / SLICES - 1;
}

// A beam's width is where its power is halved, and sound passes through it twice.
static double power_at(double height) {
    return exp2(-2 * height * height);
}

static void listen_to_slice(const Fan *fan, int slice, double share, double nearest,
                            GhostEcho *echo) {
    double height = height_of(slice), thickness = fan->beam.height / SLICES;
    double pitch = height * fan->beam.height / 2;
    double width = fan->beam.width * sqrt(1 - height * height);
    // Neighbours overlap, since ellipses do not tile.
    Echo first = listen(fan, pitch, 0, width, 1.4 * thickness), behind = {.range = INFINITY};
    if (first.id == ID_NOTHING)
        return;
    first.range = greater(first.range, nearest);
    double reach = first.range + depth_across(first, 1.5 * greater(width, thickness)) + 0.01;
    double far = first.range;
    int on_first = 0, on_behind = 0;
    for (int ray = 0; ray < RAYS; ray++) {
        Echo met = listen(fan, pitch, width * ((ray + 0.5) / RAYS - 0.5), 0, 0);
        if (met.range <= reach) {
            on_first++;
            far = greater(far, 2 * met.range - first.range);
        } else if (met.id != ID_NOTHING) {
            on_behind++;
            behind = met.range < behind.range ? met : behind;
        }
    }
    double filled = on_first > 0 ? (double)on_first / RAYS : SLIVER;
    add_part(fan, echo, first, far, share * filled);
    if (on_behind > 0)
        add_part(fan, echo, behind, behind.range + depth_across(behind, thickness),
                 share * lesser((double)on_behind / RAYS, 1 - filled));
}

void fan_listen(const Fan *fan, GhostEcho *echo) {
    echo->count = 0;
    Echo nearest = listen(fan, 0, 0, fan->beam.width, fan->beam.height);
    if (nearest.id == ID_NOTHING)
        return;
    double total = 0;
    for (int slice = 0; slice < SLICES; slice++)
        total += power_at(height_of(slice));
    for (int slice = 0; slice < SLICES; slice++)
        listen_to_slice(fan, slice, power_at(height_of(slice)) / total, nearest.range, echo);
    for (size_t i = 0; i < echo->count; i++)
        if (echo->parts[i].near <= (float)nearest.range)
            return;
    add_part(fan, echo, nearest, nearest.range, SLIVER * power_at(1) / total);
}
