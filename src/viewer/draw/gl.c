#include "viewer/draw/gl.h"

#include "base/error.h"

#include <stdio.h>
#include <stdlib.h>

// A Colour's bytes lie in memory with alpha first.
static const char PROJECT[] = "uniform mat4 gaze;\n"
                              "vec4 project(vec3 from_eye) { return gaze * vec4(from_eye, 1); }\n"
                              "vec4 unpack(vec4 colour) { return colour.abgr; }\n";

static void attach(GLuint program, GLenum kind, const char *defines, const char *source) {
    const char *parts[] = {"#version 330 core\n", defines, kind == GL_VERTEX_SHADER ? PROJECT : "",
                           source};
    GLuint shader = glCreateShader(kind);
    glShaderSource(shader, 4, parts, NULL);
    glCompileShader(shader);
    glAttachShader(program, shader);
    glDeleteShader(shader);
}

GLuint gl_program(const char *defines, const char *vertex, const char *fragment) {
    GLuint program = glCreateProgram();
    attach(program, GL_VERTEX_SHADER, defines, vertex);
    attach(program, GL_FRAGMENT_SHADER, defines, fragment);
    glLinkProgram(program);
    GLint linked = 0;
    glGetProgramiv(program, GL_LINK_STATUS, &linked);
    if (!linked) {
        char log[256] = "";
        glGetProgramInfoLog(program, sizeof log, NULL, log);
        fprintf(stderr,
                "ghostpool: the graphics driver refuses a shader (%s); try "
                "LIBGL_ALWAYS_SOFTWARE=1\n",
                log);
        exit(ERROR_INPUT);
    }
    return program;
}

// Depth in clip space is slope * distance ahead + offset.
static void depth_terms(const Gaze *gaze, double *slope, double *offset) {
    double span = gaze->far - gaze->near;
    *slope = gaze->flat ? 2 / span : (gaze->far + gaze->near) / span;
    *offset = gaze->flat ? -(gaze->far + gaze->near) / span : -2 * gaze->far * gaze->near / span;
}

double gl_depth(const Gaze *gaze, Vec3 point) {
    double slope = 0, offset = 0, ahead = greater(gaze_depth(gaze, point), gaze->near);
    depth_terms(gaze, &slope, &offset);
    return lesser((slope * ahead + offset) / (gaze->flat ? 1 : ahead), 1);
}

void gl_use(GLuint program, const Gaze *gaze, Screen screen) {
    double slope = 0, offset = 0;
    depth_terms(gaze, &slope, &offset);
    Vec3 divisor = gaze->flat ? (Vec3){0} : gaze->ahead;
    double x = 2 * gaze->centre.x / screen.width - 1, y = 1 - 2 * gaze->centre.y / screen.height;
    const Vec3 rows[4] = {
        vec_along(vec_scale(gaze->right, 2 * gaze->focal / screen.width), divisor, x),
        vec_along(vec_scale(gaze->up, 2 * gaze->focal / screen.height), divisor, y),
        vec_scale(gaze->ahead, slope), divisor};
    const double last[4] = {gaze->flat ? x : 0, gaze->flat ? y : 0, offset, gaze->flat};
    float matrix[4][4];
    for (size_t i = 0; i < 4; i++) {
        matrix[i][0] = (float)rows[i].x;
        matrix[i][1] = (float)rows[i].y;
        matrix[i][2] = (float)rows[i].z;
        matrix[i][3] = (float)last[i];
    }
    glUseProgram(program);
    glUniformMatrix4fv(glGetUniformLocation(program, "gaze"), 1, GL_TRUE, matrix[0]);
}

void gl_field(GLuint index, int count, size_t stride, size_t offset, bool per_instance) {
    glEnableVertexAttribArray(index);
    glVertexAttribPointer(index, count ? count : 4, count ? GL_FLOAT : GL_UNSIGNED_BYTE, count == 0,
                          (GLsizei)stride, (const void *)offset); // NOLINT: OpenGL's convention
    glVertexAttribDivisor(index, per_instance);
}

void gl_set_vector(GLuint program, const char *name, Vec3 vector) {
    glUniform3f(glGetUniformLocation(program, name), (float)vector.x, (float)vector.y,
                (float)vector.z);
}
