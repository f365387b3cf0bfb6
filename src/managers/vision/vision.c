#include "base/memory.h"
#include "geometry/beam.h"
#include "geometry/frustum.h"
#include "managers/vision/canvas.h"

#include <stdio.h>
#include <string.h>

enum { CELLS_IN_TILE = TILE_SIDE / CELL_SIDE, SLOTS_IN_PART = 16 };

// A lens bends a tile's sides, but by less than this much of its size.
static const double BULGE = 1.1;

static Pose eye_of(const Viewing *viewing) {
    const Camera *camera = viewing->camera->settings;
    const Shot *shot = &viewing->shot;
    Vec3 turn = {0, isfinite(shot->tilt) ? shot->tilt : camera->tilt,
                 isfinite(shot->pan) ? shot->pan : camera->pan};
    return pose_compose(pose_compose(shot->pose, viewing->camera->mount),
                        (Pose){.attitude = quat_from_rpy(turn)});
}

static void find_corners(void *context, size_t row, size_t hand) {
    (void)hand;
    Canvas *canvas = context;
    for (size_t column = 0; column < canvas->corners_across; column++) {
        Vec3 ray = {1, 0, 0};
        bool has_ray = lens_ray(&canvas->viewing->lens, (double)(column * CELL_SIDE) - 0.5,
                                (double)(row * CELL_SIDE) - 0.5, &ray);
        canvas->corners[row * canvas->corners_across + column] =
            has_ray ? (Corner){{(float)ray.x, (float)ray.y, (float)ray.z}, true, INFINITY}
                    : (Corner){{1, 0, 0}, false, INFINITY};
    }
}

static Vec3 ray_at(const Corner *corner) {
    return (Vec3){corner->ray[0], corner->ray[1], corner->ray[2]};
}

// No ray between the edges goes farther before a wall of the pool hides what it meets.
static double farthest_in_pool(const PoolSight *sight, const Vec3 edges[4]) {
    double least = INFINITY;
    for (const Plane *wall = sight->walls; wall < sight->walls + sight->wall_count; wall++) {
        double closing = INFINITY;
        for (size_t i = 0; i < 4; i++)
            closing = lesser(closing, vec_dot(edges[i], wall->normal));
        if (closing > 0)
            least = lesser(least, (FLUSH - plane_height(*wall, sight->eye)) / closing);
    }
    return least;
}

static bool tile_may_show(const Canvas *canvas, size_t tile) {
    size_t down = CELLS_IN_TILE * canvas->corners_across;
    const size_t clockwise[] = {0, CELLS_IN_TILE, down + CELLS_IN_TILE, down};
    const Corner *first = canvas_corner(canvas, tile);
    Pose eye = canvas->lighting.eye;
    Vec3 middle = ray_at(first + canvas->corners_across + 1);
    Frustum frustum = {.apex = eye.position, .max = canvas->camera->max};
    for (size_t i = 0; i < 4; i++) {
        if (!first[clockwise[i]].has_ray)
            return true;
        Vec3 edge = vec_between(middle, ray_at(first + clockwise[i]), BULGE);
        frustum.edges[i] = quat_rotate(eye.attitude, vec_unit(edge));
    }
    if (canvas->viewing->shot.fusion == FUSION_MIN)
        frustum.max = lesser(frustum.max, farthest_in_pool(&canvas->sight, frustum.edges));
    return frustum_may_hit(&frustum, &canvas->viewing->outlook->surroundings);
}

static void cull_tiles(void *context, size_t row, size_t hand) {
    (void)hand;
    Canvas *canvas = context;
    bool all = canvas->buried_in || canvas->viewing->shot.fusion == FUSION_VIRTUAL;
    for (size_t tile = row * canvas->tiles_across; tile < (row + 1) * canvas->tiles_across; tile++)
        canvas->slots[tile] = all || tile_may_show(canvas, tile) ? 0 : NO_SLOT;
}

static bool touches_a_slot(const Canvas *canvas, size_t row, size_t column) {
    for (size_t y = row > 0 ? row - 1 : 0; y <= row; y++)
        for (size_t x = column > 0 ? column - 1 : 0; x <= column; x++)
            if (y / CELLS_IN_TILE < canvas->tiles_down &&
                x / CELLS_IN_TILE < canvas->tiles_across &&
                canvas->slots[y / CELLS_IN_TILE * canvas->tiles_across + x / CELLS_IN_TILE] !=
                    NO_SLOT)
                return true;
    return false;
}

