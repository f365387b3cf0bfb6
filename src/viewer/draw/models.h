// The triangles that solids are drawn with, at several levels of detail. Nothing here needs OpenGL.
#ifndef GHOSTPOOL_VIEWER_DRAW_MODELS_H
#define GHOSTPOOL_VIEWER_DRAW_MODELS_H

#include "geometry/mesh.h"

// Each fills the cube from -0.5 to 0.5. A cylinder's axis is z.
typedef enum { FORM_SPHERE, FORM_BOX, FORM_CYLINDER, FORMS } Form;

enum { DETAIL_LEVELS = 5 }; // 0 is the finest

// Its vertices come in pairs: a position, then its normal. Triangles count the pairs.
Mesh model_of_form(Form form, size_t level);
// Adds a flat triangle to such a mesh.
void model_add_facet(Mesh *model, Triangle triangle);

// Its vertices have no normals.
Mesh model_simplified(const Mesh *mesh, size_t level);

// The coarsest level that looks right for something this many pixels across.
size_t model_level(double pixels);

#endif
