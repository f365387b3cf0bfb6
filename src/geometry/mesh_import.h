// Reads STL, OBJ, PLY, DAE and glTF files, through assimp.
#ifndef GHOSTPOOL_GEOMETRY_MESH_IMPORT_H
#define GHOSTPOOL_GEOMETRY_MESH_IMPORT_H

#include "base/error.h"
#include "base/manifest.h"
#include "geometry/mesh.h"

enum { MOST_TRIANGLES = 20 * 1000 * 1000 };

// The file's up axis becomes -z and its x stays x. Fails with ERROR_INPUT if the file cannot be
// read, has no triangles, or has a vertex that is not finite or is beyond WORLD_REACH.
// It reads only through the manifest, also the .mtl, .bin and texture files that a mesh names in
// turn. Its textures are left for skin_decode.
bool mesh_import(Manifest *files, const char *name, double scale, Mesh *mesh, Error *error);

#endif