static void find_pool_and_water(void *context, size_t row, size_t hand) {
    (void)hand;
    Canvas *canvas = context;
    GhostPicture *picture = &canvas->picture;
    size_t cells_across = canvas->corners_across - 1;
    bool hides = canvas->viewing->shot.fusion != FUSION_OPEN;
    for (size_t column = 0; column < canvas->corners_across; column++) {
        size_t index = row * canvas->corners_across + column;
        Corner *corner = &canvas->corners[index];
        if (picture->pool || (hides && touches_a_slot(canvas, row, column))) {
            Vec3 own = vec_unit(ray_at(corner)), normal;
            double range =
                pool_exit(&canvas->sight, quat_rotate(canvas->lighting.eye.attitude, own), &normal);
            corner->pool = (float)range;
            if (picture->pool)
                picture->pool[index] = corner->has_ray ? (float)(range * own.x) : NAN;
        }
        if (picture->water && column < cells_across && row < CELLS_IN_TILE * canvas->tiles_down)
            shade_water(&canvas->lighting, vec_unit(ray_at(corner)),
                        picture->water[row * cells_across + column]);
    }
}

static void give_out_slots(Canvas *canvas) {
    GhostPicture *picture = &canvas->picture;
    size_t tiles = canvas->tiles_across * canvas->tiles_down;
    picture->tiles = memory_new(tiles, sizeof *picture->tiles);
    for (size_t tile = 0; tile < tiles; tile++)
        if (canvas->slots[tile] != NO_SLOT) {
            canvas->slots[tile] = (uint32_t)picture->tile_count;
            picture->tiles[picture->tile_count++] = (uint32_t)tile;
        }
    size_t pixels =
        picture->tile_count * TILE_PIXELS + 1; // every one is written, so none is zeroed
    picture->colours = memory_checked(malloc(pixels * sizeof *picture->colours));
    picture->depths = memory_checked(malloc(pixels * sizeof *picture->depths));
    canvas->ids = memory_checked(malloc(pixels * sizeof *canvas->ids));
    canvas->looks = memory_checked(malloc(pixels * sizeof *canvas->looks));
}

typedef struct {
    Canvas *canvas;
    void (*work)(Canvas *canvas, size_t slot);
} Pass;

static void work_on_slots(void *context, size_t part, size_t hand) {
    (void)hand;
    const Pass *pass = context;
    for (size_t slot = part * SLOTS_IN_PART;
         slot < (part + 1) * SLOTS_IN_PART && slot < pass->canvas->picture.tile_count; slot++)
        pass->work(pass->canvas, slot);
}

static uint16_t mark_of(GhostPicture *picture, uint32_t id) {
    size_t index = 0;
    while (index < picture->thing_count && picture->things[index].id != id)
        index++;
    if (id == ID_NOTHING || index == MOST_SEEN_THINGS)
        return 0;
    if (index == picture->thing_count)
        picture->things[picture->thing_count++] = (SeenThing){.id = id};
    return (uint16_t)(index + 1);
}

static void mark_things(GhostPicture *picture, const uint32_t *ids, uint16_t *marks) {
    uint32_t id = ID_NOTHING;
    uint16_t mark = 0;
    for (size_t i = 0; i < TILE_PIXELS; i++) {
        if (ids[i] != id && ids[i] != ID_NOTHING)
            mark = mark_of(picture, id = ids[i]);
        marks[i] = ids[i] != ID_NOTHING ? mark : 0;
    }
}

static void drop_empty_tiles(Canvas *canvas) {
    static const uint8_t EMPTY[TILE_PIXELS][4];
    GhostPicture *picture = &canvas->picture;
    const Shot *shot = &canvas->viewing->shot;
    if (shot->wants_things) {
        picture->marks = memory_new(picture->tile_count * TILE_PIXELS, sizeof *picture->marks);
        picture->things = memory_new(MOST_SEEN_THINGS, sizeof *picture->things);
    }
    size_t kept = 0;
    for (size_t slot = 0; slot < picture->tile_count; slot++) {
        size_t from = slot * TILE_PIXELS, to = kept * TILE_PIXELS;
        if (memcmp(picture->colours + from, EMPTY, sizeof EMPTY) == 0)
            continue;
        memmove(picture->colours + to, picture->colours + from, sizeof EMPTY);
        if (shot->wants_depth)
            memmove(picture->depths + to, picture->depths + from, TILE_PIXELS * sizeof(float));
        if (shot->wants_things)
            mark_things(picture, canvas->ids + from, picture->marks + to);
        picture->tiles[kept++] = picture->tiles[slot];
    }
    picture->tile_count = kept;
    if (!shot->wants_depth) {
        free(picture->depths);
        picture->depths = NULL;
    }
}

