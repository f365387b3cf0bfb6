// A tree of boxes over numbered things that move. Unlike a Tree it is fitted to them again in
// microseconds, and allocates nothing once it is made. Any number of threads may search it.
#ifndef GHOSTPOOL_GEOMETRY_BOX_TREE_H
#define GHOSTPOOL_GEOMETRY_BOX_TREE_H

#include "geometry/tree.h"

#include <stdint.h>

enum { BOX_TREE_WIDTH = 4, BOX_TREE_MOST_LEVELS = 16 };

typedef float BoxLanes __attribute__((vector_size(BOX_TREE_WIDTH * sizeof(float))));

// The boxes of a node's children. One that is missing is inside out.
typedef struct {
    BoxLanes low[3], high[3];
} BoxNode;

// Child c of node n is node 4n + c of the level below, or under level 0 the item `order[4n + c]`.
typedef struct {
    size_t count, level_count;
    uint32_t *order; // neighbours are near each other in it; see box_order_sort
    BoxNode *levels[BOX_TREE_MOST_LEVELS];
} BoxTree;

// A thing's box, by its middle and half its side. One with a negative reach is left out.
typedef struct {
    float centre[3], reach;
} Cube;

// Holds the ball, however floats round.
static inline Cube cube_around(Vec3 centre, double radius) {
    double rounding = 2e-7 * (fabs(centre.x) + fabs(centre.y) + fabs(centre.z) + radius);
    return (Cube){{(float)centre.x, (float)centre.y, (float)centre.z}, (float)(radius + rounding)};
}

BoxTree box_tree_new(size_t count);
void box_tree_free(BoxTree *tree);

// Any order gives right answers, and a sorted one gives them quickly. Sorting takes some twenty
// times as long as fitting, so it calls `breathe`, unless that is NULL, every few thousand items.
void box_order_sort(uint32_t *order, size_t count, const Cube *cubes,
                    void (*breathe)(void *context), void *context);
void box_tree_fit(BoxTree *tree, const Cube *cubes);

void box_tree_search(const BoxTree *tree, const TreeSearch *search);

// Calls `visit` for each item whose box meets the cube.
void box_tree_overlaps(const BoxTree *tree, Cube cube, void (*visit)(void *context, size_t item),
                       void *context);

// Calls `visit` for each item whose box the ray may enter before `*limit`, which it may lower.
void box_tree_along(const BoxTree *tree, Ray ray, const double *limit,
                    void (*visit)(void *context, size_t item), void *context);

#endif
