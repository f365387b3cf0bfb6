// The colour of what a ray meets, as daylight and lamps light it and the water veils it.
#ifndef GHOSTPOOL_MANAGERS_VISION_SHADING_H
#define GHOSTPOOL_MANAGERS_VISION_SHADING_H

#include "geometry/raycaster.h"
#include "managers/vision/ground.h"
#include "managers/vision/vision.h"

typedef struct {
    Float4 position, axis; // in the camera's frame
    Float4 power;          // what it gives a metre along its axis
    float edge, focus;     // the cosine where its light ends, and 1 / (1 - that)
} Beacon;

// All that is the same across one picture.
typedef struct {
    const View *view;
    Pose eye;
    Float4 axes[3];       // the world's, in the camera's frame
    Float4 sun;           // towards it
    Float4 daylight;      // just under the surface
    Float4 diffuse, beam; // attenuation, per metre
    Float4 veil;          // endless water, looking level
    float pixel_angle;
    Ground ground;
    size_t lamp_count;
    Beacon lamps[MOST_LAMPS];
} Lighting;

Lighting lighting_of(const Viewing *viewing, Pose eye);

// For RAYS_IN_BUNDLE at most. Writes each ray's sRGB colour and 255, or zeros for a miss. `tones`
// gets how bright each would be without its texture. A hit on the pool has ID_POOL and no body.
void shade(const Lighting *lighting, const float *directions, const RayHit *hits, size_t count,
           uint8_t (*colours)[4], uint8_t *tones);

// What a ray that meets nothing sees.
void shade_water(const Lighting *lighting, Vec3 direction, uint8_t colour[3]);

#endif
