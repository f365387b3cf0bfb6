// Which robot or vehicle the panels show, the camera follows and the keys fly.
#include "scene/any_robot.h"
#include "scene/camera.h"
#include "scene/read_sonar.h"
#include "viewer/viewer.h"

#include <string.h>

static bool is_real(const Replica *replica, const Activity *robot) {
    size_t vehicle = 0;
    return !shown_fleet_holds(&replica->fleet, robot, &vehicle);
}

static const Activity *vehicle_of(Viewer *viewer, size_t vehicle) {
    const Replica *replica = &viewer->feed->replica;
    const ShownVehicle *own = &replica->fleet.vehicles[vehicle];
    Activity *understudy = &viewer->understudy;
    shown_fleet_name(&replica->fleet, vehicle, understudy->spec.name);
    understudy->spec.radius = replica->fleet.groups[own->group].radius;
    understudy->placed = own->placed;
    understudy->pose = own->pose;
    const Activity *known = replica_find_robot(replica, understudy->spec.name, 0);
    return known ? known : understudy;
}

// Unless one is chosen, a real robot comes first.
const Activity *viewer_robot(Viewer *viewer) {
    const Replica *replica = &viewer->feed->replica;
    const Activity *chosen = replica_find_robot(replica, viewer->robot, 0), *other = NULL;
    size_t vehicle = 0;
    if (!chosen && shown_fleet_find(&replica->fleet, viewer->robot, &vehicle))
        return vehicle_of(viewer, vehicle);
    for (size_t i = 0; !chosen && i < replica->robot_count; i++) {
        const Activity *robot = replica->robots[i];
        if (robot->described && !robot->departed && is_real(replica, robot))
            chosen = robot;
        other = other ? other : robot;
    }
    return chosen ? chosen : other || replica->fleet.count == 0 ? other : vehicle_of(viewer, 0);
}

static void choose(Viewer *viewer, const char *name) {
    if (viewer->pilot.flying && strcmp(name, viewer->pilot.name) != 0)
        pilot_give_back(&viewer->pilot, viewer->feed, viewer->clock);
    name_copy(viewer->robot, name);
}

// The real robots, and then the vehicles.
void viewer_choose_next(Viewer *viewer, int way) {
    const Replica *replica = &viewer->feed->replica;
    const Activity *chosen = viewer_robot(viewer);
    size_t robots = replica->robot_count, count = robots + replica->fleet.count, place = 0;
    if (!chosen)
        return;
    if (shown_fleet_holds(&replica->fleet, chosen, &place))
        place += robots;
    else
        for (place = 0; place < robots && replica->robots[place] != chosen;)
            place++;
    do
        place = (place + (way > 0 ? 1 : count - 1)) % count;
    while (place < robots && !is_real(replica, replica->robots[place]));
    choose(
        viewer,
        (place < robots ? replica->robots[place] : vehicle_of(viewer, place - robots))->spec.name);
}

// How far the point is from a hull's middle on the screen, or INFINITY if it is off the hull.
static double miss(const Gaze *gaze, Point point, Vec3 position, double radius) {
    Point at;
    bool seen = gaze_project(gaze, position, &at);
    double distance = hypot(at.x - point.x, at.y - point.y);
    return seen && distance < greater(8, radius * gaze_scale(gaze, position)) ? distance : INFINITY;
}

bool viewer_choose_at(Viewer *viewer, Point point) {
    const Replica *replica = &viewer->feed->replica;
    const ShownFleet *fleet = &replica->fleet;
    const Activity *found = NULL;
    double least = INFINITY;
    for (size_t i = 0; i < replica->robot_count; i++) {
        const Activity *robot = replica->robots[i];
        double off = miss(&viewer->gaze, point, robot->pose.position, robot->spec.radius);
        if (robot->placed && off < least)
            least = off, found = robot;
    }
    for (size_t i = 0; i < fleet->count; i++) {
        const ShownVehicle *own = &fleet->vehicles[i];
        double off =
            miss(&viewer->gaze, point, own->pose.position, fleet->groups[own->group].radius);
        if (own->placed && off < least)
            least = off, found = vehicle_of(viewer, i);
    }
    if (found)
        choose(viewer, found->spec.name);
    return found;
}

static bool gives_pictures(const Device *device) {
    return device->kind == &CAMERA_KIND || device->kind == &SONAR_DEVICE;
}

void viewer_choose_pictures(Viewer *viewer) {
    const Activity *robot = viewer->options.panels ? viewer_robot(viewer) : NULL;
    const Device *wanted = NULL;
    AnyRobot known;
    Error error;
    if (robot &&
        scene_pick_any_robot(viewer->feed->mirror.scene, robot->spec.name, &known, &error)) {
        size_t count = 0;
        for (size_t i = 0; i < known.devices->count; i++)
            count += gives_pictures(&known.devices->items[i]);
        for (size_t i = 0, seen = 0; count > 0 && i < known.devices->count; i++)
            if (gives_pictures(&known.devices->items[i]) &&
                seen++ == viewer->picture_sensor % count)
                wanted = &known.devices->items[i];
    }
    showcase_choose(&viewer->feed->showcase, wanted ? robot->spec.name : "",
                    wanted ? wanted->name : "");
}

void viewer_toggle_flying(Viewer *viewer) {
    const Activity *robot = viewer_robot(viewer);
    if (viewer->pilot.flying) {
        pilot_give_back(&viewer->pilot, viewer->feed, viewer->clock);
    } else if (pilot_take(&viewer->pilot, viewer->feed, robot, viewer->clock)) {
        name_copy(viewer->robot, viewer->pilot.name);
        if (viewer->viewpoint.mode != VIEW_PLAN && viewer->viewpoint.mode != VIEW_FOLLOW)
            viewer_set_mode(viewer, VIEW_FOLLOW);
    }
}
