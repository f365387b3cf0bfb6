#include "viewer/draw/solids.h"

#include "base/memory.h"

// A mesh with no more triangles than this is drawn whole at any distance.
enum { FEW_TRIANGLES = 200 };
// Nothing is drawn smaller than this, so that a far thing is still seen.
static const double LEAST_PIXELS = 2.5;

typedef struct {
    float position[3], attitude[4], size[3], hatched;
    Colour colour;
} Instance;

typedef struct {
    Model model;
    size_t count, capacity;
    Instance *instances;
} Level;

typedef struct {
    Shape *shape; // NULL for the forms, which come first
    Level levels[DETAIL_LEVELS];
} Kind;

struct Solids {
    Gaze gaze;
    Screen screen;
    GLuint smooth, faceted, buffer;
    size_t count, capacity, last;
    Kind *kinds;
};

static const char VERTEX[] =
    "layout(location = 0) in vec3 corner;\n"
    "layout(location = 1) in vec3 normal_in;\n"
    "layout(location = 2) in vec3 position;\n"
    "layout(location = 3) in vec4 attitude;\n"
    "layout(location = 4) in vec4 size;\n"
    "layout(location = 5) in vec4 colour_in;\n"
    "out vec3 form; flat out vec4 paint;\n"
    "vec3 turn(vec3 v) {\n"
    "  return v + 2 * cross(attitude.xyz, cross(attitude.xyz, v) + attitude.w * v);\n"
    "}\n"
    "void main() {\n"
    "  vec3 from_eye = position + turn(corner * size.xyz);\n"
    "  gl_Position = project(from_eye);\n"
    "#ifdef FACETED\n"
    "  form = from_eye;\n"
    "#else\n"
    "  form = normalize(turn(normal_in / size.xyz));\n"
    "#endif\n"
    "  paint = vec4(unpack(colour_in).rgb, size.w);\n"
    "}\n";

// The sun is above and to the viewer's left, so that no view is into the shade.
static const char FRAGMENT[] =
    "in vec3 form; flat in vec4 paint;\n"
    "uniform vec3 sun, ahead; uniform float pitch;\n"
    "out vec4 result;\n"
    "void main() {\n"
    "#ifdef FACETED\n"
    "  vec3 normal = normalize(cross(dFdx(form), dFdy(form)));\n"
    "#else\n"
    "  vec3 normal = normalize(form);\n"
    "#endif\n"
    "  float light = 0.44 - 0.08 * normal.z + 0.58 * max(dot(normal, sun), 0);\n"
    "  float rim = 1 - abs(dot(normal, ahead));\n"
    "  float wave = abs(fract((gl_FragCoord.x - gl_FragCoord.y) / pitch) - 0.5);\n"
    "  float stripe = clamp((0.17 - wave) * pitch * 0.7 + 0.5, 0, 1) * paint.a;\n"
    "  vec3 lit = paint.rgb * (light + 0.22 * rim * rim * rim);\n"
    "  float dark = step(dot(paint.rgb, vec3(1)), 0.6);\n"
    "  result = vec4(mix(lit, lit * 0.62 + 0.25 * dark, stripe), 1);\n"
    "}\n";

Model model_load(const Mesh *mesh, bool normals) {
    Model model = {.corner_count = (GLsizei)(3 * mesh->triangle_count)};
    size_t size = sizeof *mesh->vertices;
    glGenVertexArrays(1, &model.layout);
    glGenBuffers(2, model.buffers);
    glBindVertexArray(model.layout);
    glBindBuffer(GL_ARRAY_BUFFER, model.buffers[0]);
    glBufferData(GL_ARRAY_BUFFER, (GLsizeiptr)(mesh->vertex_count * size), mesh->vertices,
                 GL_STATIC_DRAW);
    glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, model.buffers[1]);
    glBufferData(GL_ELEMENT_ARRAY_BUFFER,
                 (GLsizeiptr)(mesh->triangle_count * sizeof *mesh->triangles), mesh->triangles,
                 GL_STATIC_DRAW);
    gl_field(0, 3, normals ? 2 * size : size, 0, false);
    if (normals)
        gl_field(1, 3, 2 * size, size, false);
    return model;
}

