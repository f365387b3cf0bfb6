#include "managers/vision/shading.h"

#include "geometry/skin.h"

#include <pthread.h>
#include <string.h>

enum { LEVELS = 4096 };
static uint8_t encoded[LEVELS];
static float decoded[256];

static const uint8_t SAND[] = {194, 178, 140}, HULL[] = {240, 200, 40}, WHITE[] = {215, 228, 232};

static void fill_tables(void) {
    for (int i = 0; i < LEVELS; i++)
        encoded[i] = (uint8_t)lroundf(255 * srgb_from_linear((float)i / (LEVELS - 1)));
    for (int i = 0; i < 256; i++)
        decoded[i] = srgb_to_linear((float)i / 255);
}

static void prepare_tables(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, fill_tables);
}

static inline Float4 decode(const uint8_t colour[3]) {
    return (Float4){decoded[colour[0]], decoded[colour[1]], decoded[colour[2]], 0};
}

static inline Int4 levels_of(Float4 light) {
    Int4 below_white = light < 1; // and not NaN
    Int4 level =
        __builtin_convertvector((Float4)((Int4)light & below_white) * (LEVELS - 1) + 0.5F, Int4);
    return (level & (level > 0) & below_white) | ((LEVELS - 1) & ~below_white);
}

static inline Float4 load3(const float *v) {
    return (Float4){v[0], v[1], v[2], 0};
}

static inline float dot(Float4 a, Float4 b) {
    Float4 product = a * b;
    return product[0] + product[1] + product[2];
}

// exp(-x) for x of 0 or more, to within a thousandth.
static inline Float4 fade(Float4 x) {
    Float4 root = 1 / (1 + x * (1.0F / 8 + x * (1.0F / 128 + x * (1.0F / 3072))));
    root *= root;
    root *= root;
    return root * root;
}

// What is known of the thing that the last ray met, which the next most likely meets too.
typedef struct {
    Float4 albedo;
    Float4 axes[3];   // its own, in the camera's frame
    const Mesh *mesh; // NULL unless it has a skin
    uint32_t id, triangle;
    float texels; // along a metre of that triangle
    bool painted; // the scene's colour replaces the skin's
} Surface;

static const uint8_t *colour_of(uint32_t id) {
    return id == ID_SEABED ? SAND : id == ID_POOL || id == ID_ICE ? WHITE : HULL;
}

static Surface surface_of(const Lighting *lighting, const RayHit *hit) {
    const Obstacle *obstacle = view_obstacle(lighting->view, hit->id);
    Surface surface = {.id = hit->id,
                       .albedo = decode(obstacle ? obstacle->colour : colour_of(hit->id)),
                       .painted = obstacle && obstacle->has_colour,
                       .triangle = UINT32_MAX};
    if (!hit->body || !hit->body->shape->mesh.skin)
        return surface;
    surface.mesh = &hit->body->shape->mesh;
    Quat turn = quat_multiply(quat_inverse(lighting->eye.attitude), hit->body->pose.attitude);
    for (int i = 0; i < 3; i++) {
        Vec3 axis = quat_rotate(turn, (Vec3){i == 0, i == 1, i == 2});
        surface.axes[i] = float4_of(axis);
    }
    return surface;
}

static inline Float4 among(const RayHit *hit, Float4 a, Float4 b, Float4 c) {
    return a + (b - a) * hit->u + (c - a) * hit->v;
}

static Float4 smooth_normal(const Surface *surface, const RayHit *hit, Float4 flat) {
    const Skin *skin = surface->mesh->skin;
    const uint32_t *at = surface->mesh->triangles[hit->triangle];
    Float4 own = among(hit, load3(skin->normals[at[0]]), load3(skin->normals[at[1]]),
                       load3(skin->normals[at[2]]));
    Float4 normal =
        surface->axes[0] * own[0] + surface->axes[1] * own[1] + surface->axes[2] * own[2];
    float square = dot(normal, normal);
    return square > 0.1F ? normal * copysignf(1 / sqrtf(square), dot(normal, flat)) : flat;
}

