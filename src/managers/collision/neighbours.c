#include "managers/collision/neighbours.h"

#include "base/memory.h"

// How far a vehicle may go before the lists are made anew, in metres.
static const float LEEWAY = 0.5F;
enum { RENEWALS_A_SORT = 8 };

Neighbours neighbours_new(size_t count) {
    return (Neighbours){memory_new(count, sizeof(Cube)), box_tree_new(count),
                        memory_new(count, sizeof(Neighbourhood)), 0};
}

void neighbours_free(Neighbours *neighbours) {
    free(neighbours->bounds);
    free(neighbours->lists);
    box_tree_free(&neighbours->tree);
}

typedef struct {
    size_t vehicle;
    void (*visit)(void *context, size_t other);
    void *context;
} Others;

static void visit_other(void *context, size_t item) {
    const Others *others = context;
    if (item != others->vehicle)
        others->visit(others->context, item);
}

static void add_to_list(void *context, size_t other) {
    Neighbourhood *list = context;
    if (list->count < MOST_NEIGHBOURS)
        list->others[list->count] = (uint32_t)other;
    list->count++;
}

static void make_lists(void *context, size_t first, size_t end) {
    Neighbours *neighbours = context;
    for (size_t i = first; i < end; i++) {
        neighbours->lists[i].count = 0;
        box_tree_overlaps(&neighbours->tree, neighbours->bounds[i], visit_other,
                          &(Others){i, add_to_list, &neighbours->lists[i]});
    }
}

void neighbours_renew(Neighbours *neighbours, const World *world, const Cube *cubes) {
    BoxTree *tree = &neighbours->tree;
    for (size_t i = 0; i < tree->count; i++) {
        neighbours->bounds[i] = cubes[i];
        neighbours->bounds[i].reach += LEEWAY;
    }
    if (neighbours->renewals++ % RENEWALS_A_SORT == 0)
        box_order_sort(tree->order, tree->count, cubes, world->audience.breathe,
                       world->audience.context);
    box_tree_fit(tree, neighbours->bounds);
    fleet_each(world, make_lists, neighbours);
}

void neighbours_each(const Neighbours *neighbours, size_t vehicle, Cube now,
                     void (*visit)(void *context, size_t other), void *context) {
    const Neighbourhood *list = &neighbours->lists[vehicle];
    if (list->count > MOST_NEIGHBOURS)
        box_tree_overlaps(&neighbours->tree, now, visit_other, &(Others){vehicle, visit, context});
    for (size_t i = 0; i < list->count && list->count <= MOST_NEIGHBOURS; i++)
        visit(context, list->others[i]);
}
