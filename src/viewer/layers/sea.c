// Open water round the point that is looked at: a flat seabed, and the surface where there is no
// pool to show it.
#include "viewer/draw/tiles.h"
#include "viewer/sight.h"

enum { SURFACE_LINES = 12 }; // on each side of the middle

typedef struct {
    GLuint program;
    Model sheet;
} Seabed;

static void draw_seabed(const Sight *sight, void *state) {
    Seabed *seabed = state;
    double depth = sight->world->view->seabed;
    if (!isfinite(depth))
        return;
    if (!seabed->sheet.layout) {
        Mesh mesh = {0};
        for (int i = 0; i < 12; i++)
            model_add_facet(&mesh, (Triangle){{0},
                                              {cos(PI * i / 6), sin(PI * i / 6), 0},
                                              {cos(PI * (i + 1) / 6), sin(PI * (i + 1) / 6), 0}});
        seabed->sheet = model_load(&mesh, true);
        mesh_free(&mesh);
    }
    Vec3 middle = sight_focus(sight, depth);
    double away = sight->gaze.distance + (sight->gaze.flat ? 0 : fabs(depth - sight->gaze.eye.z));
    double pitch = round_step(away / 12);
    Vec3 origin = {-fmod(middle.x, pitch), -fmod(middle.y, pitch), 0};
    tiles_draw(&seabed->program, &seabed->sheet,
               (Tiling){{middle, {.w = 1}}, 1.5 * away, origin, pitch, 0x34403cffu, true, true},
               &sight->gaze, sight->screen);
}

static void sketch_surface(const Sight *sight, void *state) {
    (void)state;
    if (sight->gaze.flat
            ? isfinite(sight->world->view->seabed) || sight->world->pool->side_count > 0
            : sight->world->pool->side_count > 0)
        return;
    const Terrain *terrain = &sight->world->view->terrain;
    if (terrain->ice.shape || (sight->gaze.flat && terrain->bed.shape) ||
        sea_waves(sight->world->sea)->count > 0)
        return;
    double pitch = round_step(sight->gaze.distance / 8), reach = SURFACE_LINES * pitch;
    Vec3 middle = sight_focus(sight, 0);
    middle = (Vec3){round(middle.x / pitch) * pitch, round(middle.y / pitch) * pitch, 0};
    for (int line = 1 - SURFACE_LINES; line < SURFACE_LINES; line++) {
        double aside = line * pitch, half = sqrt(reach * reach - aside * aside);
        Stroke stroke = {colour_faded(COLOUR_REAL, 0.3 * pow(half / reach, 4)), 1, LINE_SOLID};
        for (int way = -1; way <= 1; way += 2) {
            sketch_fading_line(sight_sketch(sight), vec_add(middle, (Vec3){aside, 0, 0}),
                               vec_add(middle, (Vec3){aside, way * half, 0}), stroke,
                               colour_faded(COLOUR_REAL, 0));
            sketch_fading_line(sight_sketch(sight), vec_add(middle, (Vec3){0, aside, 0}),
                               vec_add(middle, (Vec3){way * half, aside, 0}), stroke,
                               colour_faded(COLOUR_REAL, 0));
        }
    }
}

LAYER(sea, .order = 10, .state_size = sizeof(Seabed), .glass = draw_seabed,
      .sketch = sketch_surface)
