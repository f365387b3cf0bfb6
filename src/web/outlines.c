#include "web/outlines.h"

#include "base/memory.h"
#include "geometry/mesh_coarsen.h"
#include "geometry/mesh_import.h"
#include "world/load.h"

#include <string.h>

enum { MOST_OUTLINES = 200, OUTLINE_TRIANGLES = 3000 };

static void outline_clear(Outline *outline) {
    free(outline->file);
    mesh_free(&outline->mesh);
}

void outlines_clear(Outlines *outlines) {
    for (size_t i = 0; i < outlines->count; i++)
        outline_clear(&outlines->items[i]);
    free(outlines->items);
    mesh_free(&outlines->pool);
    *outlines = (Outlines){.last_key = outlines->last_key};
}

static Outline *find(const Outlines *outlines, const Gpool__Obstacle *obstacle) {
    for (size_t i = 0; i < outlines->count; i++)
        if (outlines->items[i].scale == obstacle->scale &&
            strcmp(outlines->items[i].file, obstacle->file) == 0)
            return &outlines->items[i];
    return NULL;
}

void outlines_choose(Outlines *outlines, const Gpool__Snapshot *snapshot) {
    const Gpool__Setting *setting = snapshot->setting;
    outlines->wants_pool =
        setting && setting->pool && setting->pool->shape == GPOOL__POOL__SHAPE__MESH;
    for (size_t i = 0; i < snapshot->n_obstacles; i++) {
        const Gpool__Obstacle *obstacle = snapshot->obstacles[i];
        if (obstacle->shape != GPOOL__OBSTACLE__SHAPE__MESH)
            continue;
        Outline *outline = find(outlines, obstacle);
        if (outline) {
            outline->used = true;
        } else if (outlines->count < MOST_OUTLINES) {
            outlines->items = memory_reserve(outlines->items, &outlines->capacity,
                                             outlines->count + 1, sizeof(Outline));
            outlines->items[outlines->count++] = (Outline){
                ++outlines->last_key, string_copy(obstacle->file), obstacle->scale, .used = true};
        }
    }
    for (size_t i = outlines->count; i-- > 0;) {
        if (!outlines->items[i].used) {
            outline_clear(&outlines->items[i]);
            outlines->items[i] = outlines->items[--outlines->count];
        }
        outlines->items[i].used = false;
    }
}

unsigned outlines_key(const Outlines *outlines, const Gpool__Snapshot *snapshot, size_t index,
                      uint32_t id) {
    while (index < snapshot->n_obstacles && snapshot->obstacles[index]->id != id)
        index++;
    const Outline *outline =
        index < snapshot->n_obstacles ? find(outlines, snapshot->obstacles[index]) : NULL;
    return outline ? outline->key : 0;
}

bool outlines_are_missing(const Outlines *outlines) {
    for (size_t i = 0; i < outlines->count; i++)
        if (!outlines->items[i].tried)
            return true;
    return outlines->wants_pool && !outlines->tried_pool;
}

static Mesh within_budget(const Mesh *whole) {
    Mesh mesh = mesh_coarsen(whole, 1 << 16);
    for (unsigned cells = 512; cells > 4 && mesh.triangle_count > OUTLINE_TRIANGLES;
         cells = cells * 3 / 4) {
        Mesh coarser = mesh_coarsen(&mesh, cells);
        mesh_free(&mesh);
        mesh = coarser;
    }
    return mesh;
}

static void load_lining(Outlines *outlines, const Scene *scene) {
    Error error;
    Pool *pool = scene->pool.shape == POOL_MESH ? load_pool(scene, &(Notifier){0}, &error) : NULL;
    if (!pool)
        return;
    Mesh *mesh = &outlines->pool;
    *mesh = within_budget(&pool->lining->mesh);
    for (size_t i = 0; i < mesh->vertex_count; i++) {
        Vec3 placed = pose_apply(pool->spec.place, mesh_vertex(mesh, i));
        placed.z = greater(placed.z, 0); // its walls go on above the water
        memcpy(mesh->vertices[i], (float[]){(float)placed.x, (float)placed.y, (float)placed.z},
               sizeof mesh->vertices[i]);
    }
    pool_release(pool);
}

void outlines_load(Outlines *outlines, const Scene *scene) {
    if (outlines->wants_pool && !outlines->tried_pool)
        load_lining(outlines, scene);
    outlines->tried_pool = outlines->wants_pool;
    for (Outline *each = outlines->items; each < outlines->items + outlines->count; each++) {
        Mesh whole = {0};
        Error error;
        if (!each->tried && mesh_import(scene->files, each->file, each->scale, &whole, &error))
            each->mesh = within_budget(&whole);
        each->tried = true;
        mesh_free(&whole);
    }
}
