// Puts one frame together.
#include "viewer/viewer.h"

#include "world/conditions.h"
#include "world/fleet.h"

// A pool is never shown smaller than this share of what is seen at first, however far the rest of
// the world reaches.
static const double LEAST_POOL_SHARE = 0.25;

static Bounds include_ball(Bounds bounds, Vec3 centre, double radius) {
    Vec3 reach = {radius, radius, radius};
    return bounds_include(bounds_include(bounds, vec_sub(centre, reach)), vec_add(centre, reach));
}

// Where they start, where the scene sends them, and where they are.
static Bounds include_vehicles(Bounds bounds, const World *world, const ShownFleet *fleet) {
    for (size_t i = 0; i < world->fleet->count; i++)
        bounds = bounds_include(bounds, fleet_start_of(world, i).position);
    for (size_t i = 0; i < world->scene->group_count; i++) {
        const Script *script = world->scene->groups[i].script;
        for (size_t cue = 0; cue < script->count; cue++)
            for (size_t point = 0; point < script->cues[cue].order.point_count; point++)
                bounds = bounds_include(bounds, script->cues[cue].order.points[point]);
    }
    for (size_t i = 0; i < fleet->count; i++)
        if (fleet->vehicles[i].placed && !fleet->vehicles[i].diverged)
            bounds = bounds_include(bounds, fleet->vehicles[i].pose.position);
    return bounds;
}

// The whole site if there is little else, or else the bed under the rest unless it is far below.
static Bounds include_terrain(Bounds bounds, const View *view) {
    const Body *site = view->terrain.bed.shape ? &view->terrain.bed : &view->terrain.ice;
    double across = isfinite(bounds.low.x) ? vec_length(bounds_size(bounds)) : 0, depth = NAN;
    if (site->shape && across < 2) {
        Bounds own = relief_bounds(site->shape->relief);
        return bounds_include(bounds_include(bounds, pose_apply(site->pose, own.low)),
                              pose_apply(site->pose, own.high));
    }
    Vec3 below = across > 0 ? bounds_centre(bounds) : (Vec3){0};
    ground_at(view, below, &depth);
    below.z = depth;
    return depth < bounds.high.z + across / 2 ? bounds_include(bounds, below) : bounds;
}

Bounds viewer_bounds(const Viewer *viewer) {
    const World *world = viewer->feed->mirror.world;
    const View *view = world->first_view->count > 0 ? world->first_view : world->view;
    Bounds pool = world->pool->bounds, bounds = pool;
    for (size_t i = 0; i < view->count; i++) {
        Bounds own = shape_bounds(view->bodies[i].shape, view->bodies[i].pose);
        bounds = bounds_include(bounds_include(bounds, own.low), own.high);
    }
    for (size_t i = 0; i < world->scene->robot_count; i++)
        bounds = include_ball(bounds, world->scene->robots[i].start.position,
                              world->scene->robots[i].radius);
    for (size_t i = 0; i < world->scene->checks.zone_count; i++)
        bounds = bounds_include(bounds, world->scene->checks.zones[i].centre);
    bounds = include_vehicles(bounds, world, &viewer->feed->replica.fleet);
    if (world->pool->side_count == 0) {
        bounds = include_terrain(bounds, view);
        return include_ball(bounds, isfinite(bounds.low.x) ? bounds_centre(bounds) : (Vec3){0}, 2);
    }
    Bounds most = include_ball(pool, bounds_centre(pool),
                               vec_length(bounds_size(pool)) / LEAST_POOL_SHARE / 2);
    return (Bounds){vec_max(bounds.low, most.low), vec_min(bounds.high, most.high)};
}

void viewer_set_mode(Viewer *viewer, ViewMode mode) {
    Viewpoint *viewpoint = &viewer->viewpoint;
    if (viewpoint->mode == VIEW_FOLLOW)
        viewpoint->yaw += viewpoint->heading;
    // Flying starts from the view as it is. The others start afresh.
    viewer->steered = mode == VIEW_FLY;
    viewpoint->mode = mode;
    viewer->stage = (Area){0};
}

