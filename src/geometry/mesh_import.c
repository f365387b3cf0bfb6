#include "geometry/mesh_import.h"

#include "base/memory.h"
#include "geometry/mesh_screen.h"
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

enum { LARGEST_FILE_MIB = 4096 };

typedef struct {
    const char *ending;
    bool y_up;            // as assimp delivers it: it turns DAE files y-up, whatever they declare
    bool linear, faceted; // as in SkinImport
    MeshScreen *screen;   // may be NULL
} Format;

static const Format FORMATS[] = {{".stl", .faceted = true, .screen = mesh_screen_stl},
                                 {".obj", .y_up = false},
                                 {".ply", .screen = mesh_screen_ply},
                                 {".dae", .y_up = true},
                                 {".gltf", .y_up = true, .linear = true},
                                 {".glb", .y_up = true, .linear = true}};

typedef struct {
    Manifest *files;
    const char *name;
    const struct aiScene *scene;
    const Format *format;
    size_t size; // of the file, without its padding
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

typedef struct {
    struct aiFile calls;
    FILE *stream;
    size_t size;
    bool is_obj;
} OpenFile;

static FILE *stream_of(struct aiFile *file) {
    return ((OpenFile *)file)->stream;
}

// After a byte-order mark assimp would skip an OBJ file's first vertex, and so renumber the rest.
static size_t read_file(struct aiFile *file, char *bytes, size_t size, size_t count) {
    bool may_have_mark = ((OpenFile *)file)->is_obj && ftell(stream_of(file)) == 0;
    size_t read = fread(bytes, size, count, stream_of(file));
    if (may_have_mark && read * size >= 3 && memcmp(bytes, "\xef\xbb\xbf", 3) == 0)
        memset(bytes, '\n', 3);
    return read;
}

static size_t size_of(FILE *stream) {
    struct stat status;
    return fstat(fileno(stream), &status) == 0 ? (size_t)status.st_size : 0;
}

static size_t tell_file(struct aiFile *file) {
    return (size_t)ftell(stream_of(file));
}

static size_t measure_file(struct aiFile *file) {
    return ((OpenFile *)file)->size;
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
    bool is_mesh = strcmp(name, import->name) == 0;
    bool allowed =
        is_mesh || (ending && (strcasecmp(ending, ".mtl") == 0 || strcasecmp(ending, ".bin") == 0));
    const char *path = allowed ? manifest_find(import->files, name) : NULL;
    FILE *stream = path ? fopen(path, "rbe") : NULL;
    if (!stream)
        return NULL;
    OpenFile file = {{read_file, NULL, tell_file, measure_file, seek_file, NULL, NULL},
                     stream,
                     is_mesh ? import->size : size_of(stream),
                     is_mesh && strcmp(import->format->ending, ".obj") == 0};
    return memory_copy(&file, sizeof file);
}

static void close_file(struct aiFileIO *io, struct aiFile *file) {
    (void)io;
    fclose(stream_of(file));
    free(file);
}

static bool add_part(const Import *import, const struct aiMesh *part,
                     const struct aiMatrix4x4 *transform) {
    Mesh *mesh = import->mesh;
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

// A part counts each time that it is placed, and for no less than a third of its vertices.
static double count_triangles(const struct aiScene *scene, const struct aiNode *node) {
    double count = 0;
    for (unsigned i = 0; i < node->mNumMeshes; i++) {
        const struct aiMesh *part = scene->mMeshes[node->mMeshes[i]];
        count += greater(part->mNumFaces, part->mNumVertices / 3.0);
    }
    for (unsigned i = 0; i < node->mNumChildren; i++)
        count += count_triangles(scene, node->mChildren[i]);
    return count;
}

static bool screen_file(Import *import) {
    const char *path = manifest_find(import->files, import->name);
    if (!path && !import->files->beside)
        return FAIL(import->error, ERROR_INPUT, "it is not among the uploaded files");
    FILE *stream = path ? fopen(path, "rbe") : NULL;
    if (!stream)
        return FAIL(import->error, ERROR_INPUT,
                    "%s; paths are relative to the file that names them", strerror(errno));
    import->size = size_of(stream);
    MeshScreen *screen = import->format->screen;
    bool passed =
        ((double)import->size <= 0x1p20 * LARGEST_FILE_MIB ||
         FAIL(import->error, ERROR_INPUT, "it is too large, and the limit is %d MiB; simplify it",
              LARGEST_FILE_MIB)) &&
        (!screen || screen(stream, &import->size, import->error));
    fclose(stream);
    return passed;
}

static bool read_triangles(Import *import) {
    import->format = format_of(import->name);
    if (!import->format)
        return FAIL(import->error, ERROR_INPUT,
                    "its type is not known; use .stl, .obj, .ply, .dae, .gltf or .glb");
    if (!screen_file(import))
        return false;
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
    const struct aiNode *root = import->scene->mRootNode;
    bool read = !has_geometry ||
                (mesh_check_triangles(count_triangles(import->scene, root), import->error) &&
                 add_node(import, root, identity));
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
