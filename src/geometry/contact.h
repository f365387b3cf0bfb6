// Where a convex hull overlaps something, and how far it is from things. All is in the world's
// frame, and nothing here allocates.
#ifndef GHOSTPOOL_GEOMETRY_CONTACT_H
#define GHOSTPOOL_GEOMETRY_CONTACT_H

#include "geometry/convex.h"
#include "geometry/space.h"

// A hull that rests against something must draw back this far before it can touch it anew.
#define CONTACT_RELEASE 0.02

typedef struct {
    const Convex *convex;
    Pose pose;
} Collider;

typedef struct {
    Vec3 point;
    Vec3 normal;  // the way out for the hull, with length one
    double depth; // how far it must go that way; 0 or less for no contact
} Contact;

// With the solid beyond a plane. Here a negative depth is the gap.
Contact contact_with_plane(Collider hull, Plane plane);
Contact contact_with_hull(Collider hull, Collider other);
// The deepest, for a mesh.
Contact contact_with_body(Collider hull, const Body *body);

// To the nearest thing but the seabed, or `limit` if that is less; 0 where they overlap.
double hull_distance(Collider hull, const Surroundings *surroundings, double limit);

#endif
