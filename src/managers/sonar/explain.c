#include "managers/sonar/explain.h"

// Even with a true pose, the pool's size, the mounts and the speed of sound are a little off.
static const double LEAST_SLACK = 0.08, SLACK_SHARE = 0.01, LEAST_TURN = 0.5 * DEGREE;
static const double DEVIATIONS = 3;
// An error across a wall moves a slanting echo by more, but this bounds what it may hide.
static const double LEAST_INCIDENCE = 0.3;

static double slack_of(Echo echo, Uncertainty doubt, double sigma) {
    return LEAST_SLACK + SLACK_SHARE * echo.range +
           DEVIATIONS * hypot(sigma, doubt.position / greater(echo.incidence, LEAST_INCIDENCE));
}

static Echo cast(Beam beam, const Pool *pool, double pitch, double yaw) {
    Quat aimed = quat_multiply(beam.pose.attitude, quat_from_rpy((Vec3){0, pitch, 0}));
    beam.pose.attitude = quat_multiply(quat_from_rpy((Vec3){0, 0, yaw}), aimed);
    return beam_find_pool(&beam, pool);
}

void explain_echo(Stretch *stretch, Echo echo, Uncertainty doubt, double sigma) {
    if (echo.range == INFINITY)
        return;
    double slack = slack_of(echo, doubt, sigma), near = greater(0, echo.range - slack);
    *stretch = (Stretch){stretch->far > 0 ? lesser(stretch->near, near) : near,
                         greater(stretch->far, echo.range + slack)};
}

// From the nearest point in the cone to where its axis lands, at any heading that may be true.
Stretch explain_hit(Beam beam, const Pool *pool, Uncertainty doubt, double sigma) {
    Stretch stretch = {0};
    Beam axis = {.pose = beam.pose, .max = beam.max};
    for (int side = -1; side <= 1; side++)
        explain_echo(&stretch,
                     cast(beam, pool, 0, side * (LEAST_TURN + DEVIATIONS * doubt.heading)), doubt,
                     sigma);
    if (beam.width > 0 || beam.height > 0)
        explain_echo(&stretch, beam_find_pool(&axis, pool), doubt, sigma);
    return stretch;
}

void explain_ping(Beam beam, const Pool *pool, Uncertainty doubt, GhostEcho *echo) {
    Beam level = {.pose = beam.pose, .width = beam.width, .max = beam.max};
    Beam ray = {.pose = beam.pose, .max = beam.max};
    level.height = lesser(beam.width, beam.height);
    echo->pool[0] = explain_hit(level, pool, doubt, 0);
    echo->pool_count = 1;
    // Depth and tilt are measured, so the pose's doubt does not move these. A fan's edge is soft.
    for (int side = -1; side <= 1; side += 2) {
        Stretch *edge = &echo->pool[echo->pool_count++];
        *edge = (Stretch){0};
        explain_echo(edge, cast(ray, pool, side * 0.45 * beam.height, 0), (Uncertainty){0}, 0);
        explain_echo(edge, cast(ray, pool, side * 0.55 * beam.height, 0), (Uncertainty){0}, 0);
    }
}
