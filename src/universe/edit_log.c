// A world's stored edits: the fewest that take its scene to where it is now.
#include "base/hash.h"
#include "host/bundle.h"
#include "universe/state.h"

#include <stdio.h>
#include <string.h>

void world_add_edit(HostedWorld *world, StoredEdit stored) {
    LIST_ADD(world->edits, memory_copy(&stored, sizeof stored));
    world->edit_bytes += gpool__edit__get_packed_size(stored.edit);
}

static void drop_edit(HostedWorld *world, StoredEdit *stored, Change *change) {
    if (change)
        change_add(change, "DELETE FROM edits WHERE id = ?", "i", stored->id);
    LIST_REMOVE(world->edits, stored);
    world->edit_bytes -= gpool__edit__get_packed_size(stored->edit);
    gpool__edit__free_unpacked(stored->edit, NULL);
    free(stored);
}

void forget_edits(HostedWorld *world, Change *change) {
    if (change)
        change_add(change, "DELETE FROM edits WHERE world = ?", "i", world->id);
    while (world->edits.count > 0)
        drop_edit(world, world->edits.items[world->edits.count - 1], NULL);
}

static void keep_edit(Universe *universe, HostedWorld *world, const Gpool__Edit *edit,
                      Change *change) {
    uint8_t *bytes = memory_new(gpool__edit__get_packed_size(edit), 1);
    size_t size = gpool__edit__pack(edit, bytes);
    StoredEdit stored = {++universe->last_id,
                         memory_checked(gpool__edit__unpack(NULL, size, bytes))};
    world_add_edit(world, stored);
    change_add(change, "INSERT INTO edits VALUES(?, ?, ?)", "iib", stored.id, world->id, bytes,
               size);
    free(bytes);
}

static void keep_files(HostedWorld *world, const Gpool__Edited *edited, Change *change) {
    for (size_t i = 0; i < edited->n_files; i++) {
        const Gpool__File *file = edited->files[i];
        bool known = false;
        for (size_t j = 0; j < world->files.count; j++)
            known |= strcmp(world->files.items[j]->name, file->name) == 0;
        if (known || !hash_is_valid(file->hash) || world->files.count == MOST_BUNDLE_FILES)
            continue;
        world_add_file(world, file->name, file->hash, file->size);
        store_file(change, world, world->files.items[world->files.count - 1]);
    }
}

// An added mesh's files are named "HASH/...", after the first of them.
static bool is_unused(const HostedWorld *world, const Gpool__File *file) {
    char folder[HASH_TEXT_SIZE];
    snprintf(folder, sizeof folder, "%s", file->name);
    if (!hash_is_valid(folder) || file->name[HASH_TEXT_SIZE - 1] != '/')
        return false;
    for (size_t i = 0; i < world->edits.count; i++) {
        const Gpool__Edit *edit = world->edits.items[i]->edit;
        if (strstr(edit->definition, folder) ||
            (edit->n_files > 0 && strcmp(edit->files[0]->hash, folder) == 0))
            return false;
    }
    return true;
}

void release_unused_files(Universe *universe, HostedWorld *world) {
    for (size_t i = 0; i < universe->clients.count; i++)
        if (universe->clients.items[i]->world == world &&
            client_is_present(universe, universe->clients.items[i]))
            return;
    HostedWorld unused = {0};
    Change *change = NULL;
    for (size_t i = world->files.count; i-- > 1;) {
        Gpool__File *file = world->files.items[i];
        if (!is_unused(world, file))
            continue;
        change = change ? change : change_new(universe->store);
        change_add(change, "DELETE FROM files WHERE world = ? AND name = ?", "it", world->id,
                   file->name);
        LIST_REMOVE(world->files, file);
        LIST_ADD(unused.files, file);
    }
    if (change) {
        change_commit(change, NULL, NULL);
        collect_assets(universe, world->team, &unused);
    }
    for (size_t i = 0; i < unused.files.count; i++)
        gpool__file__free_unpacked(unused.files.items[i], NULL);
    free(unused.files.items);
}

static void audit_edit(Change *change, const HostedWorld *world, const Badge *badge,
                       const Gpool__Edit *edit) {
    static const char *const actions[] = {"",      "add",    "move",  "remove",
                                          "pause", "resume", "reset", "rewind"};
    char detail[1024];
    const char *forced = edit->force ? " (forced)" : "";
    if (edit->action == ACTION(MOVE) && edit->pose)
        snprintf(detail, sizeof detail, "%s%s to NED %.3f, %.3f, %.3f", edit->name, forced,
                 edit->pose->x, edit->pose->y, edit->pose->z);
    else
        snprintf(detail, sizeof detail, "%s%s%s%s", edit->name, forced,
                 edit->definition[0] ? " " : "", edit->definition);
    change_audit(change, badge->who, actions[edit->action], world->full_name, detail);
}

void store_edit(Universe *universe, HostedWorld *world, const Badge *badge, Gpool__Reply *reply) {
    Gpool__Edited *edited = reply->edited;
    const Gpool__Edit *edit = edited->replay;
    if (!edit || (unsigned)edit->action > ACTION(REWIND))
        return;
    Change *change = change_new(universe->store);
    for (size_t i = world->edits.count; i-- > 0;) {
        const Gpool__Edit *earlier = world->edits.items[i]->edit;
        bool outdated = edit->action == ACTION(REMOVE) ||
                        (edit->action == ACTION(MOVE) && earlier->action == ACTION(MOVE));
        if (outdated && strcmp(earlier->name, edit->name) == 0)
            drop_edit(world, world->edits.items[i], change);
    }
    if (edit->action == ACTION(RESET))
        forget_edits(world, change);
    else if (edit->action == ACTION(ADD) || edit->action == ACTION(MOVE) ||
             (edit->action == ACTION(REMOVE) && edited->in_scene))
        keep_edit(universe, world, edit, change);
    keep_files(world, edited, change);
    world->revision = reply->revision;
    world->paused = edited->paused;
    store_progress(change, world);
    audit_edit(change, world, badge, edit);
    Gpool__Edited brief = GPOOL__EDITED__INIT;
    brief.name = edited->name;
    brief.paused = edited->paused;
    reply->edited = &brief;
    reply_when_stored(universe, change, badge->connection, reply->id, reply);
    reply->edited = edited;
    release_unused_files(universe, world);
}

void store_progress(Change *change, const HostedWorld *world) {
    change_add(change,
               "UPDATE worlds SET revision = ?, tick = ?, paused = ?, set_aside = ? WHERE id = ?",
               "iiiti", (int64_t)world->revision, (int64_t)world->tick, (int64_t)world->paused,
               world->set_aside ? world->cause : "", world->id);
}
