// Plain, slow geometry that shares no method with the fast kind, for it to be held to.
#ifndef GHOSTPOOL_TESTS_BRUTE_FORCE_H
#define GHOSTPOOL_TESTS_BRUTE_FORCE_H

#include "base/random.h"
#include "geometry/beam.h"

Vec3 random_vector(Random *random, double reach);
Pose random_pose(Random *random, double reach);
Pose pose_at(double x, double y, double z, double pitch_degrees, double yaw_degrees);

// Loose triangles, which have no inside.
Mesh random_triangles(Random *random, size_t count, double spread, double size);

// Tries every triangle, by its plane and its edges.
double brute_ray(const Body *body, Ray ray);

// Sprinkles points over every triangle, no more than `spacing` apart, and returns the least score.
double brute_least(const Body *body, double spacing,
                   double (*score)(const void *context, Vec3 point), const void *context);

// By the angle off the axis, with the cone's surface moved out by `margin` metres.
bool brute_in_beam(const Beam *beam, Vec3 point, double margin);

// One body alone. The result is good until the next call.
const Surroundings *only(Body body);

#endif
