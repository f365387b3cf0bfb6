// The real pools: their linings, and their water. Each robot may have one of its own.
#include "base/memory.h"
#include "record/moment.h"
#include "viewer/draw/tiles.h"
#include "viewer/sight.h"

enum { MOST_POOLS = 16, MOST_WATER_TRIANGLES = 4000 };

static const Colour LINING = 0x2f6f96ffu, WATER = 0x8fd4ff16u;

typedef struct {
    PoolSpec spec;
    Model model;
    Mesh water; // the floor, whose outline the surface has
    size_t rim_count, rim_capacity;
    Segment *rim;               // the waterline, in the world
    bool shown, unseen, warned; // this frame: a robot cannot see it, or is about to meet it
} ShownPool;

typedef struct {
    GLuint program;
    uint64_t loads;
    size_t count;
    ShownPool pools[MOST_POOLS];
} Pools;

static void clear(void *state) {
    Pools *pools = state;
    while (pools->count > 0) {
        ShownPool *pool = &pools->pools[--pools->count];
        model_unload(&pool->model);
        mesh_free(&pool->water);
        free(pool->rim);
    }
}

static void add_waterline(ShownPool *shown, Triangle triangle) {
    const double level = 1e-3;
    const Vec3 corners[] = {triangle.a, triangle.b, triangle.c, triangle.a};
    Vec3 crossings[3];
    size_t count = 0;
    for (size_t i = 0; i < 3; i++)
        if ((corners[i].z < level) != (corners[i + 1].z < level))
            crossings[count++] =
                vec_between(corners[i], corners[i + 1],
                            (level - corners[i].z) / (corners[i + 1].z - corners[i].z));
    if (count < 2 || vec_distance(crossings[0], crossings[1]) < 5 * level)
        return;
    shown->rim =
        memory_reserve(shown->rim, &shown->rim_capacity, shown->rim_count + 1, sizeof(Segment));
    shown->rim[shown->rim_count++] = (Segment){crossings[0], crossings[1]};
}

static void add_water(ShownPool *shown, Triangle floor) {
    uint32_t a = mesh_add_vertex(&shown->water, floor.a),
             b = mesh_add_vertex(&shown->water, floor.b);
    mesh_add_triangle(&shown->water, a, b, mesh_add_vertex(&shown->water, floor.c));
}

static void load_pool_model(ShownPool *shown, const Pool *pool) {
    Vec3 size = pool->spec.size;
    bool plain = pool->spec.shape != POOL_MESH;
    Mesh solid = pool->spec.shape == POOL_BOX ? mesh_box(size)
                 : plain                      ? mesh_cylinder(size.x / 2, size.x / 2, size.z)
                                              : (Mesh){0};
    Mesh model = {0};
    const Mesh *lining = plain ? &solid : &pool->lining->mesh;
    Pose sink = {{0, 0, plain ? size.z / 2 : 0}, {.w = 1}};
    for (size_t i = 0; i < lining->triangle_count; i++) {
        Triangle own = triangle_apply(sink, mesh_triangle(lining, i));
        double downwards = vec_unit(triangle_normal(own)).z;
        if (downwards < -0.99 && plain)
            continue;
        model_add_facet(&model, own);
        add_waterline(shown, triangle_apply(pool->spec.place, own));
        if (downwards > 0.01)
            add_water(shown, own);
    }
    shown->model = model_load(&model, true);
    mesh_free(&model);
    mesh_free(&solid);
}

static bool same_pool(const PoolSpec *a, const PoolSpec *b) {
    return a->shape == b->shape && vec_distance(a->size, b->size) == 0 &&
           !poses_differ(a->place, b->place);
}

