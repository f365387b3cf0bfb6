#include "geometry/mesh_import.h"

#include "base/memory.h"
#include "geometry/skin_import.h"

#include <assimp/cfileio.h>
#include <assimp/cimport.h>
#include <assimp/postprocess.h>
#include <assimp/scene.h>
#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>
#include <unistd.h>

typedef struct {
    const char *ending;
    bool y_up;            // as assimp delivers it: it turns DAE files y-up, whatever they declare
    bool linear, faceted; // as in SkinImport
} Format;

static const Format FORMATS[] = {{".stl", false, false, true},  {".obj", false, false, false},
                                 {".ply", false, false, false}, {".dae", true, false, false},
                                 {".gltf", true, true, false},  {".glb", true, true, false}};

typedef struct {
    Manifest *files;
    const char *name;
    const struct aiScene *scene;
    const Format *format;
    double scale;
    Mesh *mesh;
    Error *error;
    SkinImport *skin;
} Import;

static const Format *format_of(const char *path) {
    const char *ending = strrchr(path, '.');
    for (size_t i = 0; ending && i < COUNT_OF(FORMATS); i++)
        if (strcasecmp(ending, FORMATS[i].ending) == 0)
            return &FORMATS[i];
    return NULL;
}

static FILE *stream_of(struct aiFile *file) {
    return (FILE *)file->UserData;
}

static size_t read_file(struct aiFile *file, char *bytes, size_t size, size_t count) {
    return fread(bytes, size, count, stream_of(file));
}

static size_t tell_file(struct aiFile *file) {
    return (size_t)ftell(stream_of(file));
}

static size_t measure_file(struct aiFile *file) {
    struct stat status;
    return fstat(fileno(stream_of(file)), &status) == 0 ? (size_t)status.st_size : 0;
}

static enum aiReturn seek_file(struct aiFile *file, size_t offset, enum aiOrigin origin) {
    int whence = origin == aiOrigin_SET ? SEEK_SET : origin == aiOrigin_CUR ? SEEK_CUR : SEEK_END;
    return fseek(stream_of(file), (long)offset, whence) == 0 ? aiReturn_SUCCESS : aiReturn_FAILURE;
}

// The endings keep a mesh from naming, and so getting uploaded, some private file.
static struct aiFile *open_file(struct aiFileIO *io, const char *name, const char *mode) {
    (void)mode;
    const Import *import = (const Import *)io->UserData;
    const char *ending = strrchr(name, '.');
    bool allowed = strcmp(name, import->name) == 0 ||
                   (ending && (strcasecmp(ending, ".mtl") == 0 || strcasecmp(ending, ".bin") == 0));
    const char *path = allowed ? manifest_find(import->files, name) : NULL;
    FILE *stream = path ? fopen(path, "rbe") : NULL;
    struct aiFile file = {read_file, NULL, tell_file,     measure_file,
                          seek_file, NULL, (char *)stream};
    return stream ? memory_copy(&file, sizeof file) : NULL;
}

static void close_file(struct aiFileIO *io, struct aiFile *file) {
    (void)io;
    fclose(stream_of(file));
    free(file);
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
        Vec3 vertex = vec_scale(imported_vector(import->format->y_up, read), import->scale);
        if (!(vec_length(vertex) <= WORLD_REACH))
            return FAIL(import->error, ERROR_INPUT,
                        "a vertex is not a number or is over %.0f km from the mesh's origin; "
                        "check its units and origin",
                        WORLD_REACH / 1000);
        mesh_add_vertex(mesh, vertex);
    }
    size_t first_triangle = mesh->triangle_count;
    for (unsigned i = 0; i < part->mNumFaces; i++) {
        const unsigned *corners = part->mFaces[i].mIndices;
        if (part->mFaces[i].mNumIndices == 3) // points and lines give no echo
            mesh_add_triangle(mesh, base + corners[0], base + corners[1], base + corners[2]);
    }
    skin_import_part(import->skin, part, transform, first_triangle);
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

static bool read_triangles(Import *import) {
    import->format = format_of(import->name);
    if (!import->format)
        return FAIL(import->error, ERROR_INPUT,
                    "its type is not known; use .stl, .obj, .ply, .dae, .gltf or .glb");
    const char *path = manifest_find(import->files, import->name);
    if (!path && !import->files->beside)
        return FAIL(import->error, ERROR_INPUT, "it is not among the uploaded files");
    if (!path || access(path, R_OK) != 0)
        return FAIL(import->error, ERROR_INPUT,
                    "%s; paths are relative to the file that names them", strerror(errno));
    import->scene =
        aiImportFileEx(import->name, aiProcess_Triangulate | aiProcess_ValidateDataStructure,
                       &(struct aiFileIO){open_file, close_file, (char *)import});
    if (!import->scene)
        return FAIL(import->error, ERROR_INPUT, "%s; export it again", aiGetErrorString());
    struct aiMatrix4x4 identity;
    aiIdentityMatrix4(&identity);
    // For a file without geometry, assimp draws its nodes as a made-up skeleton.
    bool has_geometry = !(import->scene->mFlags & AI_SCENE_FLAGS_INCOMPLETE);
    const Format *format = import->format;
    *import->skin = (SkinImport){import->files,  import->name,    import->scene, format->y_up,
                                 format->linear, format->faceted, import->mesh,  {0}};
    skin_import_start(import->skin);
    bool read = !has_geometry || add_node(import, import->scene->mRootNode, identity);
    aiReleaseImport(import->scene);
    if (read && import->mesh->triangle_count == 0)
        return FAIL(import->error, ERROR_INPUT, "it has no triangles; export it with its faces");
    return read;
}

bool mesh_import(Manifest *files, const char *name, double scale, Mesh *mesh, Error *error) {
    *mesh = (Mesh){0};
    if (read_triangles(&(Import){.files = files,
                                 .name = name,
                                 .scale = scale,
                                 .mesh = mesh,
                                 .error = error,
                                 .skin = &(SkinImport){0}}))
        return true;
    mesh_free(mesh);
    error_prefix(error, "cannot use the mesh %s: ", name);
    return false;
}
