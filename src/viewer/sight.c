#include "viewer/sight.h"

#include "base/memory.h"

#include <assert.h>

enum { MOST_PARTS_OF_A_SIGHT = 32, PADDING = 12, TITLE_HEIGHT = 28 };

typedef struct {
    size_t count;
    struct Part {
        int order;
        const void *table;
        void *state;
        void (*clear)(void *state);
    } parts[MOST_PARTS_OF_A_SIGHT];
} Register;

static Register layers, panels;

static void enrol(Register *list, struct Part part) {
    assert(list->count < MOST_PARTS_OF_A_SIGHT);
    size_t place = list->count++;
    for (; place > 0 && list->parts[place - 1].order > part.order; place--)
        list->parts[place] = list->parts[place - 1];
    list->parts[place] = part;
}

void layer_register(const Layer *layer) {
    enrol(&layers,
          (struct Part){layer->order, layer, memory_new(1, layer->state_size), layer->clear});
}

void panel_register(const Panel *panel) {
    enrol(&panels,
          (struct Part){panel->order, panel, memory_new(1, panel->state_size), panel->clear});
}

static void disband(Register *list) {
    while (list->count > 0) {
        struct Part *part = &list->parts[--list->count];
        if (part->clear)
            part->clear(part->state);
        free(part->state);
    }
}

void sight_clear_states(void) {
    disband(&layers);
    disband(&panels);
}

typedef enum { PASS_SOLIDS, PASS_GLASS, PASS_SKETCH, PASS_LABELS } Pass;

static void run_pass(const Sight *sight, Pass pass) {
    for (size_t i = 0; i < layers.count; i++) {
        const Layer *layer = layers.parts[i].table;
        void (*const steps[])(const Sight *, void *) = {layer->solids, layer->glass, layer->sketch,
                                                        layer->labels};
        if (steps[pass])
            steps[pass](sight, layers.parts[i].state);
    }
}

size_t layers_draw(const Sight *sight) {
    solids_begin(sight->solids, &sight->gaze, sight->screen);
    run_pass(sight, PASS_SOLIDS);
    size_t triangles = solids_draw(sight->solids, sight->wireframe);
    glEnable(GL_BLEND);
    glDepthMask(GL_FALSE);
    run_pass(sight, PASS_GLASS);
    run_pass(sight, PASS_SKETCH);
    easel_flush(sight->easel);
    run_pass(sight, PASS_LABELS);
    easel_flush(sight->easel);
    return triangles;
}

static void draw_panel(const Sight *sight, const struct Part *part, Area frame) {
    const Panel *panel = part->table;
    easel_box(sight->easel, frame, 7, COLOUR_PANEL);
    easel_text(sight->easel, (Point){frame.x + PADDING, frame.y + 16},
               (Type){.size = 12, COLOUR_TEXT, .bold = true}, "%s", panel->title);
    panel->draw(sight,
                (Area){frame.x + PADDING, frame.y + TITLE_HEIGHT, frame.width - 2 * PADDING,
                       frame.height - TITLE_HEIGHT - PANEL_GAP},
                part->state);
}

Area panels_lay_out(const Sight *sight, Area area, bool draw) {
    const double step = PANEL_WIDTH + PANEL_GAP;
    const double lefts[] = {area.x + area.width - step, area.x + PANEL_GAP};
    size_t columns = area.width > 3.2 * step ? 2 : area.width > 2 * step ? 1 : 0;
    double used[2] = {0};
    for (size_t i = 0; i < panels.count; i++) {
        const Panel *panel = panels.parts[i].table;
        double inner = panel->height(sight), height = inner + TITLE_HEIGHT + PANEL_GAP;
        size_t column = 0;
        while (column < columns && used[column] + height + 2 * PANEL_GAP > area.height)
            column++;
        if (inner <= 0 || column == columns)
            continue;
        if (draw)
            draw_panel(
                sight, &panels.parts[i],
                (Area){lefts[column], area.y + used[column] + PANEL_GAP, PANEL_WIDTH, height});
        used[column] += height + PANEL_GAP;
    }
    bool both = used[1] > 0.3 * area.height; // a little in the corner is in nobody's way
    area.x += both ? step : 0;
    area.width -= step * ((used[0] > 0) + both);
    return area;
}
