// The scanning sonar's picture as the robot gets it, with the sensor's +x up the page.
#include "base/memory.h"
#include "viewer/panels/rows.h"

#include <stdio.h>

enum { SIDE = 250 };

typedef struct {
    GLuint texture;
    Picture picture;
    uint32_t *cell_of; // for each pixel; UINT32_MAX outside the disc
    const Sweep *shown;
    uint64_t pings;
    size_t row;
} Scope;

static int scanning_sensor(const Sight *sight) {
    for (size_t i = 0; sight->robot && i < sight->robot->spec.sensor_count; i++)
        if (sight->robot->sensors[i] && sight->robot->sensors[i]->sweep)
            return (int)i;
    return -1;
}

static double height(const Sight *sight) {
    return scanning_sensor(sight) >= 0 ? SIDE + 4 : 0;
}

static void clear(void *state) {
    Scope *scope = state;
    free(scope->picture.pixels);
    free(scope->cell_of);
}

static void make_scope(Scope *scope, size_t side) {
    clear(scope);
    scope->picture = (Picture){side, side, PIXEL_RGBA, memory_new(side * side, 4)};
    scope->cell_of = memory_new(side * side, sizeof(uint32_t));
    scope->shown = NULL;
    for (size_t y = 0; y < side; y++)
        for (size_t x = 0; x < side; x++) {
            double right = (2 * (double)x + 1) / (double)side - 1;
            double ahead = 1 - (2 * (double)y + 1) / (double)side, out = hypot(right, ahead);
            long row =
                lround((1 + atan2(right, ahead) / (2 * PI)) * SWEEP_BEARINGS) % SWEEP_BEARINGS;
            scope->cell_of[y * side + x] =
                out < 1 ? (uint32_t)row * SWEEP_CELLS + (uint32_t)(out * SWEEP_CELLS) : UINT32_MAX;
        }
}

static void paint(Scope *scope, const Sweep *sweep) {
    size_t side = scope->picture.width;
    for (size_t i = 0; i < side * side; i++) {
        uint8_t *pixel = &scope->picture.pixels[4 * i];
        if (scope->cell_of[i] == UINT32_MAX)
            continue;
        // A pixel covers two cells, and a thin echo must not fall between them.
        size_t row = scope->cell_of[i] / SWEEP_CELLS, cell = scope->cell_of[i] % SWEEP_CELLS;
        cell -= cell > 0 && sweep->cells[row][cell - 1].level > sweep->cells[row][cell].level;
        bool ghostly = sweep->cells[row][cell].ghostly;
        unsigned level = sweep->cells[row][cell].level;
        level = ghostly && (i % side + i / side) % 4 == 0 ? level / 3 : level;
        Colour full = ghostly ? COLOUR_VIRTUAL : COLOUR_REAL;
        for (unsigned channel = 0, shift = 24; channel < 3; channel++, shift -= 8)
            pixel[channel] = (uint8_t)(((COLOUR_DEEP >> shift & 0xff) * (255 - level) +
                                        (full >> shift & 0xff) * level) /
                                       255);
        pixel[3] = 255;
    }
    easel_load(&scope->texture, &scope->picture);
    scope->shown = sweep;
    scope->pings = sweep->pings;
    scope->row = sweep->row;
}

static void draw(const Sight *sight, Area area, void *state) {
    Scope *scope = state;
    Easel *easel = sight->easel;
    int sensor = scanning_sensor(sight);
    const Sweep *sweep = sensor >= 0 ? sight->robot->sensors[sensor]->sweep : NULL;
    if (!sweep)
        return;
    size_t side = (size_t)(SIDE * sight->screen.scale);
    if (scope->picture.width != side)
        make_scope(scope, side);
    if (scope->shown != sweep || scope->pings != sweep->pings || scope->row != sweep->row)
        paint(scope, sweep);
    double radius = SIDE / 2.0, bearing = 2 * PI * (double)sweep->row / SWEEP_BEARINGS;
    Point centre = {area.x + area.width / 2, area.y + radius + 2};
    easel_picture(easel, (Area){centre.x - radius, centre.y - radius, SIDE, SIDE}, scope->texture);
    for (int ring = 1; ring <= 2; ring++) {
        easel_ring(easel, centre, radius * ring / 2,
                   (Stroke){colour_faded(COLOUR_DIM, 0.5), 1, LINE_SOLID});
        easel_text(easel, (Point){centre.x + 4, centre.y + radius * ring / 2 - 9},
                   (Type){.size = 10, COLOUR_TEXT}, "%.1f m", sweep->reach * ring / 2);
    }
    easel_line(easel, centre,
               (Point){centre.x + radius * sin(bearing), centre.y - radius * cos(bearing)},
               (Stroke){colour_faded(COLOUR_TEXT, 0.7), 1, LINE_SOLID});
    row_headline(sight, area, COLOUR_DIM, sight->robot->spec.sensors[sensor].name);
}

PANEL(sonar, .order = 50, .state_size = sizeof(Scope), .title = "Scanning sonar", .height = height,
      .draw = draw, .clear = clear)
