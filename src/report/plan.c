#include "report/plan.h"

#include "report/contours.h"

enum { MOST_TRIANGLES_DRAWN = 20000 };

Plot plan_fit(const PlanContent *content, double left, double top, double width) {
    const Checks *checks = &content->world->scene->checks;
    const Trace *trace = content->trace;
    Frame frame = content->world->scene->frame;
    Bounds area = BOUNDS_EMPTY;
    if (content->pool->side_count > 0)
        area = bounds_of_segment((Segment){frame_convert(frame, content->pool->bounds.low),
                                           frame_convert(frame, content->pool->bounds.high)});
    for (size_t i = 0; i < trace->count; i++)
        area = bounds_include(area, frame_convert(frame, trace->track[i].pose.position));
    for (size_t i = 0; i < checks->zone_count; i++)
        area = bounds_include(area, frame_convert(frame, checks->zones[i].centre));
    if (area.low.x > area.high.x)
        area = (Bounds){0};
    Vec3 middle = bounds_centre(area), size = bounds_size(area);
    double margin = 0.3 + 0.01 * size.x;
    double half_x = greater(size.x, 1.2 * size.y) / 2 + margin;
    double half_y = greater(size.y, size.x / 4) / 2 + margin;
    double upwards = frame == FRAME_NED ? -half_y : half_y; // so that it is not a mirror image
    return (Plot){left,
                  top,
                  width,
                  width * half_y / half_x,
                  middle.x - half_x,
                  middle.x + half_x,
                  middle.y - upwards,
                  middle.y + upwards};
}

typedef struct {
    FILE *svg;
    const Plot *plot;
    Frame frame;
} Plan;

static Vec3 on_page(const Plan *plan, Vec3 point) {
    point = frame_convert(plan->frame, point);
    return (Vec3){plot_x(plan->plot, point.x), plot_y(plan->plot, point.y), 0};
}

static void draw_circle(const Plan *plan, Vec3 centre, double radius, const char *style) {
    Vec3 at = on_page(plan, centre);
    fprintf(plan->svg, "<circle cx='%.1f' cy='%.1f' r='%.1f' %s/>\n", at.x, at.y,
            plot_x(plan->plot, radius) - plot_x(plan->plot, 0), style);
}

// The shadow of the triangles, all turned one way so that they add up, with a rim round the whole.
static void draw_shadow(const Plan *plan, const Mesh *mesh, Pose pose, const char *rim,
                        const char *fill) {
    size_t stride = mesh->triangle_count / MOST_TRIANGLES_DRAWN + 1;
    for (int layer = 0; layer < 2; layer++) {
        const char *colour = layer ? fill : rim;
        fprintf(plan->svg, "<path fill='%s' stroke='%s' stroke-width='%d' d='", colour, colour,
                layer ? 1 : 4);
        for (size_t i = 0; i < mesh->triangle_count; i += stride) {
            Triangle t = triangle_apply(pose, mesh_triangle(mesh, i));
            t = (Triangle){on_page(plan, t.a), on_page(plan, t.b), on_page(plan, t.c)};
            if (triangle_normal(t).z < 0)
                t = (Triangle){t.a, t.c, t.b};
            if (triangle_normal(t).z > 1e-9 || mesh->triangle_count < 100)
                fprintf(plan->svg, "M%.1f %.1f %.1f %.1f %.1f %.1fz", t.a.x, t.a.y, t.b.x, t.b.y,
                        t.c.x, t.c.y);
        }
        fputs("'/>\n", plan->svg);
    }
}

#define WATER "#eaf4fb"

static void draw_pool(const Plan *plan, const Pool *pool) {
    if (pool->spec.shape == POOL_ROUND) {
        draw_circle(plan, pool->spec.place.position, pool->spec.size.x / 2,
                    "fill='" WATER "' stroke='" REAL_BLUE "' stroke-width='2'");
    } else if (pool->spec.shape == POOL_MESH) {
        draw_shadow(plan, &pool->lining->mesh, pool->spec.place, REAL_BLUE, WATER);
    } else if (pool->spec.shape == POOL_BOX) {
        Mesh box = mesh_box(pool->spec.size);
        draw_shadow(plan, &box, pool->spec.place, REAL_BLUE, WATER);
        mesh_free(&box);
    }
}

