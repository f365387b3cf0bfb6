// Searches walk a pyramid of boxes: each box of its lowest level is round 2 by 2 cells, and each of
// a higher one round 2 by 2 boxes. A box spans holes too, except in z.
#include "geometry/relief.h"

#include "base/memory.h"

#include <stdint.h>

enum { MOST_LEVELS = 32, BLOCK_CELLS = 64 };

typedef struct {
    float low[3], high[3];
} Box;

typedef struct {
    size_t rows, columns;
    Box *boxes;
} Level;

struct Relief {
    Lattice lattice;
    double back;
    size_t top;
    Level levels[MOST_LEVELS];
};

static const Box EMPTY_BOX = {{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}};

Lattice lattice_new(size_t rows, size_t columns) {
    // Embree reads a little past the last node.
    return (Lattice){rows, columns, memory_new(rows * columns + 2, sizeof(float[3]))};
}

// A cell has the number of its first corner.
static bool is_whole(const Lattice *lattice, size_t cell) {
    size_t below = cell + lattice->columns;
    return !isnan(lattice->nodes[cell][2] + lattice->nodes[cell + 1][2] + lattice->nodes[below][2] +
                  lattice->nodes[below + 1][2]);
}

static size_t at_most(size_t value, size_t most) {
    return value < most ? value : most;
}

static void widen(Box *box, const float *low, const float *high, size_t axes) {
    for (size_t axis = 0; axis < axes; axis++) {
        box->low[axis] = low[axis] < box->low[axis] ? low[axis] : box->low[axis];
        box->high[axis] = high[axis] > box->high[axis] ? high[axis] : box->high[axis];
    }
}

static void widen_to_cell(Box *box, const Lattice *lattice, size_t cell) {
    size_t axes = is_whole(lattice, cell) ? 3 : 2;
    for (size_t corner = 0; corner < 4; corner++) {
        const float *node = lattice->nodes[cell + corner / 2 * lattice->columns + corner % 2];
        widen(box, node, node, axes);
    }
}

// What the boxes of a level are round: cells, or the level below.
static Level parts_of(const Relief *relief, size_t level) {
    return level > 0 ? relief->levels[level - 1]
                     : (Level){relief->lattice.rows - 1, relief->lattice.columns - 1, NULL};
}

static void build_level(Relief *relief, size_t height) {
    Level parts = parts_of(relief, height), *level = &relief->levels[height];
    *level = (Level){(parts.rows + 1) / 2, (parts.columns + 1) / 2, NULL};
    level->boxes = memory_new(level->rows * level->columns, sizeof(Box));
    for (size_t i = 0; i < level->rows * level->columns; i++)
        level->boxes[i] = EMPTY_BOX;
    for (size_t row = 0; row < parts.rows; row++) {
        for (size_t column = 0; column < parts.columns; column++) {
            Box *box = &level->boxes[row / 2 * level->columns + column / 2];
            if (parts.boxes) {
                const Box *part = &parts.boxes[row * parts.columns + column];
                widen(box, part->low, part->high, 3);
            } else {
                widen_to_cell(box, &relief->lattice, row * relief->lattice.columns + column);
            }
        }
    }
}

Relief *relief_new(Lattice lattice, double back) {
    Relief *relief = memory_new(1, sizeof *relief);
    relief->lattice = lattice;
    relief->back = back;
    build_level(relief, 0);
    while (relief->levels[relief->top].rows * relief->levels[relief->top].columns > 1)
        build_level(relief, ++relief->top);
    return relief;
}

void relief_free(Relief *relief) {
    if (!relief)
        return;
    for (size_t i = 0; i <= relief->top; i++)
        free(relief->levels[i].boxes);
    free(relief->lattice.nodes);
    free(relief);
}

const Lattice *relief_lattice(const Relief *relief) {
    return &relief->lattice;
}

static Bounds bounds_of_box(const Box *box) {
    return (Bounds){{box->low[0], box->low[1], box->low[2]},
                    {box->high[0], box->high[1], box->high[2]}};
}

Bounds relief_bounds(const Relief *relief) {
    return bounds_of_box(relief->levels[relief->top].boxes);
}

static Vec3 node_at(const Lattice *lattice, size_t index) {
    return (Vec3){lattice->nodes[index][0], lattice->nodes[index][1], lattice->nodes[index][2]};
}

