#include "base/lanes.h"
#include "geometry/crowd.h"
#include "geometry/pencils.h"

#include <string.h>

// Boxes are tried in floats, which only rule out; ranges come from doubles, one ray at a time.
#if LANES > 2
enum { FLOATS = 8 };
#define X86_FLOATS(operation) _mm256_##operation##_ps
#else
enum { FLOATS = 4 };
#ifdef X86
#define X86_FLOATS(operation) _mm_##operation##_ps
#endif
#endif
enum { RANKS = MOST_PENCILS / LANES };

typedef float Floats __attribute__((vector_size(FLOATS * sizeof(float))));
typedef float Narrowed __attribute__((vector_size(LANES * sizeof(float))));
typedef int FloatTruths __attribute__((vector_size(sizeof(Floats))));

#ifdef X86_FLOATS
#define floats_lesser X86_FLOATS(min)
#define floats_greater X86_FLOATS(max)
#define floats_bits(truths) ((unsigned)X86_FLOATS(movemask)((Floats)(truths)))
#else
IN_LINE Floats floats_lesser(Floats a, Floats b) {
    return (Floats)(((a < b) & (FloatTruths)a) | (~(a < b) & (FloatTruths)b));
}
#define floats_greater(a, b) (-floats_lesser(-(a), -(b)))
IN_LINE unsigned floats_bits(FloatTruths truths) {
    return (unsigned)((truths[0] & 1) | (truths[1] & 2) | (truths[2] & 4) | (truths[3] & 8));
}
#endif

typedef union {
    Floats whole[MOST_PENCILS / FLOATS];
    Narrowed of[RANKS];
    float each[MOST_PENCILS];
} Column;

typedef struct {
    Vecs origins[RANKS], directions[RANKS];
    double *ranges; // the limit so far
    // Each origin is moved both ways by what it loses in becoming a float.
    Column before[3], after[3], slowness[3], far;
    const Surroundings *surroundings;
    const BoxTree *tree;
} Packet;

IN_LINE Lanes lanes_at(const double *numbers) {
    Lanes lanes;
    memcpy(&lanes, numbers, sizeof lanes);
    return lanes;
}

IN_LINE Lanes nearer_wall(Plane wall, Vecs origin, Vecs direction, Truths there, Lanes least) {
    Lanes closing = vecs_dot(direction, vecs_of(wall.normal));
    there &= closing > 1e-9;
    if (!lanes_bits(there))
        return least;
    Lanes height = vecs_dot(vecs_of(wall.normal), origin) - wall.offset;
    return lanes_choose(there, lanes_lesser(lanes_greater(lanes_of(0), -height) / closing, least),
                        least);
}

// The surface, the pool's box and the flat seabed.
IN_LINE Lanes meet_planes(const Pool *pool, double seabed, Vecs origin, Vecs direction,
                          Lanes least) {
    least = nearer_wall((Plane){{0, 0, -1}, 0}, origin, direction, origin.z > 0, least);
    for (size_t i = 0; i < pool->side_count; i++)
        least = nearer_wall(pool->sides[i], origin, direction, ~(Truths){0}, least);
    if (seabed == INFINITY)
        return least;
    least = lanes_choose(direction.z > 0, lanes_lesser((seabed - origin.z) / direction.z, least),
                         least);
    return lanes_choose(origin.z >= seabed, lanes_of(0), least);
}

// All but the crowd and the planes.
static double meet_the_rest(Beam beam, const Surroundings *surroundings, const Pool *pool) {
    Surroundings rest = *surroundings;
    rest.crowd = NULL;
    if (pool->lining)
        beam.max = lesser(beam.max, beam_find_pool(&beam, pool).range);
    return lesser(beam.max, beam_find(&beam, &rest, NULL).range);
}

IN_LINE void narrow_axis(Packet *packet, size_t rank, size_t axis, Lanes origin, Lanes direction,
                         Lanes slack) {
    packet->before[axis].of[rank] = __builtin_convertvector(origin - slack, Narrowed);
    packet->after[axis].of[rank] = __builtin_convertvector(origin + slack, Narrowed);
    packet->slowness[axis].of[rank] =
        __builtin_convertvector(lanes_clamp(1 / direction, -1e18, 1e18), Narrowed);
}

IN_LINE void narrow(Packet *packet, size_t rank, size_t count) {
    Vecs origin = packet->origins[rank], direction = packet->directions[rank];
    Lanes far = lanes_lesser(lanes_at(packet->ranges + rank * LANES), lanes_of(4 * WORLD_REACH));
    Lanes slack =
        2e-7 * (lanes_abs(origin.x) + lanes_abs(origin.y) + lanes_abs(origin.z)) + 2e-6 * far;
    narrow_axis(packet, rank, 0, origin.x, direction.x, slack);
    narrow_axis(packet, rank, 1, origin.y, direction.y, slack);
    narrow_axis(packet, rank, 2, origin.z, direction.z, slack);
    Truths used = lanes_at((const double[]){0, 1, 2, 3, 4, 5, 6, 7} + rank * LANES) < (double)count;
    packet->far.of[rank] =
        __builtin_convertvector(lanes_choose(used, far * (1 + 1e-6), lanes_of(-1)), Narrowed);
}

