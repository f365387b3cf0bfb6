#include "geometry/box_tree.h"

#include "base/memory.h"

enum { WIDTH = BOX_TREE_WIDTH, ITEMS_A_BREATH = 2048 };

typedef int Mask __attribute__((vector_size(sizeof(BoxLanes))));

static size_t nodes_over(size_t count) {
    return (count + WIDTH - 1) / WIDTH;
}

BoxTree box_tree_new(size_t count) {
    BoxTree tree = {.count = count, .order = memory_new(count, sizeof(uint32_t))};
    for (size_t i = 0; i < count; i++)
        tree.order[i] = (uint32_t)i;
    for (size_t below = count; below > (tree.level_count > 0); below = nodes_over(below))
        tree.levels[tree.level_count++] = memory_new(nodes_over(below), sizeof(BoxNode));
    return tree;
}

void box_tree_free(BoxTree *tree) {
    for (size_t i = 0; i < tree->level_count; i++)
        free(tree->levels[i]);
    free(tree->order);
}

static float least(float a, float b) {
    return a < b ? a : b;
}

static float most(float a, float b) {
    return a > b ? a : b;
}

static size_t longest_axis(const uint32_t *order, size_t count, const Cube *cubes) {
    float low[3] = {INFINITY, INFINITY, INFINITY}, high[3] = {-INFINITY, -INFINITY, -INFINITY};
    for (size_t i = 0; i < count; i += 1 + count / 64) {
        for (size_t axis = 0; axis < 3; axis++) {
            low[axis] = least(low[axis], cubes[order[i]].centre[axis]);
            high[axis] = most(high[axis], cubes[order[i]].centre[axis]);
        }
    }
    size_t longer = high[1] - low[1] > high[0] - low[0];
    return high[2] - low[2] > high[longer] - low[longer] ? 2 : longer;
}

// Hoare's selection: afterwards nothing before `rank` lies beyond anything after it.
static void select_rank(uint32_t *order, size_t count, ptrdiff_t rank, const Cube *cubes) {
    size_t axis = longest_axis(order, count, cubes);
    for (ptrdiff_t from = 0, to = (ptrdiff_t)count - 1; from < to;) {
        float pivot = cubes[order[rank]].centre[axis];
        ptrdiff_t up = from, down = to;
        while (up <= down) {
            while (cubes[order[up]].centre[axis] < pivot)
                up++;
            while (cubes[order[down]].centre[axis] > pivot)
                down--;
            if (up <= down) {
                uint32_t swapped = order[up];
                order[up++] = order[down];
                order[down--] = swapped;
            }
        }
        from = down < rank ? up : from;
        to = up > rank ? down : to;
    }
}

void box_order_sort(uint32_t *order, size_t count, const Cube *cubes,
                    void (*breathe)(void *context), void *context) {
    if (count <= WIDTH)
        return;
    size_t half = WIDTH;
    while (2 * half < count)
        half *= 2;
    select_rank(order, count, (ptrdiff_t)half, cubes);
    if (breathe && count >= ITEMS_A_BREATH)
        breathe(context);
    box_order_sort(order, half, cubes, breathe, context);
    box_order_sort(order + half, count - half, cubes, breathe, context);
}

static void fit_leaves(BoxTree *tree, const Cube *cubes) {
    static const Cube nothing = {.reach = -1};
    for (size_t i = 0; i < WIDTH * nodes_over(tree->count); i++) {
        const Cube *cube = i < tree->count ? &cubes[tree->order[i]] : &nothing;
        float reach = cube->reach < 0 ? -INFINITY : cube->reach;
        BoxNode *node = &tree->levels[0][i / WIDTH];
        for (size_t axis = 0; axis < 3; axis++) {
            node->low[axis][i % WIDTH] = cube->centre[axis] - reach;
            node->high[axis][i % WIDTH] = cube->centre[axis] + reach;
        }
    }
}

void box_tree_fit(BoxTree *tree, const Cube *cubes) {
    fit_leaves(tree, cubes);
    size_t below = nodes_over(tree->count);
    for (size_t level = 1; level < tree->level_count; level++, below = nodes_over(below)) {
        for (size_t i = 0; i < WIDTH * nodes_over(below); i++) {
            BoxNode *node = &tree->levels[level][i / WIDTH];
            const BoxNode *child = &tree->levels[level - 1][i < below ? i : 0];
            for (size_t axis = 0; axis < 3; axis++) {
                BoxLanes low = child->low[axis], high = child->high[axis];
                node->low[axis][i % WIDTH] =
                    i < below ? least(least(low[0], low[1]), least(low[2], low[3])) : INFINITY;
                node->high[axis][i % WIDTH] =
                    i < below ? most(most(high[0], high[1]), most(high[2], high[3])) : -INFINITY;
            }
        }
    }
}