// Cut along the same diagonal as Embree's grids.
Triangle relief_triangle(const Relief *relief, size_t index) {
    const Lattice *lattice = &relief->lattice;
    size_t cell = index / 2, below = cell + lattice->columns;
    Vec3 beside = node_at(lattice, cell + 1), under = node_at(lattice, below);
    return index % 2 ? (Triangle){node_at(lattice, below + 1), under, beside}
                     : (Triangle){node_at(lattice, cell), beside, under};
}

typedef struct {
    size_t row, column;
} Spot;

static size_t list_parts(const Level *parts, Spot box, Spot spots[4]) {
    size_t count = 0;
    for (size_t row = 2 * box.row; row < at_most(2 * box.row + 2, parts->rows); row++)
        for (size_t i = 2 * box.column; i < at_most(2 * box.column + 2, parts->columns); i++)
            spots[count++] = (Spot){row, i};
    return count;
}

static void search_box(const Relief *relief, size_t level, Spot box, const TreeSearch *search) {
    Level parts = parts_of(relief, level);
    Spot spots[4];
    size_t count = list_parts(&parts, box, spots);
    double promises[4] = {INFINITY, INFINITY, INFINITY, INFINITY};
    for (size_t i = 0; i < count; i++) {
        size_t cell = spots[i].row * relief->lattice.columns + spots[i].column;
        Box part = EMPTY_BOX;
        if (level > 0)
            part = parts.boxes[spots[i].row * parts.columns + spots[i].column];
        else
            widen_to_cell(&part, &relief->lattice, cell);
        if (part.low[2] <= part.high[2])
            promises[i] = search->promise(search->context, bounds_of_box(&part));
    }
    for (size_t turn = 0; turn < count; turn++) {
        size_t best = 0;
        for (size_t i = 1; i < count; i++)
            best = promises[i] < promises[best] ? i : best;
        if (!(promises[best] < *search->limit))
            return;
        promises[best] = INFINITY;
        size_t cell = spots[best].row * relief->lattice.columns + spots[best].column;
        if (level > 0) {
            search_box(relief, level - 1, spots[best], search);
        } else {
            search->visit(search->context, 2 * cell);
            search->visit(search->context, 2 * cell + 1);
        }
    }
}

void relief_search(const Relief *relief, const TreeSearch *search) {
    search_box(relief, relief->top, (Spot){0, 0}, search);
}

typedef struct {
    double z;
    bool is_whole; // the cell that it is in
} Sounding;

static ReliefCover depth_in_cell(const Relief *relief, size_t cell, Vec3 point,
                                 Sounding *sounding) {
    const double slack = 1e-9;
    for (size_t half = 0; half < 2; half++) {
        Triangle t = relief_triangle(relief, 2 * cell + half);
        Vec3 ab = vec_sub(t.b, t.a), ac = vec_sub(t.c, t.a), ap = vec_sub(point, t.a);
        double area = ab.x * ac.y - ab.y * ac.x;
        double u = (ap.x * ac.y - ap.y * ac.x) / area, v = (ab.x * ap.y - ab.y * ap.x) / area;
        if (!(u >= -slack && v >= -slack && u + v <= 1 + slack))
            continue;
        double found = u > 0.5 ? t.b.z : v > 0.5 ? t.c.z : t.a.z;
        bool whole = is_whole(&relief->lattice, cell);
        if (whole)
            found = t.a.z + u * ab.z + v * ac.z;
        if (isnan(found))
            return RELIEF_HOLE;
        *sounding = (Sounding){found, whole};
        return RELIEF_FOUND;
    }
    return RELIEF_OUTSIDE;
}

// Looks only in boxes that reach into the given span of z.
static ReliefCover depth_in_box(const Relief *relief, size_t level, Spot spot, Bounds plumb,
                                Sounding *sounding) {
    const Box *box =
        &relief->levels[level].boxes[spot.row * relief->levels[level].columns + spot.column];
    if (plumb.low.x < box->low[0] || plumb.low.x > box->high[0] || plumb.low.y < box->low[1] ||
        plumb.low.y > box->high[1] || plumb.high.z < box->low[2] || plumb.low.z > box->high[2])
        return RELIEF_OUTSIDE;
    Level parts = parts_of(relief, level);
    Spot spots[4];
    size_t count = list_parts(&parts, spot, spots);
    ReliefCover cover = RELIEF_OUTSIDE;
    for (size_t i = 0; i < count && cover == RELIEF_OUTSIDE; i++)
        cover = level > 0 ? depth_in_box(relief, level - 1, spots[i], plumb, sounding)
                          : depth_in_cell(relief,
                                          spots[i].row * relief->lattice.columns + spots[i].column,
                                          plumb.low, sounding);
    return cover;
}

