// How a mesh looks: its file's colours, textures and smooth normals.
#ifndef GHOSTPOOL_GEOMETRY_SKIN_H
#define GHOSTPOOL_GEOMETRY_SKIN_H

#include "base/error.h"
#include "base/picture.h"

enum { MOST_TEXTURE_LEVELS = 13 }; // so a larger one is kept at 4096 pixels

typedef struct {
    char *name;
    uint8_t *file; // its bytes until it is decoded; NULL if it was not found
    size_t file_size;
    size_t level_count;                  // 0 if it cannot be used
    Picture levels[MOST_TEXTURE_LEVELS]; // RGB, each half as large as the last
} Texture;

typedef struct {
    bool coloured;   // if not, the file leaves it to the scene
    float colour[3]; // linear
    int texture;     // an index, or -1
} Material;

// The last three are for each vertex, and are NULL if the file has none.
typedef struct Skin {
    size_t material_count, texture_count;
    Material *materials;
    Texture *textures;
    uint32_t *material_of; // for each triangle
    float (*places)[2];    // in a texture, from its bottom left, as shares of its size
    uint8_t (*colours)[3]; // sRGB, which the material's multiplies
    float (*normals)[3];   // all zero where a part has none
    Error trouble;         // with the first texture that cannot be used
} Skin;

typedef bool PictureDecoder(const uint8_t *bytes, size_t size, PixelKind kind, Picture *picture,
                            Error *error);

// Makes the textures ready, before the mesh is shared. Both accept NULL.
void skin_decode(Skin *skin, PictureDecoder *decode);
void skin_free(Skin *skin);

// sRGB from 0 to 255, blurred to suit a pixel that spans `texels` of the first level. It repeats.
void texture_sample(const Texture *texture, float u, float v, float texels, float colour[3]);

// Between light and its encoding, both from 0 to 1.
float srgb_to_linear(float encoded);
float srgb_from_linear(float linear);

#endif
