#include "viewer/draw/tiles.h"

static const char VERTEX[] =
    "layout(location = 0) in vec3 corner;\n"
    "layout(location = 1) in vec3 normal;\n"
    "uniform vec3 position, x_axis, y_axis, z_axis, origin, paint; uniform float cells;\n"
    "out vec2 grid, own; flat out vec3 shade;\n"
    "void main() {\n"
    "  gl_Position = project(position + mat3(x_axis, y_axis, z_axis) * corner);\n"
    "  vec3 cell = corner * cells - origin, facing = abs(normal);\n"
    "  grid = facing.z > 0.6 ? cell.xy : facing.x > facing.y ? cell.yz : cell.xz;\n"
    "  own = corner.xy;\n"
    "  shade = paint * (0.62 + 0.38 * facing.z + 0.16 * facing.x);\n"
    "}\n";

static const char FRAGMENT[] =
    "in vec2 grid, own; flat in vec3 shade;\n"
    "uniform vec3 style; uniform float pitch;\n" // its opacity, and whether it is hatched and fades
    "out vec4 result;\n"
    "void main() {\n"
    "  vec2 step = fwidth(grid);\n"
    "  vec2 lines = clamp(1 - abs(fract(grid + 0.5) - 0.5) / max(step, 1e-6), 0, 1);\n"
    "  lines *= clamp(1 - 5 * step, 0, 1);\n"
    "  float wave = abs(fract((gl_FragCoord.x - gl_FragCoord.y) / pitch) - 0.5);\n"
    "  float stripe = clamp((0.17 - wave) * pitch * 0.7 + 0.5, 0, 1) * style.y;\n"
    "  float left = clamp(1 - dot(own, own) * style.z, 0, 1);\n"
    "  result = vec4(shade * (1 + 0.42 * max(lines.x, lines.y) - 0.13 * stripe),\n"
    "                style.x * left * left);\n"
    "}\n";

void tiles_draw(GLuint *program, const Model *model, Tiling tiling, const Gaze *gaze,
                Screen screen) {
    if (!*program)
        *program = gl_program("", VERTEX, FRAGMENT);
    gl_use(*program, gaze, screen);
    Quat turn = tiling.pose.attitude;
    Colour colour = tiling.colour;
    gl_set_vector(*program, "position", vec_sub(tiling.pose.position, gaze->eye));
    gl_set_vector(*program, "x_axis", quat_rotate(turn, (Vec3){tiling.scale, 0, 0}));
    gl_set_vector(*program, "y_axis", quat_rotate(turn, (Vec3){0, tiling.scale, 0}));
    gl_set_vector(*program, "z_axis", quat_rotate(turn, (Vec3){0, 0, tiling.scale}));
    gl_set_vector(*program, "origin", vec_scale(tiling.origin, 1 / tiling.pitch));
    gl_set_vector(
        *program, "paint",
        vec_scale((Vec3){colour >> 24, colour >> 16 & 0xff, colour >> 8 & 0xff}, 1.0 / 255));
    gl_set_vector(*program, "style", (Vec3){(colour & 0xff) / 255.0, tiling.hatched, tiling.fades});
    glUniform1f(glGetUniformLocation(*program, "cells"), (float)(tiling.scale / tiling.pitch));
    glUniform1f(glGetUniformLocation(*program, "pitch"), (float)(10 * screen.scale));
    glEnable(GL_CULL_FACE);
    glCullFace(GL_FRONT);
    glEnable(GL_POLYGON_OFFSET_FILL); // what stands on it is in front of it
    glPolygonOffset(1, 4);
    glBindVertexArray(model->layout);
    glDrawElements(GL_TRIANGLES, model->corner_count, GL_UNSIGNED_INT, NULL);
    glDisable(GL_POLYGON_OFFSET_FILL);
    glDisable(GL_CULL_FACE);
}

double round_step(double most) {
    double power = pow(10, floor(log10(most)));
    return power * (most >= 5 * power ? 5 : most >= 2 * power ? 2 : 1);
}
