// Where the robot is taken to be, how sure that is, and what is near its hull.
#include "viewer/panels/rows.h"

static double height(const Sight *sight) {
    size_t rows = sight_is_vehicle(sight, sight->robot) ? 2 : 5;
    return sight->robot && sight->robot->placed ? (double)rows * ROW_HEIGHT : 0;
}

static void write_clearance(const Sight *sight, Area *area, const char *name, double clearance) {
    if (isfinite(clearance))
        row_write(sight, area, name, clearance < 0.1 ? COLOUR_CAUTION : COLOUR_TEXT, "%s%.2f m",
                  clearance < 0.1 ? "⚠ " : "", clearance);
    else
        row_write(sight, area, name, COLOUR_DIM, "–");
}

static void draw(const Sight *sight, Area area, void *state) {
    (void)state;
    const Activity *robot = sight->robot;
    Frame frame = sight->world->scene->frame;
    WrittenPose pose = frame_write_pose(frame, robot->pose);
    Uncertainty doubt = robot->uncertainty;
    row_headline(sight, area, COLOUR_DIM,
                 frame == FRAME_ENU ? "east, north, up" : "north, east, down");
    row_write(sight, &area, "position", COLOUR_TEXT, "%.2f  %.2f  %.2f m", pose.position.x,
              pose.position.y, pose.position.z);
    row_write(sight, &area, "roll, pitch, yaw", COLOUR_TEXT, "%ld°  %ld°  %ld°",
              lround(pose.degrees.x), lround(pose.degrees.y), lround(pose.degrees.z));
    if (sight_is_vehicle(sight, robot))
        return;
    if (robot->stale == STALE_LOST)
        row_write(sight, &area, "uncertainty", COLOUR_CAUTION, "⚠ lost");
    else if (doubt.position > 0)
        row_write(sight, &area, "uncertainty", COLOUR_TEXT, "±%.2f m  ±%.1f°%s", doubt.position,
                  doubt.heading / DEGREE, robot->rotation_unobservable ? " (round pool)" : "");
    else
        row_write(sight, &area, "uncertainty", COLOUR_DIM, "not estimated");
    write_clearance(sight, &area, "hull to anything virtual", robot->clearance);
    write_clearance(sight, &area, "hull to the real pool", robot->pool_clearance);
}

PANEL(pose, .order = 20, .title = "Pose", .height = height, .draw = draw)