static void search_node(const BoxTree *tree, size_t level, size_t index, const TreeSearch *search) {
    const BoxNode *node = &tree->levels[level][index];
    double promises[WIDTH];
    for (size_t i = 0; i < WIDTH; i++) {
        Bounds box = {{node->low[0][i], node->low[1][i], node->low[2][i]},
                      {node->high[0][i], node->high[1][i], node->high[2][i]}};
        promises[i] = box.low.x <= box.high.x ? search->promise(search->context, box) : INFINITY;
    }
    for (;;) {
        size_t best = 0;
        for (size_t i = 1; i < WIDTH; i++)
            best = promises[i] < promises[best] ? i : best;
        if (!(promises[best] < *search->limit))
            return;
        promises[best] = INFINITY;
        if (level == 0)
            search->visit(search->context, tree->order[WIDTH * index + best]);
        else
            search_node(tree, level - 1, WIDTH * index + best, search);
    }
}

void box_tree_search(const BoxTree *tree, const TreeSearch *search) {
    if (tree->count > 0)
        search_node(tree, tree->level_count - 1, 0, search);
}

// The nodes that are still to be looked into, each as its index and, in the low bits, its level.
typedef struct {
    size_t count;
    uint32_t nodes[WIDTH * BOX_TREE_MOST_LEVELS];
} Walk;

static inline void walk_start(Walk *walk, const BoxTree *tree) {
    walk->count = tree->count > 0;
    walk->nodes[0] = (uint32_t)tree->level_count - 1;
}

static inline const BoxNode *walk_top(const Walk *walk, const BoxTree *tree) {
    uint32_t top = walk->nodes[walk->count - 1];
    return &tree->levels[top % BOX_TREE_MOST_LEVELS][top / BOX_TREE_MOST_LEVELS];
}

static inline unsigned bits_of(Mask mask) {
#ifdef __SSE__
    return (unsigned)__builtin_ia32_movmskps((BoxLanes)mask);
#else
    return (unsigned)((mask[0] & 1) | (mask[1] & 2) | (mask[2] & 4) | (mask[3] & 8));
#endif
}

// Replaces the top node by those of its children that were met.
static inline void walk_into(Walk *walk, const BoxTree *tree, Mask met,
                             void (*visit)(void *context, size_t item), void *context) {
    uint32_t top = walk->nodes[--walk->count];
    uint32_t level = top % BOX_TREE_MOST_LEVELS, first = top / BOX_TREE_MOST_LEVELS * WIDTH;
    for (unsigned bits = bits_of(met); bits; bits &= bits - 1) {
        uint32_t child = first + (uint32_t)__builtin_ctz(bits);
        if (level > 0)
            walk->nodes[walk->count++] = child * BOX_TREE_MOST_LEVELS + level - 1;
        else
            visit(context, tree->order[child]);
    }
}

void box_tree_overlaps(const BoxTree *tree, Cube cube, void (*visit)(void *context, size_t item),
                       void *context) {
    Walk walk;
    for (walk_start(&walk, tree); walk.count > 0;) {
        const BoxNode *node = walk_top(&walk, tree);
        Mask met = ~(Mask){0};
#pragma GCC unroll 3
        for (size_t axis = 0; axis < 3; axis++)
            met &= (node->low[axis] <= cube.centre[axis] + cube.reach) &
                   (node->high[axis] >= cube.centre[axis] - cube.reach);
        walk_into(&walk, tree, met, visit, context);
    }
}

static inline BoxLanes lanes_most(BoxLanes a, BoxLanes b) {
#ifdef __SSE__
    return __builtin_ia32_maxps(a, b);
#else
    return (BoxLanes)(((a > b) & (Mask)a) | (~(a > b) & (Mask)b));
#endif
}

void box_tree_along(const BoxTree *tree, Ray ray, const double *limit,
                    void (*visit)(void *context, size_t item), void *context) {
    // Boxes grow by what the ray loses in becoming floats.
    Cube eye = cube_around(ray.origin, 1e-6 * lesser(*limit, 4 * WORLD_REACH));
    const double direction[3] = {ray.direction.x, ray.direction.y, ray.direction.z};
    float slowness[3], entry_from[3], exit_from[3];
    for (size_t axis = 0; axis < 3; axis++) {
        slowness[axis] = (float)clamp(1 / direction[axis], -1e18, 1e18);
        entry_from[axis] = eye.centre[axis] + copysignf(eye.reach, slowness[axis]);
        exit_from[axis] = eye.centre[axis] - copysignf(eye.reach, slowness[axis]);
    }
    Walk walk;
    for (walk_start(&walk, tree); walk.count > 0;) {
        const BoxNode *node = walk_top(&walk, tree);
        BoxLanes near = {0}, far = near + (float)lesser(*limit * (1 + 1e-6), 1e30);
#pragma GCC unroll 3
        for (size_t axis = 0; axis < 3; axis++) {
            bool backwards = slowness[axis] < 0;
            BoxLanes in = (backwards ? node->high : node->low)[axis] - entry_from[axis];
            BoxLanes out = (backwards ? node->low : node->high)[axis] - exit_from[axis];
            near = lanes_most(in * slowness[axis], near);
            far = -lanes_most(-out * slowness[axis], -far);
        }
        walk_into(&walk, tree, near <= far, visit, context);
    }
}
