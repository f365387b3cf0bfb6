#include "geometry/mesh_import.h"

#include "base/memory.h"

#include <assimp/cimport.h>
#include <assimp/postprocess.h>
#include <assimp/scene.h>
#include <errno.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

typedef struct {
    const char *ending;
    bool y_up; // as assimp delivers it: it turns DAE files y-up, whatever they declare
} Format;

static const Format FORMATS[] = {{".stl", false}, {".obj", false}, {".ply", false},
                                 {".dae", true},  {".gltf", true}, {".glb", true}};

typedef struct {
    const struct aiScene *scene;
    const Format *format;
    double scale;
    Mesh *mesh;
    Error *error;
} Import;

static const Format *format_of(const char *path) {
    const char *ending = strrchr(path, '.');
    for (size_t i = 0; ending && i < COUNT_OF(FORMATS); i++)
        if (strcasecmp(ending, FORMATS[i].ending) == 0)
            return &FORMATS[i];
    return NULL;
}

static bool add_part(const Import *import, const struct aiMesh *part,
                     const struct aiMatrix4x4 *transform) {
    Mesh *mesh = import->mesh;
    if (mesh->triangle_count + part->mNumFaces > MOST_TRIANGLES ||
        mesh->vertex_count + part->mNumVertices > (size_t)3 * MOST_TRIANGLES)
        return FAIL(import->error, ERROR_INPUT, "it has over %d triangles; simplify it",
                    MOST_TRIANGLES);
    uint32_t base = (uint32_t)mesh->vertex_count;
    for (unsigned i = 0; i < part->mNumVertices; i++) {
        struct aiVector3D read = part->mVertices[i];
        aiTransformVecByMatrix4(&read, transform);
        Vec3 vertex = import->format->y_up ? (Vec3){read.x, read.z, -read.y}
                                           : (Vec3){read.x, -read.y, -read.z};
        vertex = vec_scale(vertex, import->scale);
        if (!(vec_length(vertex) <= WORLD_REACH))
            return FAIL(import->error, ERROR_INPUT,
                        "a vertex is not a number or is over %.0f km from the mesh's origin; "
                        "check its units and origin",
                        WORLD_REACH / 1000);
        mesh_add_vertex(mesh, vertex);
    }
    for (unsigned i = 0; i < part->mNumFaces; i++) {
        const unsigned *corners = part->mFaces[i].mIndices;
        if (part->mFaces[i].mNumIndices == 3) // points and lines give no echo
            mesh_add_triangle(mesh, base + corners[0], base + corners[1], base + corners[2]);
    }
    return true;
}

static bool add_node(const Import *import, const struct aiNode *node,
                     struct aiMatrix4x4 transform) {
    aiMultiplyMatrix4(&transform, &node->mTransformation);
    for (unsigned i = 0; i < node->mNumMeshes; i++)
        if (!add_part(import, import->scene->mMeshes[node->mMeshes[i]], &transform))
            return false;
    for (unsigned i = 0; i < node->mNumChildren; i++)
        if (!add_node(import, node->mChildren[i], transform))
            return false;
    return true;
}

static bool read_triangles(const char *path, Import *import) {
    import->format = format_of(path);
    if (!import->format)
        return FAIL(import->error, ERROR_INPUT,
                    "its type is not known; use .stl, .obj, .ply, .dae, .gltf or .glb");
    if (access(path, R_OK) != 0)
        return FAIL(import->error, ERROR_INPUT,
                    "%s; paths are relative to the file that names them", strerror(errno));
    import->scene = aiImportFile(path, aiProcess_Triangulate | aiProcess_ValidateDataStructure);
    if (!import->scene)
        return FAIL(import->error, ERROR_INPUT, "%s; export it again", aiGetErrorString());
    struct aiMatrix4x4 identity;
    aiIdentityMatrix4(&identity);
    // For a file without geometry, assimp draws its nodes as a made-up skeleton.
    bool has_geometry = !(import->scene->mFlags & AI_SCENE_FLAGS_INCOMPLETE);
    bool read = !has_geometry || add_node(import, import->scene->mRootNode, identity);
    aiReleaseImport(import->scene);
    if (read && import->mesh->triangle_count == 0)
        return FAIL(import->error, ERROR_INPUT, "it has no triangles; export it with its faces");
    return read;
}

bool mesh_import(const char *path, double scale, Mesh *mesh, Error *error) {
    *mesh = (Mesh){0};
    if (read_triangles(path, &(Import){.scale = scale, .mesh = mesh, .error = error}))
        return true;
    mesh_free(mesh);
    error_prefix(error, "cannot use the mesh %s: ", path);
    return false;
}