// Frees the pixels.
static Packed pack(void *pixels, size_t tiles, size_t size) {
    Packed packed = {0};
    if (pixels) {
        packed.bytes = memory_checked(malloc(packing_room(tiles * TILE_PIXELS, size)));
        packed.size = packing_pack(pixels, tiles * TILE_PIXELS, size, packed.bytes);
    }
    free(pixels);
    return packed;
}

static void pack_pixels(GhostPicture *picture) {
    picture->packed_colours = pack(picture->colours, picture->tile_count, sizeof *picture->colours);
    picture->packed_depths = pack(picture->depths, picture->tile_count, sizeof *picture->depths);
    picture->packed_marks = pack(picture->marks, picture->tile_count, sizeof *picture->marks);
    picture->colours = NULL;
    picture->depths = NULL;
    picture->marks = NULL;
}

static uint32_t solid_around(const Outlook *outlook, Pose eye) {
    Echo echo = beam_find(&(Beam){.pose = eye, .max = 1e-6}, &outlook->surroundings, NULL);
    return echo.range == 0 ? echo.id : ID_NOTHING;
}

GhostPicture vision_render(const Viewing *viewing, Crew *crew) {
    size_t width = viewing->lens.width, height = viewing->lens.height;
    Pose eye = eye_of(viewing);
    Canvas canvas = {.viewing = viewing,
                     .camera = viewing->camera->settings,
                     .lighting = lighting_of(viewing, eye),
                     .sight = pool_sight(viewing->outlook->pool, eye.position),
                     .buried_in = solid_around(viewing->outlook, eye),
                     .tiles_across = tiles_along(width),
                     .tiles_down = tiles_along(height),
                     .corners_across = cells_along(width) + 1,
                     .picture = {.width = width, .height = height}};
    size_t corners_down = cells_along(height) + 1, corners = canvas.corners_across * corners_down;
    canvas.corners = memory_new(corners, sizeof *canvas.corners);
    canvas.slots = memory_new(canvas.tiles_across * canvas.tiles_down, sizeof *canvas.slots);
    if (viewing->shot.wants_pool)
        canvas.picture.pool = memory_new(corners, sizeof(float));
    if (viewing->shot.fusion != FUSION_MIN)
        canvas.picture.water = memory_new(cells_along(width) * cells_along(height), 3);

    crew_run(crew, corners_down, find_corners, &canvas);
    crew_run(crew, canvas.tiles_down, cull_tiles, &canvas);
    give_out_slots(&canvas);
    crew_run(crew, corners_down, find_pool_and_water, &canvas);
    size_t parts = (canvas.picture.tile_count + SLOTS_IN_PART - 1) / SLOTS_IN_PART;
    crew_run(crew, parts, work_on_slots, &(Pass){&canvas, tile_render});
    crew_run(crew, parts, work_on_slots, &(Pass){&canvas, tile_smooth});
    drop_empty_tiles(&canvas);

    free(canvas.corners);
    free(canvas.slots);
    free(canvas.ids);
    free(canvas.looks);
    if (viewing->shot.takes_packed)
        pack_pixels(&canvas.picture);
    return canvas.picture;
}

void vision_name_things(const World *world, GhostPicture *picture) {
    for (size_t i = 0; i < picture->thing_count; i++)
        snprintf(picture->things[i].name, NAME_SIZE, "%s",
                 world_name_of(world, picture->things[i].id));
}

void vision_free(GhostPicture *picture) {
    free(picture->tiles);
    free(picture->colours);
    free(picture->depths);
    free(picture->marks);
    free(picture->things);
    free(picture->pool);
    free(picture->water);
    free(picture->packed_colours.bytes);
    free(picture->packed_depths.bytes);
    free(picture->packed_marks.bytes);
    *picture = (GhostPicture){0};
}
