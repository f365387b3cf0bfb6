#include "bridge/afar/kept_world.h"

#include "base/file.h"
#include "base/hash.h"
#include "base/memory.h"
#include "base/random.h"
#include "client/transfer.h"
#include "host/bundle.h"
#include "host/host_state.h"

#include <inttypes.h>
#include <string.h>

enum { FORMAT = 1, LARGEST_KEPT = 256 << 20 };

char *kept_world_path(const char *folder, const Identity *identity, const char *world) {
    size_t team = strlen(identity->team);
    if (strncmp(world, identity->team, team) == 0 && world[team] == '/')
        world += team + 1;
    uint64_t whose =
        random_mix_text(random_mix_text(0, identity->server_key), identity->public_key);
    return string_format("%s/%016" PRIx64 ".world", folder, random_mix_text(whose, world));
}

// An added mesh's files are in a folder that is named by a hash, and its edit lists them.
static bool came_by_edit(const Gpool__File *file) {
    char folder[HASH_TEXT_SIZE] = "";
    if (strcspn(file->name, "/") == sizeof folder - 1 && file->name[sizeof folder - 1])
        memcpy(folder, file->name, sizeof folder - 1);
    return hash_is_valid(folder);
}

Gpool__KeptWorld *kept_world_new(Gpool__File *const *bundle, size_t count) {
    Gpool__Witness edits = GPOOL__WITNESS__INIT;
    edits.revision = 1;
    edits.has_edits = true;
    Gpool__KeptWorld draft = GPOOL__KEPT_WORLD__INIT;
    draft.format = FORMAT;
    draft.edits = &edits;
    draft.files = memory_new(count, sizeof(Gpool__File *));
    for (size_t i = 0; i < count; i++)
        if (i == 0 || !came_by_edit(bundle[i]))
            draft.files[draft.n_files++] = bundle[i];
    Gpool__KeptWorld *kept = message_copy(&draft.base);
    free(draft.files);
    return kept;
}

void kept_world_free(Gpool__KeptWorld *kept) {
    if (kept)
        gpool__kept_world__free_unpacked(kept, NULL);
}

bool kept_worlds_match(const Gpool__KeptWorld *a, const Gpool__KeptWorld *b) {
    bool match = a->n_files == b->n_files;
    for (size_t i = 0; match && i < a->n_files; i++)
        match = strcmp(a->files[i]->hash, b->files[i]->hash) == 0;
    return match;
}

bool kept_world_each_file(const Gpool__KeptWorld *kept,
                          bool (*visit)(void *context, const Gpool__File *file), void *context) {
    bool going = true;
    for (size_t i = 0; going && i < kept->n_files; i++)
        going = visit(context, kept->files[i]);
    for (size_t i = 0; i < kept->edits->n_edits; i++)
        for (size_t j = 0; going && j < kept->edits->edits[i]->n_files; j++)
            going = visit(context, kept->edits->edits[i]->files[j]);
    return going;
}

typedef struct {
    const char *folder;
    Error *error;
} Inspection;

static bool inspect(void *context, const Gpool__File *file) {
    const Inspection *inspection = context;
    return transfer_is_cached(inspection->folder, file) ||
           FAIL(inspection->error, ERROR_INPUT, "the cache's copy of %s is missing or damaged",
                file->name);
}

Gpool__KeptWorld *kept_world_read(const char *path, const char *folder, Error *error) {
    size_t size = 0;
    char *bytes = file_read(path, LARGEST_KEPT, &size, error);
    if (!bytes) {
        error_set(error, ERROR_INPUT,
                  "the cache has no copy of the world; join it once with --local to make one");
        return NULL;
    }
    Gpool__KeptWorld *kept = gpool__kept_world__unpack(NULL, size, (uint8_t *)bytes);
    free(bytes);
    if (!kept || kept->format != FORMAT || !kept->edits ||
        !bundle_is_valid(kept->files, kept->n_files))
        error_set(error, ERROR_INPUT, "%s is damaged, or from a newer version", path);
    else if (kept_world_each_file(kept, inspect, &(Inspection){folder, error}))
        return kept;
    kept_world_free(kept);
    return NULL;
}

bool kept_world_write(const char *path, const Gpool__KeptWorld *kept, Error *error) {
    uint8_t *bytes = memory_new(gpool__kept_world__get_packed_size(kept), 1);
    bool written = file_replace(path, bytes, gpool__kept_world__pack(kept, bytes), 0600, error);
    free(bytes);
    return written;
}
