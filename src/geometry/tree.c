#include "geometry/tree.h"

#include "base/memory.h"
#include "geometry/embree.h"

#include <stdalign.h>
#include <stdint.h>

enum { LEAF_SIZE = 4 };

typedef struct {
    uint32_t count; // 0 marks a branch
    uint32_t items[LEAF_SIZE];
} Leaf;

typedef struct {
    uint32_t count;
    float low[2][3], high[2][3];
    const void *children[2];
} Branch;

struct Tree {
    RTCBVH storage;
    const void *root;
};

static void *make_branch(RTCThreadLocalAllocator allocator, unsigned count, void *context) {
    (void)count, (void)context;
    Branch *branch = rtcThreadLocalAlloc(allocator, sizeof *branch, alignof(Branch));
    branch->count = 0;
    return branch;
}

static void set_children(void *node, void **children, unsigned count, void *context) {
    (void)context;
    for (unsigned i = 0; i < count; i++)
        ((Branch *)node)->children[i] = children[i];
}

static void set_bounds(void *node, const struct RTCBounds **bounds, unsigned count, void *context) {
    (void)context;
    Branch *branch = node;
    for (unsigned i = 0; i < count; i++) {
        branch->low[i][0] = bounds[i]->lower_x;
        branch->low[i][1] = bounds[i]->lower_y;
        branch->low[i][2] = bounds[i]->lower_z;
        branch->high[i][0] = bounds[i]->upper_x;
        branch->high[i][1] = bounds[i]->upper_y;
        branch->high[i][2] = bounds[i]->upper_z;
    }
}

static void *make_leaf(RTCThreadLocalAllocator allocator, const struct RTCBuildPrimitive *items,
                       size_t count, void *context) {
    (void)context;
    Leaf *leaf = rtcThreadLocalAlloc(allocator, sizeof *leaf, alignof(Leaf));
    leaf->count = (uint32_t)count;
    for (size_t i = 0; i < count; i++)
        leaf->items[i] = items[i].primID;
    return leaf;
}

// Boxes are kept in floats, so they are rounded outwards.
static float rounded_down(double value) {
    return nextafterf((float)value, -INFINITY);
}

static float rounded_up(double value) {
    return nextafterf((float)value, INFINITY);
}

Tree *tree_new(size_t count, Bounds (*bounds_of)(const void *items, size_t item),
               const void *items) {
    Tree *tree = memory_new(1, sizeof *tree);
    if (count == 0)
        return tree;
    struct RTCBuildPrimitive *memory = memory_new(count + 1, sizeof *memory);
    size_t to_alignment = -(uintptr_t)memory % alignof(struct RTCBuildPrimitive);
    struct RTCBuildPrimitive *boxes = (void *)((char *)memory + to_alignment);
    for (size_t i = 0; i < count; i++) {
        Bounds box = bounds_of(items, i);
        boxes[i] = (struct RTCBuildPrimitive){
            rounded_down(box.low.x), rounded_down(box.low.y), rounded_down(box.low.z), 0,
            rounded_up(box.high.x),  rounded_up(box.high.y),  rounded_up(box.high.z),  (unsigned)i};
    }
    struct RTCBuildArguments build = rtcDefaultBuildArguments();
    build.bvh = tree->storage = rtcNewBVH(embree_device());
    build.maxDepth = 96;
    build.maxLeafSize = LEAF_SIZE;
    build.primitives = boxes;
    build.primitiveCount = build.primitiveArrayCapacity = count;
    build.createNode = make_branch;
    build.setNodeChildren = set_children;
    build.setNodeBounds = set_bounds;
    build.createLeaf = make_leaf;
    tree->root = rtcBuildBVH(&build);
    free(memory);
    return tree;
}

void tree_free(Tree *tree) {
    if (tree && tree->storage)
        rtcReleaseBVH(tree->storage);
    free(tree);
}

static void search_node(const void *node, const TreeSearch *search) {
    uint32_t count = *(const uint32_t *)node;
    if (count > 0) {
        for (uint32_t i = 0; i < count; i++)
            search->visit(search->context, ((const Leaf *)node)->items[i]);
        return;
    }
    const Branch *branch = node;
    double promises[2];
    for (size_t i = 0; i < 2; i++) {
        const float *low = branch->low[i], *high = branch->high[i];
        Bounds box = {{low[0], low[1], low[2]}, {high[0], high[1], high[2]}};
        promises[i] = search->promise(search->context, box);
    }
    size_t first = promises[1] < promises[0];
    if (promises[first] < *search->limit)
        search_node(branch->children[first], search);
    if (promises[!first] < *search->limit)
        search_node(branch->children[!first], search);
}

void tree_search(const Tree *tree, const TreeSearch *search) {
    if (tree->root)
        search_node(tree->root, search);
}