// Of the first few obstacles, those whose middles are behind another.
static size_t count_hidden(const Viewer *viewer, Area stage) {
    const Mirror *mirror = &viewer->feed->mirror;
    const View *view = mirror->world->view;
    Vec3 eye = gaze_of(&viewer->viewpoint, stage).eye;
    size_t hidden = 0;
    for (size_t i = 0; i < view->count && i < 16; i++) {
        Vec3 way = vec_sub(view->obstacles[i].pose.position, eye);
        double distance = 0;
        int met =
            vec_length(way) > 0 ? mirror_pick(mirror, (Ray){eye, vec_unit(way)}, 0, &distance) : -1;
        hidden += met >= 0 && met != (int)i && distance < vec_length(way);
    }
    return hidden;
}

// From the other side, if less is hidden from there.
static void show_everything(Viewer *viewer, Area stage) {
    Bounds bounds = viewer_bounds(viewer);
    viewpoint_reset(&viewer->viewpoint, bounds, stage);
    Viewpoint usual = viewer->viewpoint;
    size_t hidden = count_hidden(viewer, stage);
    viewer->viewpoint.yaw += PI;
    viewpoint_frame(&viewer->viewpoint, bounds, stage);
    if (usual.mode == VIEW_PLAN || count_hidden(viewer, stage) >= hidden)
        viewer->viewpoint = usual;
}

static void aim(Viewer *viewer, const Activity *robot, Area stage, double seconds) {
    Viewpoint *viewpoint = &viewer->viewpoint;
    bool follows = viewpoint->mode == VIEW_FOLLOW && robot && robot->placed;
    bool changed = stage.x != viewer->stage.x || stage.width != viewer->stage.width ||
                   stage.height != viewer->stage.height;
    if (follows && !viewer->steered) {
        *viewpoint = (Viewpoint){VIEW_FOLLOW, .distance = clamp(14 * robot->spec.radius, 2, 1000),
                                 .tilt = 32 * DEGREE, .plan_yaw = viewpoint->plan_yaw};
        viewer->steered = true;
        seconds = INFINITY;
    } else if (!viewer->steered && changed) {
        show_everything(viewer, stage);
    }
    if (follows)
        viewpoint_follow(viewpoint, robot->pose, seconds);
    viewer->stage = stage;
    viewer->gaze = gaze_of(viewpoint, stage);
}

void viewer_draw(Viewer *viewer, double seconds) {
    const Feed *feed = viewer->feed;
    Sight sight = {.feed = feed,
                   .replica = &feed->replica,
                   .world = feed->mirror.world,
                   .robot = viewer_robot(viewer),
                   .screen = window_screen(&viewer->window),
                   .easel = viewer->easel,
                   .solids = viewer->solids,
                   .labels = viewer->labels,
                   .wireframe = viewer->options.wireframe,
                   .pilot = &viewer->pilot,
                   .clock = viewer->options.screenshot ? 0 : viewer->clock};
    Area between = {0, BAR_HEIGHT, sight.screen.width,
                    sight.screen.height - BAR_HEIGHT - (feed->playback ? TIME_BAR_HEIGHT : 0)};
    aim(viewer, sight.robot,
        viewer->options.panels ? panels_lay_out(&sight, between, false) : between, seconds);
    sight.gaze = viewer->gaze;
    Ray pointer = gaze_ray(&sight.gaze, viewer->pointer);
    bool hovers =
        viewer->pointing && viewer->drag == DRAG_NONE && area_holds(viewer->stage, viewer->pointer);
    sight.grasp = editor_grasp(&viewer->editor, hovers ? &pointer : NULL);

    window_begin(&viewer->window);
    easel_begin(viewer->easel, sight.screen);
    viewer->triangles = layers_draw(&sight);
    glDisable(GL_DEPTH_TEST);
    if (viewer->options.panels)
        panels_lay_out(&sight, between, true);
    easel_flush(viewer->easel);
    hud_draw(viewer, &sight);
    if (feed->playback)
        time_bar_draw(&sight);
    easel_flush(viewer->easel);
    if (viewer->help)
        keys_draw_help(&sight);
    easel_flush(viewer->easel);
}
