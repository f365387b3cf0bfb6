#include "managers/vision/shading.h"

#include "geometry/skin.h"

#include <pthread.h>
#include <string.h>

typedef int32_t Int4 __attribute__((vector_size(16)));

enum { LEVELS = 4096 };
static uint8_t encoded[LEVELS];
static float decoded[256];

static const uint8_t SAND[] = {194, 178, 140}, HULL[] = {240, 200, 40}, WHITE[] = {215, 228, 232};
static const float SURFACE_GLARE = 4;
static const float POOL_TILE_SIDE = 0.25F; // metres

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

static inline float positive(float value) {
    return value > 0 ? value : 0;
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
    float texels;   // along a metre of that triangle
    bool is_ground; // it has a pattern of ours
    bool painted;   // the scene's colour replaces the skin's
} Surface;

static const uint8_t *colour_of(uint32_t id) {
    return id == ID_SEABED ? SAND : id == ID_POOL || id == ID_ICE ? WHITE : HULL;
}

static Surface surface_of(const Lighting *lighting, const RayHit *hit) {
    const Obstacle *obstacle = view_obstacle(lighting->view, hit->id);
    Surface surface = {.id = hit->id,
                       .albedo = decode(obstacle ? obstacle->colour : colour_of(hit->id)),
                       .is_ground = hit->id == ID_SEABED || hit->id == ID_POOL || hit->id == ID_ICE,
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

// Smooth, from -0.5 to 0.5, and changing over about 1.
static float noise(double x, double y) {
    const double offset = 1 << 30; // so that cutting off the fraction rounds down
    uint32_t column = (uint32_t)(x + offset), row = (uint32_t)(y + offset);
    float across = (float)(x + offset - column), down = (float)(y + offset - row), corners[4];
    for (uint32_t i = 0; i < 4; i++) {
        uint32_t mixed = (column + i % 2) * 0x9e3779b1U ^ (row + i / 2) * 0x85ebca77U;
        corners[i] = (float)((mixed ^ mixed >> 15) * 0x2c1b3c6dU >> 24) / 255 - 0.5F;
    }
    across *= across * (3 - 2 * across);
    down *= down * (3 - 2 * down);
    float upper = corners[0] + (corners[1] - corners[0]) * across;
    return upper + (corners[2] + (corners[3] - corners[2]) * across - upper) * down;
}

// The bed is mottled, so that motion over it shows. Each scale fades before it would shimmer.
static float mottle(Vec3 at, float footprint) {
    float brightness = 1;
    for (int octave = 0; octave < 3; octave++) {
        float frequency = (float)(1 << (5 * octave / 2)) * 0.9F,
              strength = 1 - footprint * frequency;
        if (strength > 0)
            brightness += 0.4F * strength * noise(at.x * frequency, at.y * frequency);
    }
    return brightness;
}

static float grout(Vec3 at, float footprint) {
    const double places[] = {at.x, at.y, at.z};
    float brightness = 1, width = 0.006F + footprint;
    for (int i = 0; i < 3; i++) {
        float gap = fabsf((float)remainder(places[i] - POOL_TILE_SIDE / 3, POOL_TILE_SIDE));
        brightness -= 0.003F / width * positive(1 - gap / width);
    }
    return brightness;
}

static float ground_pattern(const Lighting *lighting, uint32_t id, Float4 point, float footprint) {
    const Float4 *axes = lighting->axes;
    Vec3 at = vec_add(lighting->eye.position,
                      (Vec3){dot(point, axes[0]), dot(point, axes[1]), dot(point, axes[2])});
    if (id == ID_ICE || (id == ID_POOL && at.z < 1e-3)) // they face down, but let the light in
        return SURFACE_GLARE * mottle(at, footprint);
    return id == ID_SEABED ? mottle(at, footprint) : grout(at, footprint);
}

static Float4 lamplight(const Lighting *lighting, Float4 point, Float4 normal) {
    Float4 sum = {0};
    for (const Beacon *lamp = lighting->lamps; lamp < lighting->lamps + lighting->lamp_count;
         lamp++) {
        Float4 way = point - lamp->position;
        float square = dot(way, way) + 1e-4F, distance = sqrtf(square);
        float aimed = positive((dot(way, lamp->axis) / distance - lamp->edge) * lamp->focus);
        float strength = aimed * positive(-dot(way, normal)) / (distance * square);
        sum += lamp->power * strength * fade(lighting->beam * distance);
    }
    return sum;
}

// Water is brighter towards the surface.
static inline Float4 veil_towards(const Lighting *lighting, float sinking) {
    return lighting->veil * (1 - 0.6F * sinking);
}

// What the water does along one ray.
typedef struct {
    Float4 daylight; // where it ends
    Float4 through, veil;
} Path;

static inline Path path_of(const Lighting *lighting, const float *direction, float range) {
    const Float4 down = lighting->axes[2];
    float sinking = direction[0] * down[0] + direction[1] * down[1] + direction[2] * down[2];
    float depth = positive((float)lighting->eye.position.z + sinking * range);
    Float4 through = fade(lighting->beam * range);
    return (Path){lighting->daylight * fade(lighting->diffuse * depth), through,
                  veil_towards(lighting, sinking) * (1 - through)};
}

// The spare channel gets the tone.
static inline Float4 light_from(const Lighting *lighting, Surface *surface, const RayHit *hit,
                                Float4 direction, const Path *path) {
    Float4 normal = load3(hit->normal), albedo = surface->albedo, pattern = {1, 1, 1, 1};
    if (surface->mesh && surface->mesh->skin->normals)
        normal = smooth_normal(surface, hit, normal);
    float facing = positive(-dot(normal, direction));
    if (surface->is_ground || (surface->mesh && !surface->painted)) {
        float footprint = hit->range * lighting->pixel_angle / sqrtf(facing + 1e-3F);
        if (surface->is_ground)
            pattern *= ground_pattern(lighting, hit->id, direction * hit->range, footprint);
        else
            albedo = skin_albedo(surface, hit, footprint, &pattern);
    }
    // Under water, light comes from all round, and most of all from above.
    Float4 light = path->daylight * (0.48F + 0.4F * dot(normal, lighting->sun) + 0.22F * facing);
    if (lighting->lamp_count > 0)
        light += lamplight(lighting, direction * hit->range, normal);
    Float4 lit = albedo * light * path->through, seen = lit * pattern + path->veil;
    seen[3] = dot(lit, (Float4){0.3F, 0.5F, 0.2F, 0});
    return seen;
}

// In three short loops, since one long one would leave the processor waiting on each step.
void shade(const Lighting *lighting, const float *directions, const RayHit *hits, size_t count,
           uint8_t (*colours)[4], uint8_t *tones) {
    prepare_tables();
    Path paths[RAYS_IN_BUNDLE];
    Float4 lights[RAYS_IN_BUNDLE];
    uint8_t met[RAYS_IN_BUNDLE];
    size_t met_count = 0;
    for (size_t ray = 0; ray < count; ray++)
        if (hits[ray].id != ID_NOTHING) {
            paths[met_count] = path_of(lighting, directions + 3 * ray, hits[ray].range);
            met[met_count++] = (uint8_t)ray;
        }
    Surface surface = {.id = ID_NOTHING};
    for (size_t i = 0; i < met_count; i++) {
        const RayHit *hit = &hits[met[i]];
        if (hit->id != surface.id)
            surface = surface_of(lighting, hit);
        lights[i] =
            light_from(lighting, &surface, hit, load3(directions + (size_t)3 * met[i]), &paths[i]);
    }
    memset(colours, 0, count * sizeof *colours);
    memset(tones, 0, count);
    for (size_t i = 0; i < met_count; i++) {
        Int4 level = levels_of(lights[i]);
        memcpy(colours[met[i]],
               (uint8_t[]){encoded[level[0]], encoded[level[1]], encoded[level[2]], 255}, 4);
        tones[met[i]] = encoded[level[3]];
    }
}

void shade_water(const Lighting *lighting, Vec3 direction, uint8_t colour[3]) {
    prepare_tables();
    Int4 level = levels_of(veil_towards(lighting, dot(float4_of(direction), lighting->axes[2])));
    for (int c = 0; c < 3; c++)
        colour[c] = encoded[level[c]];
}
