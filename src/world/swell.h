// What waves do to things that span them, or lie under them.
#ifndef GHOSTPOOL_WORLD_SWELL_H
#define GHOSTPOOL_WORLD_SWELL_H

#include "ocean/sea.h"

// As Ambient.slope, across a hull of this size, so that ripples do not rock it.
Vec3 swell_slope(const Sea *sea, Pose pose, Vec3 size, double time);

// The metres of water that the waves add to the pressure at a place. It dies away with depth.
double swell_head(const Sea *sea, Vec3 at, double time);

#endif