// NULL for a robot with no pool, or with one too many.
static ShownPool *pool_of(Pools *pools, World *world, const RobotSpec *robot) {
    const PoolSpec *spec = robot ? &robot->pool : &world->pool->spec;
    for (size_t i = 0; i < pools->count; i++)
        if (same_pool(&pools->pools[i].spec, spec))
            return &pools->pools[i];
    if (spec->shape == POOL_NONE || pools->count == MOST_POOLS)
        return NULL;
    ShownPool *shown = &pools->pools[pools->count++];
    *shown = (ShownPool){.spec = *spec};
    Error error;
    Ghost *ghost = robot ? world_add_ghost(world, robot, &error) : NULL;
    if (ghost || !robot)
        load_pool_model(shown, ghost ? ghost->pool : world->pool);
    if (ghost)
        world_remove_ghost(world, ghost);
    return shown;
}

// A bridge that starts again with another pool leaves its old one behind.
static bool is_cluttered(const Pools *pools) {
    for (size_t i = 0; pools->count == MOST_POOLS && i < MOST_POOLS; i++)
        if (!pools->pools[i].shown)
            return true;
    return false;
}

static void choose(const Sight *sight, Pools *pools) {
    if (pools->loads != sight->feed->mirror.loads || is_cluttered(pools))
        clear(pools);
    pools->loads = sight->feed->mirror.loads;
    for (ShownPool *pool = pools->pools; pool < pools->pools + pools->count; pool++)
        pool->shown = pool->unseen = pool->warned = false;
    bool any = false;
    for (size_t i = 0; i < sight->replica->robot_count; i++) {
        const Activity *robot = sight->replica->robots[i];
        ShownPool *pool = robot->described ? pool_of(pools, sight->world, &robot->spec) : NULL;
        if (!pool)
            continue;
        any = pool->shown = true;
        pool->unseen |= robot->fusion == FUSION_OPEN;
        pool->warned |= sight->feed->now < robot->warned_until;
    }
    ShownPool *own = any ? NULL : pool_of(pools, sight->world, NULL);
    if (own)
        own->shown = true;
}

static void draw_linings(const Sight *sight, void *state) {
    Pools *pools = state;
    choose(sight, pools);
    for (const ShownPool *pool = pools->pools; pool < pools->pools + pools->count; pool++) {
        Colour colour =
            colour_faded(pool->warned ? 0x8f3f3affu : LINING, pool->unseen ? 0.6 : 0.86);
        if (pool->shown && pool->model.layout)
            tiles_draw(&pools->program, &pool->model,
                       (Tiling){pool->spec.place, 1, .pitch = 0.5, .colour = colour}, &sight->gaze,
                       sight->screen);
    }
}

static void sketch_pool(const Sight *sight, const ShownPool *pool) {
    Sketch sketch = sight_sketch(sight);
    size_t triangles = sight->gaze.flat ? 0 : pool->water.triangle_count;
    for (size_t i = 0; triangles <= MOST_WATER_TRIANGLES && i < triangles; i++) {
        Triangle sheet = triangle_apply(pool->spec.place, mesh_triangle(&pool->water, i));
        sheet.a.z = sheet.b.z = sheet.c.z = 0.004 * sight->gaze.distance; // below what floats
        sketch_triangle(sketch, sheet, WATER, WATER);
    }
    Stroke rim = pool->warned
                     ? (Stroke){colour_faded(COLOUR_ALARM, sight_pulse(sight)), 5, LINE_SOLID}
                     : (Stroke){0xcfeaffffu, 2, LINE_SOLID};
    for (size_t i = 0; i < pool->rim_count; i++)
        sketch_line(sketch, pool->rim[i].from, pool->rim[i].to, rim);
    Vec3 half = {pool->spec.size.x / 2, pool->spec.size.y / 2, 0};
    if (pool->spec.shape == POOL_BOX)
        sketch_box(sketch, pool->spec.place,
                   (Bounds){vec_scale(half, -1), {half.x, half.y, pool->spec.size.z}},
                   (Stroke){colour_faded(rim.colour, 0.4), 1, LINE_SOLID});
}

static void sketch_pools(const Sight *sight, void *state) {
    const Pools *pools = state;
    for (size_t i = 0; i < pools->count; i++)
        if (pools->pools[i].shown)
            sketch_pool(sight, &pools->pools[i]);
}

LAYER(pools, .order = 20, .state_size = sizeof(Pools), .glass = draw_linings,
      .sketch = sketch_pools, .clear = clear)
