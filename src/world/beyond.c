#include "world/beyond.h"

#include "base/memory.h"

#include <stdio.h>

// In metres. A floor's solid reaches this far where there is no border, and this far down.
static const double FLOOR_REACH = 1e5, FLOOR_THICKNESS = 12000;

double beyond_seabed(const Beyond *beyond, Vec3 at) {
    double deepest = -INFINITY;
    for (const Floor *each = beyond->floors; each < beyond->floors + beyond->floor_count; each++) {
        bool inside = true;
        for (int side = 0; side < SIDES; side++)
            inside &= territory_excess(&each->territory, side, at) <= 0;
        if (inside)
            return each->depth;
        deepest = greater(deepest, each->depth);
    }
    return deepest;
}

const char *beyond_name(const Beyond *beyond, uint32_t id) {
    for (size_t i = 0; beyond && i < beyond->count; i++)
        if (beyond->things[i].body.id == id)
            return beyond->things[i].name;
    return NULL;
}

FarThing *beyond_add(Beyond *beyond, Body body, const char *name) {
    beyond->things =
        memory_reserve(beyond->things, &beyond->capacity, beyond->count + 1, sizeof(FarThing));
    FarThing *thing = &beyond->things[beyond->count++];
    *thing = (FarThing){.body = body};
    snprintf(thing->name, sizeof thing->name, "%s", name);
    return thing;
}

static double corner_along(const double edges[2]) {
    return isfinite(edges[0]) ? edges[0] : isfinite(edges[1]) ? edges[1] : 0;
}

// It is posed on a border, so that floats hold the cliff there exactly.
static Body solid_of(const Floor *floor) {
    const double *edges = floor->territory.edges;
    double corner[2] = {corner_along(edges), corner_along(edges + 2)};
    Mesh mesh = mesh_box((Vec3){2, 2, 2});
    for (size_t i = 0; i < mesh.vertex_count; i++) {
        float *vertex = mesh.vertices[i];
        for (int axis = 0; axis < 2; axis++)
            vertex[axis] = (float)clamp(edges[2 * axis + (vertex[axis] > 0)] - corner[axis],
                                        -FLOOR_REACH, FLOOR_REACH);
        vertex[2] = vertex[2] > 0 ? (float)FLOOR_THICKNESS : 0;
    }
    return (Body){shape_new_mesh(mesh),
                  {{corner[0], corner[1], floor->depth}, POSE_IDENTITY.attitude},
                  ID_SEABED};
}

double beyond_lay_floors(Beyond *beyond) {
    double deepest = -INFINITY;
    for (size_t i = 0; i < beyond->floor_count; i++)
        deepest = greater(deepest, beyond->floors[i].depth);
    for (size_t i = 0; i < beyond->floor_count; i++)
        if (beyond->floors[i].depth < deepest)
            beyond_add(beyond, solid_of(&beyond->floors[i]), "seabed");
    return deepest;
}

void beyond_clear_bodies(Beyond *beyond) {
    for (size_t i = 0; i < beyond->count; i++)
        shape_release(beyond->things[i].body.shape);
    free(beyond->things);
    beyond->things = NULL;
    beyond->count = beyond->capacity = 0;
}
