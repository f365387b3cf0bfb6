#include "host/shelf.h"

#include "base/clock.h"
#include "base/memory.h"
#include "world/load.h"

const ShelvedMesh *shelf_find(const Shelf *shelf, const Obstacle *obstacle) {
    for (size_t i = 0; shelf && i < shelf->count; i++)
        if (same_shape(&shelf->meshes[i].obstacle, obstacle))
            return &shelf->meshes[i];
    return NULL;
}

void shelf_want(Shelf *shelf, Obstacle obstacle) {
    if (shelf_find(shelf, &obstacle)) {
        obstacle_clear(&obstacle);
        return;
    }
    shelf->meshes =
        memory_reserve(shelf->meshes, &shelf->capacity, shelf->count + 1, sizeof(ShelvedMesh));
    shelf->meshes[shelf->count++] = (ShelvedMesh){.obstacle = obstacle};
}

void shelf_load(Shelf *shelf) {
    for (size_t i = 0; i < shelf->count; i++) {
        ShelvedMesh *mesh = &shelf->meshes[i];
        double began = clock_now();
        mesh->shape = load_shape(shelf->files, &mesh->obstacle, &mesh->error);
        mesh->seconds = clock_now() - began;
    }
}

void shelf_clear(Shelf *shelf) {
    for (size_t i = 0; i < shelf->count; i++) {
        obstacle_clear(&shelf->meshes[i].obstacle);
        shape_release(shelf->meshes[i].shape);
    }
    if (shelf->files)
        manifest_free(shelf->files);
    free(shelf->meshes);
    *shelf = (Shelf){0};
}