static ReliefCover sound(const Relief *relief, Vec3 point, Sounding *sounding) {
    Bounds plumb = {{point.x, point.y, -INFINITY}, {point.x, point.y, INFINITY}};
    return depth_in_box(relief, relief->top, (Spot){0, 0}, plumb, sounding);
}

ReliefCover relief_depth(const Relief *relief, Vec3 point, double *z) {
    Sounding sounding = {0};
    ReliefCover cover = sound(relief, point, &sounding);
    if (cover == RELIEF_FOUND)
        *z = sounding.z;
    return cover;
}

bool relief_spans(const Relief *relief, Vec3 point) {
    Sounding sounding = {0};
    return sound(relief, point, &sounding) == RELIEF_FOUND && sounding.is_whole;
}

bool relief_holds(const Relief *relief, Vec3 point) {
    Bounds plumb = {point, point};
    bool solid_below = relief->back > relief_bounds(relief).high.z;
    *(solid_below ? &plumb.low.z : &plumb.high.z) = solid_below ? -INFINITY : INFINITY;
    Sounding found = {0};
    return depth_in_box(relief, relief->top, (Spot){0, 0}, plumb, &found) == RELIEF_FOUND &&
           point.z >= lesser(found.z, relief->back) && point.z <= greater(found.z, relief->back);
}

typedef struct {
    size_t count, capacity;
    struct RTCGrid *grids;
} Patches;

static void add_patch(Patches *patches, const Lattice *lattice, size_t cell, Spot size) {
    patches->grids = memory_reserve(patches->grids, &patches->capacity, patches->count + 1,
                                    sizeof *patches->grids);
    patches->grids[patches->count++] =
        (struct RTCGrid){(unsigned)cell, (unsigned)lattice->columns, (uint16_t)(size.column + 1),
                         (uint16_t)(size.row + 1)};
}

// Embree would drop the neighbours of a hole too, so it is given only rectangles of whole cells.
static void cover(Patches *patches, const Lattice *lattice, size_t cell, Spot size) {
    size_t whole = 0;
    for (size_t row = 0; row < size.row; row++)
        for (size_t column = 0; column < size.column; column++)
            whole += is_whole(lattice, cell + row * lattice->columns + column);
    if (whole == size.row * size.column) {
        add_patch(patches, lattice, cell, size);
    } else if (whole > 0) {
        bool by_rows = size.row > size.column;
        Spot half = {by_rows ? size.row / 2 : size.row, by_rows ? size.column : size.column / 2};
        cover(patches, lattice, cell, half);
        cover(patches, lattice, cell + (by_rows ? half.row * lattice->columns : half.column),
              by_rows ? (Spot){size.row - half.row, size.column}
                      : (Spot){size.row, size.column - half.column});
    }
}

RTCScene relief_rays(const Relief *relief) {
    const Lattice *lattice = &relief->lattice;
    Level cells = parts_of(relief, 0);
    Patches patches = {0};
    for (size_t row = 0; row < cells.rows; row += BLOCK_CELLS)
        for (size_t column = 0; column < cells.columns; column += BLOCK_CELLS)
            cover(&patches, lattice, row * lattice->columns + column,
                  (Spot){at_most(BLOCK_CELLS, cells.rows - row),
                         at_most(BLOCK_CELLS, cells.columns - column)});
    RTCScene scene = rtcNewScene(embree_device());
    rtcSetSceneFlags(scene, RTC_SCENE_FLAG_ROBUST);
    if (patches.count > 0) {
        RTCGeometry geometry = rtcNewGeometry(embree_device(), RTC_GEOMETRY_TYPE_GRID);
        rtcSetSharedGeometryBuffer(geometry, RTC_BUFFER_TYPE_VERTEX, 0, RTC_FORMAT_FLOAT3,
                                   lattice->nodes, 0, sizeof *lattice->nodes,
                                   lattice->rows * lattice->columns);
        struct RTCGrid *grids = rtcSetNewGeometryBuffer(
            geometry, RTC_BUFFER_TYPE_GRID, 0, RTC_FORMAT_GRID, sizeof *grids, patches.count);
        for (size_t i = 0; i < patches.count; i++)
            grids[i] = patches.grids[i];
        rtcCommitGeometry(geometry);
        rtcAttachGeometry(scene, geometry);
        rtcReleaseGeometry(geometry);
    }
    free(patches.grids);
    rtcCommitScene(scene);
    return scene;
}
