// The turns about an upright that leave a pool as it was, and so can never be told from its walls.
#ifndef GHOSTPOOL_LOCALIZE_SYMMETRY_H
#define GHOSTPOOL_LOCALIZE_SYMMETRY_H

#include "geometry/pool.h"

enum { MOST_SYMMETRY_ORDER = 8 };

typedef struct {
    bool round;  // any turn will do
    int order;   // else how many in a full circle: 1 if it is irregular, 2 for a box, 4 if square
    Vec3 centre; // on the surface, in the pool's parent frame
} Symmetry;

// Goes by the shape, to within 3 cm, so a mesh can be round too. Takes milliseconds for a mesh.
Symmetry symmetry_of_pool(const Pool *pool);

#endif
