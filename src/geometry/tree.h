// A tree of boxes over numbered items, for the questions that Embree's rays cannot ask. Embree
// builds it. It never changes, so any number of threads may search it.
#ifndef GHOSTPOOL_GEOMETRY_TREE_H
#define GHOSTPOOL_GEOMETRY_TREE_H

#include "geometry/primitives.h"

typedef struct Tree Tree;

// Boxes are visited best first, and skipped unless their promise is below `*limit`, which `visit`
// lowers as it finds things.
typedef struct {
    double (*promise)(void *context, Bounds bounds); // the least that anything in the box can score
    void (*visit)(void *context, size_t item);
    void *context;
    const double *limit;
} TreeSearch;

Tree *tree_new(size_t count, Bounds (*bounds_of)(const void *items, size_t item),
               const void *items);
void tree_free(Tree *tree);
void tree_search(const Tree *tree, const TreeSearch *search);

#endif