static Float4 texture_colour(Surface *surface, const RayHit *hit, const Texture *texture,
                             float footprint) {
    const uint32_t *at = surface->mesh->triangles[hit->triangle];
    const float *a = surface->mesh->skin->places[at[0]], *b = surface->mesh->skin->places[at[1]],
                *c = surface->mesh->skin->places[at[2]];
    float u[] = {b[0] - a[0], c[0] - a[0]}, v[] = {b[1] - a[1], c[1] - a[1]}, colour[3];
    if (surface->triangle != hit->triangle) {
        double area = vec_length(triangle_normal(mesh_triangle(surface->mesh, hit->triangle)));
        double texels = (double)(texture->levels[0].width * texture->levels[0].height);
        surface->texels = (float)sqrt(texels * fabsf(u[0] * v[1] - u[1] * v[0]) / (area + 1e-30));
        surface->triangle = hit->triangle;
    }
    texture_sample(texture, a[0] + u[0] * hit->u + u[1] * hit->v,
                   a[1] + v[0] * hit->u + v[1] * hit->v, footprint * surface->texels, colour);
    return decode((uint8_t[]){(uint8_t)(colour[0] + 0.5F), (uint8_t)(colour[1] + 0.5F),
                              (uint8_t)(colour[2] + 0.5F)});
}

// `pattern` gets what varies across the material.
static Float4 skin_albedo(Surface *surface, const RayHit *hit, float footprint, Float4 *pattern) {
    const Skin *skin = surface->mesh->skin;
    const Material *material = &skin->materials[skin->material_of[hit->triangle]];
    const Texture *texture = material->texture >= 0 ? &skin->textures[material->texture] : NULL;
    bool textured = texture && texture->level_count > 0 && skin->places;
    if (textured)
        *pattern = texture_colour(surface, hit, texture, footprint);
    if (skin->colours) {
        const uint32_t *at = surface->mesh->triangles[hit->triangle];
        *pattern *= among(hit, decode(skin->colours[at[0]]), decode(skin->colours[at[1]]),
                          decode(skin->colours[at[2]]));
    }
    return textured || material->coloured ? load3(material->colour) : surface->albedo;
}

// Four rays side by side: each Float4 has one number of each.
typedef struct {
    Float4 direction[3], normal[3], range;
    Float4 albedo[3], pattern[3];
    Int4 ids;
} Quad;

static inline void spread(const Float4 rows[4], Float4 columns[3]) {
    columns[0] = (Float4){rows[0][0], rows[1][0], rows[2][0], rows[3][0]};
    columns[1] = (Float4){rows[0][1], rows[1][1], rows[2][1], rows[3][1]};
    columns[2] = (Float4){rows[0][2], rows[1][2], rows[2][2], rows[3][2]};
}

