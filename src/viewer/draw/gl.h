// The little of OpenGL 3.3 that everything which draws shares.
#ifndef GHOSTPOOL_VIEWER_DRAW_GL_H
#define GHOSTPOOL_VIEWER_DRAW_GL_H

#include "viewer/camera.h"
#include "viewer/palette.h"

#include <GL/glew.h>
#include <stddef.h>

// The size of what is drawn on, in the easel's units, and the pixels in one of those.
typedef struct {
    double width, height, scale;
} Screen;

// The sources lack their #version, and `defines` goes before both. A vertex shader may call
// `vec4 project(vec3 from_eye)`. Our shaders are constants, so one that fails ends the program.
GLuint gl_program(const char *defines, const char *vertex, const char *fragment);

// Makes the program current, and sets what `project` needs.
void gl_use(GLuint program, const Gaze *gaze, Screen screen);

// The same depth as `project` gives, from -1 to 1.
double gl_depth(const Gaze *gaze, Vec3 point);

// Describes a field of the bound array buffer: `count` floats or, with 0, a Colour.
void gl_field(GLuint index, int count, size_t stride, size_t offset, bool per_instance);

void gl_set_vector(GLuint program, const char *name, Vec3 vector);

#endif