static void draw_obstacles(const Plan *plan, const World *world) {
    const View *view = world->view;
    for (size_t i = 0; i < view->count; i++) {
        Body placed = view->bodies[i], *body = &placed;
        placed.pose = obstacle_pose_at(&view->obstacles[i], world_time(world));
        if (body->shape->radius > 0)
            draw_circle(plan, body->pose.position, body->shape->radius,
                        "fill='" VIRTUAL_FILL "' stroke='" VIRTUAL_ORANGE "' stroke-width='1.5'");
        else
            draw_shadow(plan, &body->shape->mesh, body->pose, VIRTUAL_ORANGE, VIRTUAL_FILL);
    }
    for (size_t i = 0; i < view->count; i++) { // last, so that no neighbour hides a name
        Pose pose = obstacle_pose_at(&view->obstacles[i], world_time(world));
        Vec3 at = on_page(plan, pose_apply(pose, bounds_centre(view->bodies[i].shape->bounds)));
        svg_text(plan->svg, at.x, at.y + 4, "text-anchor='middle'", view->obstacles[i].name);
    }
}

#define ZONE_LINE "fill='none' stroke='#007a58' stroke-width='1.5' stroke-dasharray='5 4'"

static void draw_zones(const Plan *plan, const Checks *checks) {
    for (const Zone *zone = checks->zones; zone < checks->zones + checks->zone_count; zone++) {
        Vec3 a = on_page(plan, vec_along(zone->centre, zone->size, -0.5));
        Vec3 b = on_page(plan, vec_along(zone->centre, zone->size, 0.5));
        if (zone->radius > 0)
            draw_circle(plan, zone->centre, zone->radius, ZONE_LINE);
        else
            fprintf(plan->svg, "<path d='M%.1f %.1fH%.1fV%.1fH%.1fz' " ZONE_LINE "/>", a.x, a.y,
                    b.x, b.y, a.x);
        double top = lesser(a.y, b.y) - (plot_x(plan->plot, zone->radius) - plot_x(plan->plot, 0));
        svg_text(plan->svg, (a.x + b.x) / 2, greater(top, plan->plot->top) + 14,
                 "text-anchor='middle' fill='#007a58'", zone->name);
    }
}

static void draw_line(const Plan *plan, const Trace *trace, const char *style) {
    Pen pen = pen_begin(plan->svg, plan->plot, style);
    for (size_t i = 0; i < trace->count; i++) {
        Vec3 point = frame_convert(plan->frame, trace->track[i].pose.position);
        pen_to(&pen, point.x, point.y);
    }
    pen_end(&pen);
}

static void draw_track(const Plan *plan, const Trace *trace, double radius) {
    draw_line(plan, trace, "class='track' fill='none' stroke='" INK "' stroke-width='2'");
    double start = trace->track[0].time, span = trace->track[trace->count - 1].time - start;
    double period = 5 * ceil(span / 50), next = 0;
    for (size_t i = 0; i < trace->count; i++) {
        TrackPoint point = trace->track[i];
        Vec3 at = on_page(plan, point.pose.position);
        if (point.contact && (i == 0 || !trace->track[i - 1].contact))
            fprintf(plan->svg,
                    "<path d='M%.1f %.1fl16 16m0-16l-16 16' stroke='#c00' stroke-width='4'/>",
                    at.x - 8, at.y - 8);
        if (point.time - start < next - 1e-6 || period <= 0)
            continue;
        draw_circle(plan, point.pose.position, radius, "fill='none' stroke='#7d8b99'");
        fprintf(plan->svg, "<circle cx='%.1f' cy='%.1f' r='3'/>", at.x, at.y);
        fprintf(plan->svg,
                "<text x='%.1f' y='%.1f' font-size='10' text-anchor='middle'>%.0f s</text>\n", at.x,
                at.y - 12, point.time - start);
        next = period * (floor((point.time - start) / period + 1e-6) + 1);
    }
}

void plan_draw(FILE *svg, const Plot *plot, const PlanContent *content) {
    const World *world = content->world;
    Plan plan = {svg, plot, world->scene->frame};
    plot_axes(svg, plot, "x (m)", "y (m)");
    // An inner picture cuts off what reaches beyond the plot.
    fprintf(svg,
            "<svg x='%.1f' y='%.1f' width='%.1f' height='%.1f' viewBox='%.1f %.1f %.1f %.1f'>\n",
            plot->left, plot->top, plot->width, plot->height, plot->left, plot->top, plot->width,
            plot->height);
    draw_pool(&plan, content->pool);
    contours_draw(svg, plot, plan.frame, world->view);
    draw_obstacles(&plan, world);
    draw_zones(&plan, &world->scene->checks);
    company_draw(svg, plot, world, content->company);
    if (content->other)
        draw_line(&plan, content->other, "fill='none' stroke='" REAL_GREY "' stroke-width='3'");
    if (content->trace->count > 0)
        draw_track(&plan, content->trace, content->radius);
    svg_end(svg);
}
