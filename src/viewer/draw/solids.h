// Lit, solid things. They are gathered, and all copies of one model are then drawn at once, each at
// the level of detail that its size on the screen calls for.
#ifndef GHOSTPOOL_VIEWER_DRAW_SOLIDS_H
#define GHOSTPOOL_VIEWER_DRAW_SOLIDS_H

#include "geometry/shape.h"
#include "viewer/draw/gl.h"
#include "viewer/draw/models.h"

typedef struct Solids Solids;

typedef struct {
    Colour colour;
    bool hatched; // as everything virtual is
} Finish;

Solids *solids_open(void);
void solids_close(Solids *solids); // accepts NULL

void solids_begin(Solids *solids, const Gaze *gaze, Screen screen);

// `size` is its full extent along its own axes.
void solids_add_form(Solids *solids, Form form, Pose pose, Vec3 size, Finish finish);
// The shape is retained for as long as anything else retains it.
void solids_add_shape(Solids *solids, Shape *shape, Pose pose, Finish finish);

// Returns the number of triangles.
size_t solids_draw(Solids *solids, bool wireframe);

// Triangles that OpenGL holds, with their positions as attribute 0. A zeroed one is empty.
typedef struct {
    GLuint layout, buffers[2];
    GLsizei corner_count;
} Model;

// Leaves it bound. With `normals`, the mesh is as from model_of_form, and they are attribute 1.
Model model_load(const Mesh *mesh, bool normals);
void model_unload(Model *model);

#endif
