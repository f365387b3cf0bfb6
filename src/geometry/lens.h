// Which way each of a camera's pixels looks. Pixels are as OpenCV has them: x to the right, y down,
// and the middle of the first one at (0, 0). Directions are in the camera's own frame, which is
// forward-right-down like a body's.
#ifndef GHOSTPOOL_GEOMETRY_LENS_H
#define GHOSTPOOL_GEOMETRY_LENS_H

#include "base/maths.h"

enum { MOST_DISTORTIONS = 12 };

typedef struct {
    size_t width, height;
    double fx, fy, cx, cy;
    bool fisheye;
    // OpenCV's k1, k2, p1, p2, k3, k4, k5, k6 and s1 to s4; a fisheye's k1 to k4.
    double distortion[MOST_DISTORTIONS];
    bool flat_port; // the figures above hold in air, and the water bends the rays
} Lens;

// Without distortion. `fov` is horizontal, in radians.
Lens lens_from_fov(size_t width, size_t height, double fov);

// The same field of view across, in a picture of another size, with pixels of the same shape.
Lens lens_resized(const Lens *lens, size_t width, size_t height);

// The ray in the water, of a length that suits interpolating between neighbours. False where the
// distortion has no inverse, or the ray does not point forwards.
bool lens_ray(const Lens *lens, double x, double y, Vec3 *ray);

#endif
