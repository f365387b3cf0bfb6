#include "geometry/skin_import.h"

#include "base/file.h"
#include "base/memory.h"
#include "base/text.h"
#include "geometry/skin.h"

#include <assimp/cimport.h>
#include <assimp/material.h>
#include <ctype.h>
#include <string.h>
#include <strings.h>

enum { LARGEST_TEXTURE_FILE = 128 << 20 };

static const char *last_part(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

// Exporters write Windows paths, and URLs with %20 for a space.
static char *plain_path(const char *written) {
    char *path = string_copy(written), *into = path;
    for (const char *at = written; *at; at++) {
        if (at[0] == '%' && isxdigit((unsigned char)at[1]) && isxdigit((unsigned char)at[2])) {
            *into++ = (char)strtol((char[]){at[1], at[2], 0}, NULL, 16);
            at += 2;
        } else {
            *into++ = (char)(*at == '\\' ? '/' : *at);
        }
    }
    *into = '\0';
    return path;
}

// The endings, and refusing a full path, keep a mesh from getting some private file uploaded.
static void read_beside_mesh(const SkinImport *import, const char *relative, Texture *texture) {
    const char *ending = strrchr(relative, '.');
    if (texture->file || relative[0] == '/' || !ending ||
        (strcasecmp(ending, ".png") != 0 && strcasecmp(ending, ".jpg") != 0 &&
         strcasecmp(ending, ".jpeg") != 0))
        return;
    char *name = path_beside(import->name, relative);
    const char *path = manifest_find(import->files, name);
    Error unused;
    if (path)
        texture->file =
            (uint8_t *)file_read(path, LARGEST_TEXTURE_FILE, &texture->file_size, &unused);
    free(name);
}

static const struct aiTexture *find_embedded(const struct aiScene *scene, const char *name) {
    for (unsigned i = 0; i < scene->mNumTextures; i++)
        if (name[0] == '*' ? strtoul(name + 1, NULL, 10) == i
                           : strcmp(name, scene->mTextures[i]->mFilename.data) == 0)
            return scene->mTextures[i];
    return NULL;
}

static int add_texture(const SkinImport *import, Skin *skin, const char *written) {
    char *name = plain_path(written);
    for (size_t i = 0; i < skin->texture_count; i++)
        if (strcmp(skin->textures[i].name, name) == 0) {
            free(name);
            return (int)i;
        }
    Texture *texture = &skin->textures[skin->texture_count];
    const struct aiTexture *embedded = find_embedded(import->scene, written);
    if (embedded && embedded->mHeight == 0) { // so its width counts the bytes of a file
        texture->file = memory_copy(embedded->pcData, texture->file_size = embedded->mWidth);
    } else {
        read_beside_mesh(import, name, texture);
        read_beside_mesh(import, last_part(name), texture);
    }
    text_make_printable(texture->name = name);
    return (int)skin->texture_count++;
}

// Where a file has no material, assimp makes up a grey or a white one.
static bool is_made_up(const struct aiMaterial *material, struct aiColor4D colour) {
    struct aiString name = {0};
    aiGetMaterialString(material, AI_MATKEY_NAME, &name);
    bool nameless = name.length == 0 || strcmp(name.data, AI_DEFAULT_MATERIAL_NAME) == 0;
    return colour.r == colour.g && colour.g == colour.b &&
           (colour.r == 0.6F || (nameless && colour.r == 1));
}

static Material read_material(const SkinImport *import, Skin *skin,
                              const struct aiMaterial *source) {
    struct aiColor4D colour = {1, 1, 1, 1};
    struct aiString path;
    Material material = {.texture = -1, .colour = {1, 1, 1}};
    if (aiGetMaterialTexture(source, aiTextureType_DIFFUSE, 0, &path, NULL, NULL, NULL, NULL, NULL,
                             NULL) == aiReturn_SUCCESS)
        material.texture = add_texture(import, skin, path.data);
    material.coloured =
        aiGetMaterialColor(source, AI_MATKEY_COLOR_DIFFUSE, &colour) == aiReturn_SUCCESS &&
        !is_made_up(source, colour);
    const float channels[] = {colour.r, colour.g, colour.b};
    for (size_t c = 0; c < 3 && material.coloured; c++) {
        float share = fminf(fmaxf(channels[c], 0), 1);
        material.colour[c] = import->linear ? share : srgb_to_linear(share);
    }
    return material;
}

void skin_import_start(SkinImport *import) {
    const struct aiScene *scene = import->scene;
    Skin *skin = memory_new(1, sizeof *skin);
    skin->materials = memory_new(skin->material_count = scene->mNumMaterials, sizeof(Material));
    skin->textures = memory_new(scene->mNumMaterials, sizeof(Texture));
    bool coloured = false, places = false, colours = false, normals = false;
    for (unsigned i = 0; i < scene->mNumMaterials; i++) {
        skin->materials[i] = read_material(import, skin, scene->mMaterials[i]);
        coloured |= skin->materials[i].coloured;
    }
    for (unsigned i = 0; i < scene->mNumMeshes; i++) {
        places |= scene->mMeshes[i]->mTextureCoords[0] && skin->texture_count > 0;
        colours |= scene->mMeshes[i]->mColors[0] != NULL;
        normals |= scene->mMeshes[i]->mNormals && !import->faceted;
    }
    if (skin->material_count == 0 || !(coloured || places || colours || normals)) {
        skin_free(skin);
        return;
    }
    skin->places = places ? memory_new(0, 1) : NULL;
    skin->colours = colours ? memory_new(0, 1) : NULL;
    skin->normals = normals ? memory_new(0, 1) : NULL;
    import->mesh->skin = skin;
}

static void add_places(const struct aiMesh *part, float (*places)[2]) {
    const struct aiVector3D *read = part->mTextureCoords[0];
    for (unsigned i = 0; i < part->mNumVertices; i++) {
        bool usable = read && isfinite(read[i].x + read[i].y);
        places[i][0] = usable ? read[i].x : 0;
        places[i][1] = usable ? read[i].y : 0;
    }
}

static void add_colours(const struct aiMesh *part, bool linear, uint8_t (*colours)[3]) {
    for (unsigned i = 0; i < part->mNumVertices; i++) {
        struct aiColor4D read =
            part->mColors[0] ? part->mColors[0][i] : (struct aiColor4D){1, 1, 1, 1};
        const float channels[] = {read.r, read.g, read.b};
        for (size_t c = 0; c < 3; c++) {
            float share = fminf(fmaxf(channels[c], 0), 1);
            colours[i][c] = (uint8_t)lroundf(255 * (linear ? srgb_from_linear(share) : share));
        }
    }
}

static void add_normals(const struct aiMesh *part, const struct aiMatrix4x4 *transform, bool y_up,
                        float (*normals)[3]) {
    struct aiMatrix3x3 turn;
    aiMatrix3FromMatrix4(&turn, transform);
    aiMatrix3Inverse(&turn);
    aiTransposeMatrix3(&turn);
    for (unsigned i = 0; i < part->mNumVertices; i++) {
        struct aiVector3D read = part->mNormals ? part->mNormals[i] : (struct aiVector3D){0};
        aiTransformVecByMatrix3(&read, &turn);
        Vec3 normal = imported_vector(y_up, read);
        normal = isfinite(vec_length(normal)) ? vec_unit(normal) : (Vec3){0};
        memcpy(normals[i], (float[]){(float)normal.x, (float)normal.y, (float)normal.z},
               sizeof normals[i]);
    }
}

void skin_import_part(SkinImport *import, const struct aiMesh *part,
                      const struct aiMatrix4x4 *transform, size_t first_triangle) {
    const Mesh *mesh = import->mesh;
    Skin *skin = mesh->skin;
    if (!skin)
        return;
    size_t *room = import->capacities, count = mesh->vertex_count + 1;
    size_t first = mesh->vertex_count - part->mNumVertices;
    skin->material_of =
        memory_reserve(skin->material_of, &room[0], mesh->triangle_count + 1, sizeof(uint32_t));
    for (size_t i = first_triangle; i < mesh->triangle_count; i++)
        skin->material_of[i] = part->mMaterialIndex;
    skin->materials[part->mMaterialIndex].coloured |= part->mColors[0] != NULL;
    if (skin->places) {
        skin->places = memory_reserve(skin->places, &room[1], count, sizeof *skin->places);
        add_places(part, skin->places + first);
    }
    if (skin->colours) {
        skin->colours = memory_reserve(skin->colours, &room[2], count, sizeof *skin->colours);
        add_colours(part, import->linear, skin->colours + first);
    }
    if (skin->normals) {
        skin->normals = memory_reserve(skin->normals, &room[3], count, sizeof *skin->normals);
        add_normals(part, transform, import->y_up, skin->normals + first);
    }
}
