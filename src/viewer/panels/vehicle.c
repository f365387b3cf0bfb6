// The chosen virtual vehicle, and what its pilot asks of it.
#include "viewer/panels/rows.h"

static double height(const Sight *sight) {
    return !sight_is_vehicle(sight, sight->robot) ? 0 : (sight->pilot->flying ? 5 : 2) * ROW_HEIGHT;
}

static void write_order(const Sight *sight, Area *area, const char *name, double value, int digits,
                        const char *unit) {
    if (isnan(value))
        row_write(sight, area, name, COLOUR_DIM, "it cannot");
    else
        row_write(sight, area, name, COLOUR_TEXT, "%.*f%s", digits, value + 0.0, unit);
}

static void draw(const Sight *sight, Area area, void *state) {
    (void)state;
    const ShownFleet *fleet = &sight->replica->fleet;
    const Pilot *pilot = sight->pilot;
    size_t index = 0;
    shown_fleet_holds(fleet, sight->robot, &index);
    const ShownVehicle *own = &fleet->vehicles[index];
    row_headline(sight, area, COLOUR_TEXT, sight->robot->spec.name);
    row_write(sight, &area, "model", COLOUR_TEXT, "%s", fleet->groups[own->group].model);
    row_write(sight, &area, "steered by", pilot->flying ? COLOUR_GOOD : COLOUR_TEXT, "%s",
              own->diverged           ? "nothing: it has diverged"
              : pilot->flying         ? "you; Enter gives it back"
              : own->driven           ? "a controller"
              : sight->feed->may_edit ? "the scene; Enter flies it"
                                      : "the scene");
    if (!pilot->flying)
        return;
    Pose facing = {.attitude = quat_from_rpy((Vec3){0, 0, pilot->heading})};
    double yaw = frame_write_pose(sight->world->scene->frame, facing).degrees.z;
    write_order(sight, &area, "W S   speed", pilot->speed, 2, " m/s");
    write_order(sight, &area, "A D   yaw", isnan(pilot->heading) ? NAN : round(yaw), 0, "°");
    write_order(sight, &area, "Q E   depth", pilot->depth, 1, " m");
}

PANEL(vehicle, .order = 5, .title = "Vehicle", .height = height, .draw = draw)
