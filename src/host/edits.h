// Edits, as agents ask for them and as other worlds and later runs make them again. Added meshes
// are in `asset_folder` under their hashes.
#ifndef GHOSTPOOL_HOST_EDITS_H
#define GHOSTPOOL_HOST_EDITS_H

#include "host/host_state.h"
#include "host/shelf.h"

// One that adds a mesh is answered once that has loaded, and those after it wait their turn.
void answer_edit(const Call *call, const Gpool__Edit *edit);

// Where edits are made.
typedef struct {
    World *world;
    const char *asset_folder;
    const Shelf *shelf; // may be NULL; a mesh that is not there or in the view is loaded at once
    const View *spare;  // may be NULL; its meshes need no loading either
} EditSite;

// Makes the world its scene with these stored edits. Fails with ERROR_INPUT, and then has those
// before the one that failed.
bool apply_edits(World *world, const char *asset_folder, Gpool__Edit *const *edits, size_t count,
                 uint64_t revision, Error *error);
// The same from any of its views.
bool apply_edits_to(const EditSite *site, const View *view, Gpool__Edit *const *edits, size_t count,
                    uint64_t revision, Error *error);

// The meshes that making these would have to load.
Shelf edits_want(const EditSite *site, Gpool__Edit *const *edits, size_t count);

#endif