void model_unload(Model *model) {
    glDeleteBuffers(2, model->buffers);
    glDeleteVertexArrays(1, &model->layout);
    *model = (Model){0};
}

Solids *solids_open(void) {
    Solids *solids = memory_new(1, sizeof *solids);
    solids->smooth = gl_program("", VERTEX, FRAGMENT);
    solids->faceted = gl_program("#define FACETED\n", VERTEX, FRAGMENT);
    glGenBuffers(1, &solids->buffer);
    solids->kinds = memory_new(solids->count = solids->capacity = FORMS, sizeof(Kind));
    return solids;
}

static void kind_clear(Kind *kind) {
    for (size_t i = 0; i < DETAIL_LEVELS; i++) {
        model_unload(&kind->levels[i].model);
        free(kind->levels[i].instances);
    }
    if (kind->shape)
        shape_release(kind->shape);
}

void solids_close(Solids *solids) {
    if (!solids)
        return;
    for (size_t i = 0; i < solids->count; i++)
        kind_clear(&solids->kinds[i]);
    free(solids->kinds);
    free(solids);
}

void solids_begin(Solids *solids, const Gaze *gaze, Screen screen) {
    solids->gaze = *gaze;
    solids->screen = screen;
    for (size_t i = solids->count; i-- > FORMS;)
        if (solids->kinds[i].shape->references == 1) {
            kind_clear(&solids->kinds[i]);
            solids->kinds[i] = solids->kinds[--solids->count];
        }
}

// How many pixels across a ball would be, or 0 if it is out of sight.
static double pixels_of(const Solids *solids, Vec3 centre, double radius) {
    const Gaze *gaze = &solids->gaze;
    double depth = gaze_depth(gaze, centre);
    if (depth + radius < gaze->near)
        return 0;
    Point at;
    gaze_project(gaze, centre, &at);
    double reach = radius * gaze_scale(gaze, vec_along(centre, gaze->ahead, -radius));
    bool surrounds = !gaze->flat && depth < 2 * radius + gaze->near;
    Area seen = {-2 * reach, -2 * reach, solids->screen.width + 4 * reach,
                 solids->screen.height + 4 * reach};
    return surrounds || area_holds(seen, at) ? 2 * reach * solids->screen.scale : 0;
}

static void add(const Solids *solids, Level *level, Pose pose, Vec3 size, Finish finish) {
    Vec3 at = vec_sub(pose.position, solids->gaze.eye);
    Quat q = pose.attitude;
    level->instances =
        memory_reserve(level->instances, &level->capacity, level->count + 1, sizeof(Instance));
    level->instances[level->count++] = (Instance){{(float)at.x, (float)at.y, (float)at.z},
                                                  {(float)q.x, (float)q.y, (float)q.z, (float)q.w},
                                                  {(float)size.x, (float)size.y, (float)size.z},
                                                  finish.hatched,
                                                  finish.colour};
}

void solids_add_form(Solids *solids, Form form, Pose pose, Vec3 size, Finish finish) {
    double across =
        form == FORM_SPHERE ? greater(size.x, greater(size.y, size.z)) : vec_length(size);
    double pixels = pixels_of(solids, pose.position, across / 2);
    if (pixels <= 0)
        return;
    size_t level = form == FORM_BOX ? 0 : model_level(pixels * (form == FORM_SPHERE ? 1.5 : 2));
    add(solids, &solids->kinds[form].levels[level], pose,
        vec_scale(size, greater(1, LEAST_PIXELS / pixels)), finish);
}

static Kind *kind_of(Solids *solids, Shape *shape) {
    for (size_t i = 0; i < solids->count; i++) {
        size_t index = (solids->last + i) % solids->count;
        if (solids->kinds[index].shape == shape)
            return &solids->kinds[solids->last = index];
    }
    solids->kinds =
        memory_reserve(solids->kinds, &solids->capacity, solids->count + 1, sizeof(Kind));
    solids->kinds[solids->count] = (Kind){.shape = shape_retain(shape)};
    return &solids->kinds[solids->count++];
}

