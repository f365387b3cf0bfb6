// How a real site is cut down and put into a world. A place on the site is in metres north, east
// and down from the scene's origin; it is scaled, then turned, then shifted.
#ifndef GHOSTPOOL_OCEAN_SITING_H
#define GHOSTPOOL_OCEAN_SITING_H

#include "base/maths.h"

typedef struct {
    Vec3 crop;  // the lengths north and east that are kept about the origin; 0 for all
    Vec3 scale; // x and y are the same
    Pose place; // turned only about z
} Siting;

static inline Vec3 siting_to_world(const Siting *siting, Vec3 at) {
    Vec3 scale = siting->scale;
    return pose_apply(siting->place, (Vec3){at.x * scale.x, at.y * scale.y, at.z * scale.z});
}

static inline Vec3 siting_from_world(const Siting *siting, Vec3 at) {
    at = pose_unapply(siting->place, at);
    return (Vec3){at.x / siting->scale.x, at.y / siting->scale.y, at.z / siting->scale.z};
}

#endif