static inline Float4 dots(const Float4 a[3], const Float4 b[3]) {
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

static inline Float4 each_along(const Float4 vectors[3], Float4 axis) {
    return vectors[0] * axis[0] + vectors[1] * axis[1] + vectors[2] * axis[2];
}

static inline void gather(const Lighting *lighting, Surface *surface, const float *directions,
                          const RayHit *hits, const uint8_t rays[4], Quad *quad) {
    Float4 ways[4], normals[4], albedos[4], patterns[4];
    for (size_t i = 0; i < 4; i++) {
        const RayHit *hit = &hits[rays[i]];
        if (hit->id != surface->id)
            *surface = surface_of(lighting, hit);
        ways[i] = load3(directions + (size_t)3 * rays[i]);
        normals[i] = load3(hit->normal);
        albedos[i] = surface->albedo;
        patterns[i] = (Float4){1, 1, 1, 1};
        if (surface->mesh && surface->mesh->skin->normals)
            normals[i] = smooth_normal(surface, hit, normals[i]);
        if (!surface->mesh || surface->painted)
            continue;
        float facing = fmaxf(0, -dot(normals[i], ways[i]));
        albedos[i] = skin_albedo(
            surface, hit, hit->range * lighting->pixel_angle / sqrtf(facing + 1e-3F), &patterns[i]);
    }
    spread(ways, quad->direction);
    spread(normals, quad->normal);
    spread(albedos, quad->albedo);
    spread(patterns, quad->pattern);
    const RayHit *a = &hits[rays[0]], *b = &hits[rays[1]], *c = &hits[rays[2]], *d = &hits[rays[3]];
    quad->range = (Float4){a->range, b->range, c->range, d->range};
    quad->ids = (Int4){(int32_t)a->id, (int32_t)b->id, (int32_t)c->id, (int32_t)d->id};
}

static inline void add_lamplight(const Beacon *lamp, Float4 attenuation, const Quad *quad,
                                 Float4 light[3]) {
    Float4 way[3];
#pragma GCC unroll 3
    for (size_t i = 0; i < 3; i++)
        way[i] = quad->direction[i] * quad->range - lamp->position[i];
    Float4 inverse = 1 / root_of(dots(way, way) + 1e-4F), distance = dots(way, way) * inverse;
    Float4 aimed = positive((each_along(way, lamp->axis) * inverse - lamp->edge) * lamp->focus);
    Float4 strength = aimed * positive(-dots(way, quad->normal)) * inverse * inverse * inverse;
#pragma GCC unroll 3
    for (size_t c = 0; c < 3; c++)
        light[c] += lamp->power[c] * strength * fade(attenuation[c] * distance);
}

// Water is brighter towards the surface.
static inline Float4 glow_towards(Float4 sinking) {
    return 1 - 0.6F * sinking;
}

// Gives the levels of red, green, blue and the tone.
static inline void light_quad(const Lighting *lighting, const Quad *quad, Int4 levels[4]) {
    static const float LUMINANCE[] = {0.3F, 0.5F, 0.2F};
    Float4 facing = positive(-dots(quad->normal, quad->direction));
    Float4 sinking = each_along(quad->direction, lighting->axes[2]);
    Float4 depth = positive((float)lighting->eye.position.z + sinking * quad->range);
    Float4 brightness = {1, 1, 1, 1}, light[3], tone = {0};
    if (any_of(is_ground(quad->ids))) {
        Float4 offset[3];
#pragma GCC unroll 3
        for (size_t i = 0; i < 3; i++)
            offset[i] = each_along(quad->direction, lighting->axes[i]) * quad->range;
        brightness = ground_pattern(&lighting->ground, quad->ids, offset,
                                    quad->range * lighting->pixel_angle / root_of(facing + 1e-3F));
    }
    // Under water, light comes from all round, and most of all from above.
    Float4 caught = 0.48F + 0.4F * each_along(quad->normal, lighting->sun) + 0.22F * facing;
#pragma GCC unroll 3
    for (size_t c = 0; c < 3; c++)
        light[c] = lighting->daylight[c] * fade(lighting->diffuse[c] * depth) * caught;
    for (size_t i = 0; i < lighting->lamp_count; i++)
        add_lamplight(&lighting->lamps[i], lighting->beam, quad, light);
#pragma GCC unroll 3
    for (size_t c = 0; c < 3; c++) {
        Float4 through = fade(lighting->beam[c] * quad->range);
        Float4 lit = quad->albedo[c] * light[c] * through;
        levels[c] = levels_of(lit * quad->pattern[c] * brightness +
                              lighting->veil[c] * glow_towards(sinking) * (1 - through));
        tone += lit * LUMINANCE[c];
    }
    levels[3] = levels_of(tone);
}

// In three short loops, since one long one would leave the processor waiting on each step.
void shade(const Lighting *lighting, const float *directions, const RayHit *hits, size_t count,
           uint8_t (*colours)[4], uint8_t *tones) {
    prepare_tables();
    Quad quads[RAYS_IN_BUNDLE / 4];
    Int4 levels[RAYS_IN_BUNDLE / 4][4];
    uint8_t met[RAYS_IN_BUNDLE];
    size_t met_count = 0;
    for (size_t ray = 0; ray < count; ray++)
        if (hits[ray].id != ID_NOTHING)
            met[met_count++] = (uint8_t)ray;
    for (; met_count % 4 != 0; met_count++)
        met[met_count] = met[met_count - 1];
    Surface surface = {.id = ID_NOTHING};
    for (size_t i = 0; i < met_count / 4; i++)
        gather(lighting, &surface, directions, hits, met + 4 * i, &quads[i]);
    for (size_t i = 0; i < met_count / 4; i++)
        light_quad(lighting, &quads[i], levels[i]);
    memset(colours, 0, count * sizeof *colours);
    memset(tones, 0, count);
    for (size_t i = 0; i < met_count; i++) {
        const Int4 *level = levels[i / 4];
#pragma GCC unroll 3
        for (size_t c = 0; c < 3; c++)
            colours[met[i]][c] = encoded[level[c][i % 4]];
        colours[met[i]][3] = 255;
        tones[met[i]] = encoded[level[3][i % 4]];
    }
}

void shade_water(const Lighting *lighting, Vec3 direction, uint8_t colour[3]) {
    prepare_tables();
    float sinking = dot(float4_of(direction), lighting->axes[2]);
    Int4 level = levels_of(lighting->veil * glow_towards(sinking + (Float4){0}));
    for (int c = 0; c < 3; c++)
        colour[c] = encoded[level[c]];
}