void solids_add_shape(Solids *solids, Shape *shape, Pose pose, Finish finish) {
    double pixels = pixels_of(solids, pose_apply(pose, bounds_centre(shape->bounds)),
                              vec_length(bounds_size(shape->bounds)) / 2);
    // Its longest side is less than the diagonal that was measured.
    size_t level = shape->mesh.triangle_count > FEW_TRIANGLES ? model_level(0.6 * pixels) : 0;
    if (shape->radius > 0)
        solids_add_form(solids, FORM_SPHERE, pose, bounds_size(shape->bounds), finish);
    else if (pixels > 0 && shape->mesh.triangle_count > 0)
        add(solids, &kind_of(solids, shape)->levels[level], pose, (Vec3){1, 1, 1}, finish);
}

static Model load_level(const Solids *solids, size_t kind, size_t level) {
    const Shape *shape = solids->kinds[kind].shape;
    Mesh mesh = !shape      ? model_of_form((Form)kind, level)
                : level > 0 ? model_simplified(&shape->mesh, level)
                            : (Mesh){0};
    // A thin thing can collapse altogether, and must not vanish.
    Model model = model_load(shape && mesh.triangle_count == 0 ? &shape->mesh : &mesh, !shape);
    mesh_free(&mesh);
    glBindBuffer(GL_ARRAY_BUFFER, solids->buffer);
    gl_field(2, 3, sizeof(Instance), offsetof(Instance, position), true);
    gl_field(3, 4, sizeof(Instance), offsetof(Instance, attitude), true);
    gl_field(4, 4, sizeof(Instance), offsetof(Instance, size), true);
    gl_field(5, 0, sizeof(Instance), offsetof(Instance, colour), true);
    return model;
}

static void use(const Solids *solids, GLuint program) {
    const Gaze *gaze = &solids->gaze;
    Vec3 sun = vec_along(vec_along((Vec3){0, 0, -0.5}, gaze->right, -0.55), gaze->ahead, -0.9);
    gl_use(program, gaze, solids->screen);
    gl_set_vector(program, "sun", vec_unit(sun));
    gl_set_vector(program, "ahead", gaze->ahead);
    glUniform1f(glGetUniformLocation(program, "pitch"), (float)(10 * solids->screen.scale));
}

size_t solids_draw(Solids *solids, bool wireframe) {
    size_t triangles = 0;
    glDisable(GL_BLEND);
    glDepthMask(GL_TRUE);
    glPolygonMode(GL_FRONT_AND_BACK, wireframe ? GL_LINE : GL_FILL);
    glCullFace(GL_BACK);
    if (!wireframe)
        glEnable(GL_CULL_FACE);
    use(solids, solids->smooth);
    for (size_t kind = 0; kind < solids->count; kind++) {
        if (kind == FORMS) { // a mesh may be open, or wound either way
            glDisable(GL_CULL_FACE);
            use(solids, solids->faceted);
        }
        for (size_t i = 0; i < DETAIL_LEVELS; i++) {
            Level *level = &solids->kinds[kind].levels[i];
            if (level->count == 0)
                continue;
            if (!level->model.layout)
                level->model = load_level(solids, kind, i);
            glBindVertexArray(level->model.layout);
            glBindBuffer(GL_ARRAY_BUFFER, solids->buffer);
            glBufferData(GL_ARRAY_BUFFER, (GLsizeiptr)(level->count * sizeof(Instance)),
                         level->instances, GL_STREAM_DRAW);
            glDrawElementsInstanced(GL_TRIANGLES, level->model.corner_count, GL_UNSIGNED_INT, NULL,
                                    (GLsizei)level->count);
            triangles += level->count * (size_t)level->model.corner_count / 3;
            level->count = 0;
        }
    }
    glDisable(GL_CULL_FACE);
    glPolygonMode(GL_FRONT_AND_BACK, GL_FILL);
    return triangles;
}