// A bit for each ray that may enter the child's box.
IN_LINE unsigned rays_into(const Packet *packet, const BoxNode *node, int child) {
    unsigned bits = 0;
#pragma GCC unroll 2
    for (size_t part = 0; part < MOST_PENCILS / FLOATS; part++) {
        Floats near = {0}, far = packet->far.whole[part];
#pragma GCC unroll 3
        for (size_t axis = 0; axis < 3; axis++) {
            Floats slowness = packet->slowness[axis].whole[part];
            Floats low = (node->low[axis][child] - packet->after[axis].whole[part]) * slowness;
            Floats high = (node->high[axis][child] - packet->before[axis].whole[part]) * slowness;
            near = floats_greater(near, floats_lesser(low, high));
            far = floats_lesser(far, floats_greater(low, high));
        }
        bits |= floats_bits(near <= far) << (part * FLOATS);
    }
    return node->low[0][child] <= node->high[0][child] ? bits : 0;
}

static void meet_body(Packet *packet, const Body *body, unsigned rays) {
    for (; rays; rays &= rays - 1) {
        int i = __builtin_ctz(rays);
        Ray ray =
            ray_unapply(body->pose, (Ray){vecs_lane(&packet->origins[i / LANES], i % LANES),
                                          vecs_lane(&packet->directions[i / LANES], i % LANES)});
        if (!(bounds_entry(body->shape->bounds, ray) < packet->ranges[i]))
            continue;
        Vec3 normal;
        double range = shape_holds(body->shape, ray.origin)
                           ? 0
                           : shape_cast(body->shape, ray, packet->ranges[i], &normal);
        if (range < packet->ranges[i]) {
            packet->ranges[i] = range;
            packet->far.each[i] = (float)(range * (1 + 1e-6));
        }
    }
}

// Nodes are taken a level at a time, so that no test waits for the one before it.
static void meet_nodes(Packet *packet, size_t level, const uint32_t *nodes, size_t count) {
    enum { NODES_AT_ONCE = 16 };
    const BoxTree *tree = packet->tree;
    uint32_t met[NODES_AT_ONCE * BOX_TREE_WIDTH + 1];
    uint8_t rays[NODES_AT_ONCE * BOX_TREE_WIDTH + 1];
    size_t found = 0;
    for (size_t i = 0; i < count; i++) {
#pragma GCC unroll 4
        for (int child = 0; child < BOX_TREE_WIDTH; child++) {
            unsigned bits = rays_into(packet, &tree->levels[level][nodes[i]], child);
            met[found] = nodes[i] * BOX_TREE_WIDTH + (uint32_t)child;
            rays[found] = (uint8_t)bits;
            found += bits != 0;
        }
    }
    for (size_t i = 0; level > 0 && i < found; i += NODES_AT_ONCE)
        meet_nodes(packet, level - 1, met + i,
                   found - i < NODES_AT_ONCE ? found - i : NODES_AT_ONCE);
    for (size_t i = 0; level == 0 && i < found; i++) {
        const Body *body = &packet->surroundings->crowd->bodies[tree->order[met[i]]];
        if (body->id != packet->surroundings->own_id)
            meet_body(packet, body, rays[i]);
    }
}

IN_LINE void aim(Packet *packet, size_t rank, const Pencils *pencils, const Pose *body,
                 const Pool *pool) {
    size_t first = rank * LANES;
    Vecs place = {lanes_at(pencils->position[0] + first), lanes_at(pencils->position[1] + first),
                  lanes_at(pencils->position[2] + first)};
    Quats turn = {lanes_at(pencils->attitude[0] + first), lanes_at(pencils->attitude[1] + first),
                  lanes_at(pencils->attitude[2] + first), lanes_at(pencils->attitude[3] + first)};
    turn = quats_multiply(quats_of(body->attitude), turn);
    Vecs origin = packet->origins[rank] =
        vecs_add(vecs_of(body->position), quats_rotate(quats_of(body->attitude), place));
    Vecs direction = packet->directions[rank] = quats_rotate(turn, vecs_of((Vec3){1, 0, 0}));
    const Surroundings *around = packet->surroundings;
    Lanes least =
        meet_planes(pool, around->seabed, origin, direction, lanes_at(pencils->max + first));
    memcpy(packet->ranges + first, &least, sizeof least);
    if (!pool->lining && around->moving_count == 0 && !(around->fixed && around->fixed->count > 0))
        return;
    for (int lane = 0; lane < LANES && first + (size_t)lane < pencils->count; lane++) {
        Beam beam = {{vecs_lane(&origin, lane), quats_lane(&turn, lane)}, .max = least[lane]};
        packet->ranges[first + (size_t)lane] = meet_the_rest(beam, around, pool);
    }
}

void AT_THIS_WIDTH(pencils_cast)(const Pencils *pencils, const Pose *body,
                                 const Surroundings *surroundings, const Pool *pool,
                                 double *ranges) {
    Packet packet;
    packet.ranges = ranges;
    packet.surroundings = surroundings;
    for (size_t rank = 0; rank < RANKS; rank++) {
        aim(&packet, rank, pencils, body, pool);
        narrow(&packet, rank, pencils->count);
    }
    if (surroundings->crowd && surroundings->crowd->count > 0) {
        packet.tree = crowd_tree(surroundings->crowd);
        meet_nodes(&packet, packet.tree->level_count - 1, &(uint32_t){0}, 1);
    }
    for (size_t i = 0; i < pencils->count; i++)
        ranges[i] = ranges[i] < pencils->max[i] ? ranges[i] : INFINITY;
}
