// Fewer triangles, for drawing.
#ifndef GHOSTPOOL_GEOMETRY_MESH_COARSEN_H
#define GHOSTPOOL_GEOMETRY_MESH_COARSEN_H

#include "geometry/mesh.h"

// Merges the vertices in each cube of a grid that has `cells` (under a million) along the mesh's
// longest side, and drops the triangles that collapse. No vertex moves more than a cube's diagonal.
Mesh mesh_coarsen(const Mesh *mesh, double cells);

#endif
