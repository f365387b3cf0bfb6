// A seabed that is not flat, and ice: shaded by slope and depth, with contours.
#include "viewer/draw/patches.h"
#include "viewer/draw/tiles.h"
#include "viewer/sight.h"

#include <string.h>

enum { KEPT = 3 * MOST_PATCHES };

typedef struct {
    GLuint program;
    Shape *shape; // retained, so that another is never taken for it
    uint64_t frame;
    struct Kept {
        Patch patch;
        Model model;
        uint64_t drawn;
    } kept[KEPT];
} Cover;

// Slopes are shaded steeper than they are, or a sand wave would not show.
static const char VERTEX[] =
    "layout(location = 0) in vec3 corner;\n"
    "layout(location = 1) in vec3 normal;\n"
    "uniform vec3 position, sun, depths, shallow, deep;\n" // the least, the span, the contours'
                                                           // step
    "out vec4 paint;\n"
    "void main() {\n"
    "  gl_Position = project(position + corner);\n"
    "  float share = clamp((corner.z - depths.x) / depths.y, 0, 1);\n"
    "  vec3 colour = corner.z < 0 && shallow.b < 0.7 ? vec3(0.5, 0.56, 0.33)\n"
    "                                                : mix(shallow, deep, share);\n"
    "  float light = 0.35 + 0.8 * max(dot(normalize(normal * vec3(2.5, 2.5, 1)), sun), 0);\n"
    "  paint = vec4(colour * light, corner.z / depths.z + 0.001);\n"
    "}\n";

static const char FRAGMENT[] =
    "in vec4 paint;\n"
    "uniform float pitch, opacity;\n"
    "out vec4 result;\n"
    "void main() {\n"
    "  float step = fwidth(paint.w);\n"
    "  float line = clamp(1 - abs(fract(paint.w + 0.5) - 0.5) / max(step, 1e-6), 0, 1);\n"
    "  float wave = abs(fract((gl_FragCoord.x - gl_FragCoord.y) / pitch) - 0.5);\n"
    "  float stripe = clamp((0.17 - wave) * pitch * 0.7 + 0.5, 0, 1);\n"
    "  line *= clamp(1 - 3 * step, 0, 1);\n"
    "  result = vec4(paint.rgb * (1 - 0.3 * line - 0.08 * stripe), opacity);\n"
    "}\n";

static void forget(void *state) {
    Cover *cover = state;
    for (size_t i = 0; i < KEPT; i++)
        if (cover->kept[i].model.layout)
            model_unload(&cover->kept[i].model);
    memset(cover->kept, 0, sizeof cover->kept);
    if (cover->shape)
        shape_release(cover->shape);
    cover->shape = NULL;
}

// A new one takes the place of the one that has gone undrawn for longest.
static const Model *model_of(Cover *cover, Patch patch, bool skirt) {
    struct Kept *found = cover->kept;
    for (struct Kept *each = cover->kept; each < cover->kept + KEPT; each++) {
        if (memcmp(&each->patch, &patch, sizeof patch) == 0) {
            each->drawn = cover->frame;
            return &each->model;
        }
        found = each->drawn < found->drawn ? each : found;
    }
    Mesh mesh = patch_mesh(relief_lattice(cover->shape->relief), patch, skirt);
    model_unload(&found->model);
    *found = (struct Kept){patch, model_load(&mesh, true), cover->frame};
    mesh_free(&mesh);
    return &found->model;
}

static void draw_cover(const Sight *sight, Cover *cover, const Body *body, double opacity) {
    bool is_ice = body->id == ID_ICE;
    if (cover->shape != body->shape) {
        forget(cover);
        cover->shape = body->shape ? shape_retain(body->shape) : NULL;
    }
    if (!cover->shape)
        return;
    if (!cover->program)
        cover->program = gl_program("", VERTEX, FRAGMENT);
    GLuint program = cover->program;
    Bounds bounds = relief_bounds(cover->shape->relief);
    double least = clamp(0, bounds.low.z, bounds.high.z),
           span = greater(bounds.high.z - least, 0.5);
    double contour = round_step(lesser(span / 6, sight->gaze.distance / 25));
    gl_use(program, &sight->gaze, sight->screen);
    gl_set_vector(program, "position", vec_sub(body->pose.position, sight->gaze.eye));
    gl_set_vector(program, "sun", vec_unit((Vec3){0.5, -0.5, -0.8}));
    gl_set_vector(program, "depths", (Vec3){least, span, contour});
    gl_set_vector(program, "shallow", is_ice ? (Vec3){0.8, 0.9, 0.97} : (Vec3){0.5, 0.45, 0.33});
    gl_set_vector(program, "deep", is_ice ? (Vec3){0.25, 0.6, 0.9} : (Vec3){0.13, 0.22, 0.26});
    glUniform1f(glGetUniformLocation(program, "pitch"), (float)(10 * sight->screen.scale));
    glUniform1f(glGetUniformLocation(program, "opacity"), (float)opacity);
    glPolygonMode(GL_FRONT_AND_BACK, sight->wireframe ? GL_LINE : GL_FILL);
    Patch patches[MOST_PATCHES];
    size_t count = patches_choose(cover->shape->relief, body->pose.position, &sight->gaze,
                                  (Area){0, 0, sight->screen.width, sight->screen.height}, patches);
    cover->frame++;
    for (size_t i = 0; i < count; i++) {
        const Model *model = model_of(cover, patches[i], !is_ice);
        glBindVertexArray(model->layout);
        glDrawElements(GL_TRIANGLES, model->corner_count, GL_UNSIGNED_INT, NULL);
    }
    glPolygonMode(GL_FRONT_AND_BACK, GL_FILL);
}

static void draw_bed(const Sight *sight, void *state) {
    glDisable(GL_BLEND);
    glDepthMask(GL_TRUE);
    glEnable(GL_POLYGON_OFFSET_FILL); // a pool's floor at the same depth is in front of it
    glPolygonOffset(2, 16);
    draw_cover(sight, state, &sight->world->view->terrain.bed, 1);
    glDisable(GL_POLYGON_OFFSET_FILL);
    glDepthMask(GL_FALSE);
    glEnable(GL_BLEND);
}

// From above, what swims under it must still be seen.
static void draw_ice(const Sight *sight, void *state) {
    draw_cover(sight, state, &sight->world->view->terrain.ice, sight->gaze.eye.z < 0 ? 0.42 : 0.8);
}

LAYER(bed, .order = 5, .state_size = sizeof(Cover), .glass = draw_bed, .clear = forget)
LAYER(ice, .order = 62, .state_size = sizeof(Cover), .glass = draw_ice, .clear = forget)
