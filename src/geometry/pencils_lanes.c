#include "geometry/crowd.h"
#include "geometry/sieve_lanes.h"

#include <string.h>

typedef struct {
    Vecs origins[RANKS], directions[RANKS];
    double *ranges; // the limit so far
    size_t ranks;   // that hold any ray
    const Surroundings *surroundings;
    Sieve sieve;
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

IN_LINE void narrow_to_slab(Lanes origin, Lanes direction, double low, double high, Lanes *near,
                            Lanes *far) {
    Lanes slowness = lanes_clamp(1 / direction, -1e100, 1e100);
    Lanes a = (low - origin) * slowness, b = (high - origin) * slowness;
    *near = lanes_greater(lanes_lesser(a, b), *near);
    *far = lanes_lesser(lanes_greater(a, b), *far);
}

// A box is met where its bounds are. Any other shape is asked about the rays that enter those.
IN_LINE void meet_body(Packet *packet, size_t rank, const Body *body) {
    const Shape *shape = body->shape;
    Quats to_body = quats_of(quat_inverse(body->pose.attitude));
    Vecs from =
        quats_rotate(to_body, vecs_sub(packet->origins[rank], vecs_of(body->pose.position)));
    Vecs way = quats_rotate(to_body, packet->directions[rank]);
    Lanes ranges = lanes_at(packet->ranges + rank * LANES), near = {0}, far = ranges;
    narrow_to_slab(from.x, way.x, shape->bounds.low.x, shape->bounds.high.x, &near, &far);
    narrow_to_slab(from.y, way.y, shape->bounds.low.y, shape->bounds.high.y, &near, &far);
    narrow_to_slab(from.z, way.z, shape->bounds.low.z, shape->bounds.high.z, &near, &far);
    Truths enters = near <= far + 1e-9;
    if (shape->is_box)
        ranges = lanes_choose(enters, lanes_lesser(near, ranges), ranges);
    for (unsigned bits = shape->is_box ? 0 : lanes_bits(enters); bits; bits &= bits - 1) {
        int lane = __builtin_ctz(bits);
        Ray ray = {vecs_lane(&from, lane), vecs_lane(&way, lane)};
        Vec3 normal;
        ranges[lane] = shape_holds(shape, ray.origin)
                           ? 0
                           : lesser(shape_cast(shape, ray, ranges[lane], &normal), ranges[lane]);
    }
    memcpy(packet->ranges + rank * LANES, &ranges, sizeof ranges);
}

// Nodes of one level, each with the rays that may enter it. They are taken many at a time, so that
// no test waits for the one before it.
enum { NODES_AT_ONCE = 16 };
typedef struct {
    size_t count;
    uint32_t nodes[NODES_AT_ONCE * BOX_TREE_WIDTH + 1];
    uint8_t rays[NODES_AT_ONCE * BOX_TREE_WIDTH + 1];
} Front;

static void meet_clumps(Packet *packet, const Front *front) {
    const BoxTree *tree = packet->sieve.tree;
    uint32_t met[NODES_AT_ONCE * BOX_TREE_WIDTH * CLUMP];
    size_t count = 0;
    for (size_t i = 0; i < front->count; i++) {
        size_t first = (size_t)front->nodes[i] * CLUMP;
        unsigned bits = 0;
        for (size_t part = 0; part < CLUMP && first + part < tree->count; part += FLOATS)
            bits |= sieve_balls(&packet->sieve, first + part, front->rays[i]) << part;
        for (; bits; bits &= bits - 1)
            met[count++] = tree->order[first + (size_t)__builtin_ctz(bits)];
    }
    for (size_t i = 0; i < count; i++) {
        const Body *body = &packet->surroundings->crowd->bodies[met[i]];
        for (size_t rank = 0; rank < RANKS && body->id != packet->surroundings->own_id; rank++)
            if (rank < packet->ranks)
                meet_body(packet, rank, body);
    }
}

static void meet_front(Packet *packet, size_t level, const Front *front) {
    if (level <= CLUMPS_LEVEL) {
        meet_clumps(packet, front);
        return;
    }
    for (size_t first = 0; first < front->count; first += NODES_AT_ONCE) {
        Front below;
        size_t count = 0;
        for (size_t i = first; i < front->count && i < first + NODES_AT_ONCE; i++) {
            const BoxNode *node = &packet->sieve.tree->levels[level][front->nodes[i]];
#pragma GCC unroll 4
            for (int child = 0; child < BOX_TREE_WIDTH; child++) {
                unsigned rays = sieve_box(&packet->sieve, node, child);
                below.nodes[count] = front->nodes[i] * BOX_TREE_WIDTH + (uint32_t)child;
                below.rays[count] = (uint8_t)rays;
                count += rays != 0;
            }
        }
        below.count = count;
        meet_front(packet, level - 1, &below);
    }
}

IN_LINE void narrow_axis(Sieve *sieve, size_t rank, size_t axis, Lanes direction) {
    sieve->direction[axis].of[rank] = __builtin_convertvector(direction, Narrowed);
    sieve->slowness[axis].of[rank] =
        __builtin_convertvector(lanes_clamp(1 / direction, -1e18, 1e18), Narrowed);
}

static void meet_crowd(Packet *packet, const Pencils *pencils, Vec3 eye) {
    Sieve *sieve = &packet->sieve;
    sieve->tree = crowd_tree(packet->surroundings->crowd);
    double lost = 1e-6 * (fabs(eye.x) + fabs(eye.y) + fabs(eye.z) + 4 * pencils->longest);
    sieve->slack = (float)(pencils->spread * 1.001 + lost);
    memcpy(sieve->eye, (float[]){(float)eye.x, (float)eye.y, (float)eye.z}, sizeof sieve->eye);
    for (size_t rank = 0; rank < RANKS; rank++) {
        narrow_axis(sieve, rank, 0, packet->directions[rank].x);
        narrow_axis(sieve, rank, 1, packet->directions[rank].y);
        narrow_axis(sieve, rank, 2, packet->directions[rank].z);
        Lanes far = lanes_clamp(lanes_at(packet->ranges + rank * LANES), 0, 4 * WORLD_REACH);
        Truths there = lanes_at(pencils->max + rank * LANES) > 0;
        sieve->far.of[rank] =
            __builtin_convertvector(lanes_choose(there, far, lanes_of(-1)), Narrowed);
    }
    Front top;
    top.count = 1;
    top.nodes[0] = 0;
    top.rays[0] = (uint8_t)((1U << pencils->count) - 1);
    meet_front(packet, sieve->tree->level_count - 1, &top);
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
    packet.ranks = (pencils->count + LANES - 1) / LANES;
    packet.surroundings = surroundings;
    for (size_t rank = 0; rank < RANKS; rank++)
        aim(&packet, rank, pencils, body, pool);
    if (surroundings->crowd && surroundings->crowd->count > 0)
        meet_crowd(&packet, pencils, body->position);
    for (size_t first = 0; first < MOST_PENCILS; first += LANES) {
        Lanes found = lanes_at(ranges + first);
        found = lanes_choose(found < lanes_at(pencils->max + first), found, lanes_of(INFINITY));
        memcpy(ranges + first, &found, sizeof found);
    }
}
