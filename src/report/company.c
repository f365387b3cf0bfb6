#include "report/company.h"

#include "base/memory.h"
#include "world/fleet.h"

#include <string.h>

enum { OUTLINE_POINTS = 24 };

void company_clear(Company *company) {
    free(company->wakes);
}

static void admit_newcomers(Company *company, const Fleet *fleet, const char *robot) {
    for (size_t i = 0; i < fleet->count && company->count < MOST_WAKES; i++) {
        bool known =
            fleet->crowd->cubes[i].reach < 0 || strcmp(fleet->vehicles[i].name, robot) == 0;
        for (size_t j = 0; !known && j < company->count; j++)
            known = company->wakes[j].vehicle == i;
        if (!known)
            company->wakes[company->count++].vehicle = i;
    }
}

static void thin_out(Company *company) {
    for (Wake *wake = company->wakes; wake < company->wakes + company->count; wake++) {
        wake->count /= 2;
        for (size_t i = 0; i < wake->count; i++)
            wake->points[i] = wake->points[2 * i];
    }
    company->period *= 2;
}

void company_follow(Company *company, const World *world, const char *robot, double time) {
    const Crowd *crowd = world->fleet->crowd;
    if (!crowd || time < company->due)
        return;
    if (!company->wakes) {
        company->wakes = memory_new(MOST_WAKES, sizeof(Wake));
        company->period = 0.1;
    }
    admit_newcomers(company, world->fleet, robot);
    if (company->wakes[0].count == MOST_WAKE_POINTS) // the first is the longest
        thin_out(company);
    company->due = time + company->period;
    for (Wake *wake = company->wakes; wake < company->wakes + company->count; wake++) {
        bool shown = crowd->cubes[wake->vehicle].reach >= 0;
        wake->last = shown ? crowd->bodies[wake->vehicle].pose : wake->last;
        wake->points[wake->count++] = shown ? wake->last.position : (Vec3){NAN, NAN, NAN};
    }
}

static void pen_to_place(Pen *pen, Frame frame, Vec3 place) {
    place = frame_convert(frame, place);
    pen_to(pen, place.x, place.y);
}

static void draw_wake(FILE *svg, const Plot *plot, const World *world, const Wake *wake) {
    Frame frame = world->scene->frame;
    const Vehicle *vehicle = &world->fleet->vehicles[wake->vehicle];
    Pen pen = pen_begin(
        svg, plot, "class='wake' fill='none' stroke='" VIRTUAL_ORANGE "' stroke-opacity='0.6'");
    for (size_t i = 0; i < wake->count; i++)
        pen_to_place(&pen, frame, wake->points[i]);
    pen_end(&pen);
    pen = pen_begin(svg, plot,
                    "fill='" VIRTUAL_FILL "' stroke='" VIRTUAL_ORANGE "' stroke-width='1.5'");
    for (int i = 0; i <= OUTLINE_POINTS; i++) {
        double angle = (i + 0.5) * 2 * PI / OUTLINE_POINTS;
        Vec3 out =
            quat_rotate(quat_inverse(wake->last.attitude), (Vec3){cos(angle), sin(angle), 0});
        pen_to_place(&pen, frame,
                     pose_apply(wake->last, convex_support(&vehicle->squad->hull, out)));
    }
    pen_end(&pen);
    Vec3 at = frame_convert(frame, wake->last.position);
    double aside = plot_x(plot, vehicle->squad->hull.reach) - plot_x(plot, 0) + 4;
    if (wake->vehicle == vehicle->squad->group->first)
        svg_text(svg, plot_x(plot, at.x) - aside, plot_y(plot, at.y) + 4,
                 "text-anchor='end' fill='" VIRTUAL_ORANGE "'", vehicle->squad->group->spec->name);
}

void company_draw(FILE *svg, const Plot *plot, const World *world, const Company *company) {
    for (size_t i = 0; company && i < company->count; i++)
        draw_wake(svg, plot, world, &company->wakes[i]);
}
