// The waves round the point that is looked at, as a sheet that is bright on their crests.
#include "viewer/draw/tiles.h"
#include "viewer/sight.h"

enum { CELLS = 36 }; // on each side of the middle

typedef struct {
    GLuint program;
    Model sheet;
} Surface;

// Each wave is its amplitude, its wave numbers for a cell, and its phase at the middle.
static const char VERTEX[] =
    "layout(location = 0) in vec3 corner;\n"
    "uniform vec3 position, scale; uniform int count; uniform vec4 waves[64];\n"
    "out float crest, left;\n"
    "void main() {\n"
    "  float lift = 0;\n"
    "  for (int i = 0; i < count; i++)\n"
    "    lift += waves[i].x * cos(dot(waves[i].yz, corner.xy) + waves[i].w);\n"
    "  gl_Position = project(position + vec3(corner.xy * scale.x, -lift));\n"
    "  crest = lift / scale.y;\n"
    "  left = 1 - dot(corner.xy, corner.xy) / (scale.z * scale.z);\n"
    "}\n";

static const char FRAGMENT[] =
    "in float crest, left;\n"
    "out vec4 result;\n"
    "void main() {\n"
    "  float high = smoothstep(-0.3, 0.6, crest);\n"
    "  result = vec4(mix(vec3(0.1, 0.35, 0.6), vec3(0.6, 0.85, 1), high),\n"
    "                (0.16 + 0.2 * high) * clamp(2 * left, 0, 1));\n"
    "}\n";

static Model make_sheet(void) {
    const uint32_t side = 2 * CELLS + 1;
    Mesh mesh = {0};
    for (int x = -CELLS; x <= CELLS; x++)
        for (int y = -CELLS; y <= CELLS; y++) {
            uint32_t a = mesh_add_vertex(&mesh, (Vec3){x, y, 0});
            if (x == -CELLS || y == -CELLS || hypot(x - 0.5, y - 0.5) > CELLS + 1)
                continue;
            mesh_add_triangle(&mesh, a, a - 1, a - side);
            mesh_add_triangle(&mesh, a - 1, a - side - 1, a - side);
        }
    Model model = model_load(&mesh, false);
    mesh_free(&mesh);
    return model;
}

static void draw_waves(const Sight *sight, void *state) {
    Surface *surface = state;
    const Waves *waves = sea_waves(sight->world->sea);
    if (waves->count == 0)
        return;
    if (!surface->program) {
        surface->program = gl_program("", VERTEX, FRAGMENT);
        surface->sheet = make_sheet();
    }
    double reach =
        0.8 * sight->gaze.distance + (sight->gaze.flat ? 0 : 0.3 * fabs(sight->gaze.eye.z));
    double cell = exp2(round(2 * log2(greater(reach, 20) / CELLS)) / 2);
    Vec3 middle = sight_focus(sight, 0);
    middle = (Vec3){round(middle.x / cell) * cell, round(middle.y / cell) * cell, 0};
    float parts[WAVE_COUNT][4];
    size_t count = 0;
    // One that is too short for the cells fades out, or it would show as a longer one.
    for (const Wave *wave = waves->parts; count < waves->count && wave->number * cell < 2;
         wave++, count++) {
        double phase = wave->number * vec_dot(wave->heading, middle) -
                       wave->frequency * sight->feed->world_time + wave->phase;
        parts[count][0] = (float)(wave->amplitude * lesser(1, 2 * (2 - wave->number * cell)));
        parts[count][1] = (float)(wave->number * cell * wave->heading.x);
        parts[count][2] = (float)(wave->number * cell * wave->heading.y);
        parts[count][3] = (float)fmod(phase, 2 * PI);
    }
    GLuint program = surface->program;
    gl_use(program, &sight->gaze, sight->screen);
    gl_set_vector(program, "position", vec_sub(middle, sight->gaze.eye));
    gl_set_vector(program, "scale", (Vec3){cell, sea_spec(sight->world->sea)->waves.height, CELLS});
    glUniform1i(glGetUniformLocation(program, "count"), (GLint)count);
    glUniform4fv(glGetUniformLocation(program, "waves"), (GLsizei)count, parts[0]);
    glBindVertexArray(surface->sheet.layout);
    glDrawElements(GL_TRIANGLES, surface->sheet.corner_count, GL_UNSIGNED_INT, NULL);
}

LAYER(waves, .order = 60, .state_size = sizeof(Surface), .glass = draw_waves)
