// A surface with one depth for each place, and solid on one side: a seabed, or the underside of
// ice. It never changes, so any number of threads may ask it things. Its triangles are not stored,
// but follow from a lattice of nodes, which may be bent as a map's meridians are.
#ifndef GHOSTPOOL_GEOMETRY_RELIEF_H
#define GHOSTPOOL_GEOMETRY_RELIEF_H

#include "geometry/embree.h"
#include "geometry/tree.h"

// Row by row, at least two of each. A node with no data has NaN for its z, and a cell is a hole
// unless all four of its corners have data.
typedef struct {
    size_t rows, columns;
    float (*nodes)[3];
} Lattice;

// All that a relief takes while it is made, with its Embree scene.
enum { RELIEF_BYTES_A_NODE = 64 };

typedef struct Relief Relief;

// The nodes are zeroed, and the caller's until a relief takes them.
Lattice lattice_new(size_t rows, size_t columns);

// It is solid from its surface to the level z = `back`.
Relief *relief_new(Lattice lattice, double back);
void relief_free(Relief *relief); // accepts NULL

const Lattice *relief_lattice(const Relief *relief);
// Of the surface alone. Where no cell is whole, low.z is above high.z.
Bounds relief_bounds(const Relief *relief);
// The caller releases it, before the relief is freed.
RTCScene relief_rays(const Relief *relief);

typedef enum { RELIEF_FOUND, RELIEF_HOLE, RELIEF_OUTSIDE } ReliefCover;

// Sets `z` to the surface's above or below the point, if that is found. Beside a hole, a node's own
// value stands for the quarter of each cell that is nearest to it.
ReliefCover relief_depth(const Relief *relief, Vec3 point, double *z);
// Whether it has a triangle there, which beside a hole it has not.
bool relief_spans(const Relief *relief, Vec3 point);
bool relief_holds(const Relief *relief, Vec3 point);

// The search's items are numbers for relief_triangle.
void relief_search(const Relief *relief, const TreeSearch *search);
Triangle relief_triangle(const Relief *relief, size_t index);

#endif
