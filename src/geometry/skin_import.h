// The half of mesh_import that reads how a mesh looks.
#ifndef GHOSTPOOL_GEOMETRY_SKIN_IMPORT_H
#define GHOSTPOOL_GEOMETRY_SKIN_IMPORT_H

#include "base/manifest.h"
#include "geometry/mesh.h"

#include <assimp/scene.h>

typedef struct {
    Manifest *files;
    const char *name; // the mesh's
    const struct aiScene *scene;
    bool y_up;
    bool linear;  // its colours are light, and not sRGB
    bool faceted; // its normals say no more than its triangles
    Mesh *mesh;
    size_t capacities[4]; // private
} SkinImport;

// From a file's axes to ours.
static inline Vec3 imported_vector(bool y_up, struct aiVector3D read) {
    return y_up ? (Vec3){read.x, read.z, -read.y} : (Vec3){read.x, -read.y, -read.z};
}

// Gives the mesh a skin, unless the file has nothing to put in one.
void skin_import_start(SkinImport *import);

// For the part whose vertices and triangles were just added, the latter from `first_triangle`.
void skin_import_part(SkinImport *import, const struct aiMesh *part,
                      const struct aiMatrix4x4 *transform, size_t first_triangle);

#endif
