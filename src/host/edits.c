#include "host/edits.h"

#include "base/hash.h"
#include "base/memory.h"
#include "base/text.h"
#include "host/border.h"
#include "host/loader.h"
#include "host/pacing.h"
#include "net/messages.h"
#include "world/edit.h"
#include "world/guard.h"

#include <string.h>

enum { MOST_FILES_A_MESH = 16 };

// An edit in the form that gives the same result later, whatever the clock then reads.
typedef struct {
    Gpool__Edit edit;
    Gpool__Pose pose;
    char name[NAME_SIZE];
    size_t file_count;
    Gpool__File files[MOST_FILES_A_MESH], *file_list[MOST_FILES_A_MESH];
} Settled;

static void settled_clear(Settled *settled) {
    for (size_t i = 0; i < settled->file_count; i++)
        free(settled->files[i].name);
}

// An added mesh's files get a folder of their own, named by its hash, so that they cannot be
// mistaken for others of the same name.
static bool adopt_files(const EditSite *site, Manifest *files, const Gpool__Edit *edit,
                        Obstacle *obstacle, Settled *settled, Error *error) {
    if (edit->n_files == 0 || obstacle->shape != SHAPE_MESH)
        return true;
    for (size_t i = 0; i < edit->n_files; i++) {
        if (i == MOST_FILES_A_MESH)
            return FAIL(error, ERROR_INPUT,
                        "an added mesh may have %d files, textures included; put it in the scene",
                        MOST_FILES_A_MESH);
        if (!hash_is_valid(edit->files[i]->hash))
            return FAIL(error, ERROR_INPUT, "the mesh's list of files has a bad hash");
        Gpool__File *file = settled->file_list[i] = &settled->files[settled->file_count++];
        *file = *edit->files[i];
        file->name = string_format("%s/%s", edit->files[0]->hash, file->name);
        char *path = string_format("%s/%s", site->asset_folder, file->hash);
        manifest_add(files, file->name, path);
        free(path);
    }
    free(obstacle->mesh.name);
    obstacle->mesh.name = string_copy(settled->files[0].name);
    return true;
}

// Its files are added to `files`. Call obstacle_clear whatever happens.
static bool read_added(const EditSite *site, Manifest *files, const Gpool__Edit *edit,
                       Obstacle *obstacle, Settled *settled, Error *error) {
    const World *world = site->world;
    bool read = obstacle_parse(obstacle, "OBSTACLE", edit->definition, world->scene->frame,
                               world->first_view->count + world->view->revision, error) &&
                adopt_files(site, files, edit, obstacle, settled, error);
    name_copy(obstacle->name, edit->name);
    name_copy(settled->name, obstacle->name);
    return read;
}

static void add_files(Manifest *to, const Manifest *from) {
    for (size_t i = 0; from && i < from->count; i++)
        manifest_add(to, from->files[i].name, from->files[i].path);
}

static Shape *shape_at_hand(const EditSite *site, const Obstacle *obstacle) {
    Shape *shape = shape_in_view(site->world->view, obstacle);
    return shape || !site->spare ? shape : shape_in_view(site->spare, obstacle);
}

Shelf edits_want(const EditSite *site, Gpool__Edit *const *edits, size_t count) {
    const Manifest *own = site->world->scene->files;
    Shelf shelf = {0};
    for (size_t i = 0; i < count; i++) {
        if (edits[i]->action != ACTION(ADD) || !strstr(edits[i]->definition, "mesh"))
            continue;
        shelf.files = shelf.files ? shelf.files : manifest_new(own->beside ? own->beside : "");
        Obstacle obstacle;
        Settled settled = {0};
        if (read_added(site, shelf.files, edits[i], &obstacle, &settled, &(Error){0}) &&
            obstacle.shape == SHAPE_MESH && !shape_at_hand(site, &obstacle))
            shelf_want(&shelf, obstacle);
        else
            obstacle_clear(&obstacle);
        settled_clear(&settled);
    }
    if (shelf.count == 0) {
        shelf_clear(&shelf);
        return shelf;
    }
    add_files(shelf.files, own);
    if (!own->beside)
        manifest_seal(shelf.files);
    return shelf;
}

// A linked world's edits are all made again at each revision, which must not reload its meshes.
static bool add_shaped(const EditSite *site, Draft *draft, const Obstacle *obstacle, Error *error) {
    const ShelvedMesh *shelved = shelf_find(site->shelf, obstacle);
    Shape *shape = shelved ? shelved->shape : shape_at_hand(site, obstacle);
    if (shelved && !shape) {
        *error = shelved->error;
        return false;
    }
    return draft_add(draft, obstacle, shape, error);
}

static bool add(const EditSite *site, Draft *draft, const Gpool__Edit *edit, Settled *settled,
                Error *error) {
    Obstacle obstacle;
    bool added = read_added(site, site->world->scene->files, edit, &obstacle, settled, error) &&
                 add_shaped(site, draft, &obstacle, error);
    settled->edit.definition = edit->definition;
    settled->edit.n_files = settled->file_count;
    settled->edit.files = edit->files;
    obstacle_clear(&obstacle);
    return added;
}

// An agent says where the obstacle is to be now; what is stored is where it starts.
static bool move(const World *world, Draft *draft, const Gpool__Edit *edit, bool replaying,
                 Settled *settled, Error *error) {
    size_t index = 0;
    Pose pose;
    if (!draft_find(draft, edit->name, &index, error))
        return false;
    if (!edit->pose || !read_pose_message(edit->pose, &pose))
        return FAIL(error, ERROR_INPUT, "the new pose is missing or absurd");
    const Obstacle *obstacle = &draft->view.obstacles[index];
    if (edit->in_scene_frame)
        pose = frame_read_pose(world->scene->frame, frame_write_pose(FRAME_NED, pose));
    if (edit->keep_attitude)
        pose.attitude = obstacle->pose.attitude;
    if (!replaying)
        pose.position =
            vec_sub(pose.position, vec_sub(obstacle_pose_at(obstacle, world_time(world)).position,
                                           obstacle->pose.position));
    if (!pose_is_sane(pose))
        return FAIL(error, ERROR_INPUT, "'%s' would start outside the world", obstacle->name);
    draft_move(draft, index, pose);
    settled->pose = draft_pose(pose);
    settled->edit.pose = &settled->pose;
    return true;
}

static bool apply(const EditSite *site, Draft *draft, const Gpool__Edit *edit, bool replaying,
                  Settled *settled, Error *error) {
    *settled = (Settled){.edit = GPOOL__EDIT__INIT};
    settled->edit.action = edit->action;
    settled->edit.force = edit->force;
    settled->edit.name = settled->name;
    size_t index = 0;
    if (!text_is_printable(edit->name))
        return FAIL(error, ERROR_INPUT, "the obstacle's name is not plain UTF-8 text");
    if (!name_copy(settled->name, edit->name) && edit->name[0])
        return FAIL(error, ERROR_INPUT, "an obstacle's name may have %d bytes", NAME_SIZE - 1);
    if (edit->action == ACTION(ADD))
        return add(site, draft, edit, settled, error);
    if (edit->action == ACTION(MOVE))
        return move(site->world, draft, edit, replaying, settled, error);
    if (edit->action == ACTION(REMOVE)) {
        if (!draft_find(draft, edit->name, &index, error))
            return false;
        draft_remove(draft, index);
    }
    return (edit->action > ACTION(NONE) && edit->action <= ACTION(REWIND)) ||
           FAIL(error, ERROR_INPUT, "that kind of edit is not known");
}

bool apply_edits(World *world, const char *asset_folder, Gpool__Edit *const *edits, size_t count,
                 uint64_t revision, Error *error) {
    return apply_edits_to(&(EditSite){world, asset_folder, NULL, NULL}, world->first_view, edits,
                          count, revision, error);
}

bool apply_edits_to(const EditSite *site, const View *view, Gpool__Edit *const *edits, size_t count,
                    uint64_t revision, Error *error) {
    Draft draft = draft_from(site->world, view);
    bool applied = true;
    for (size_t i = 0; applied && i < count; i++) {
        Settled settled;
        applied = apply(site, &draft, edits[i], true, &settled, error);
        settled_clear(&settled);
    }
    draft_commit(&draft, revision);
    return applied;
}

static void confirm(const Call *call, Settled *settled) {
    static const char *const kinds[] = {"",      "add",    "move",  "remove",
                                        "pause", "resume", "reset", "reset"};
    host_note_event(call->host, kinds[settled->edit.action], settled->name, call->route->badge.who);
    Gpool__Edited edited = GPOOL__EDITED__INIT;
    edited.name = settled->name;
    edited.replay = &settled->edit;
    edited.in_scene = view_find(call->host->world->first_view, settled->name) >= 0;
    edited.n_files = settled->file_count;
    edited.files = settled->file_list;
    edited.paused = call->host->world->paused;
    Gpool__Reply reply = GPOOL__REPLY__INIT;
    reply.body_case = GPOOL__REPLY__BODY_EDITED;
    reply.edited = &edited;
    call_answer(call, &reply);
}

static void forget_files_from(Manifest *files, size_t first) {
    while (files->count > first) {
        ManifestFile *last = &files->files[--files->count];
        free(last->name);
        free(last->path);
    }
}

static void make_edit(const Call *call, const EditSite *site, const Gpool__Witness *asked) {
    const Gpool__Edit *edit = asked->edits[0];
    World *world = site->world;
    size_t known_files = world->scene->files->count;
    add_files(world->scene->files, site->shelf ? site->shelf->files : NULL);
    bool rewinds = edit->action == ACTION(RESET) || edit->action == ACTION(REWIND);
    Draft draft =
        draft_from(world, edit->action == ACTION(RESET) ? world->first_view : world->view);
    Settled settled;
    Error error;
    if (!apply(site, &draft, edit, false, &settled, &error) ||
        (!edit->force && !draft_is_safe(&draft, rewinds ? 0 : world_time(world), &error)) ||
        (!edit->force && rewinds && !vehicles_may_restart(world, &error))) {
        draft_discard(&draft);
        forget_files_from(world->scene->files, known_files);
        call_refuse(call, error.kind == ERROR_INPUT ? CAUSE(BAD_INPUT) : CAUSE(UNSAFE), error.text);
    } else {
        draft_commit(&draft, world->view->revision + 1);
        if (rewinds)
            host_rewind(call->host, call->now);
        if (edit->action == ACTION(PAUSE) || edit->action == ACTION(RESUME))
            world->paused = edit->action == ACTION(PAUSE);
        border_after_edit(call->host, call->now);
        history_add(&call->host->history, &settled.edit);
        record_edits(call->host);
        confirm(call, &settled);
    }
    settled_clear(&settled);
}

void answer_edit(const Call *call, const Gpool__Edit *edit) {
    Gpool__Witness asked = GPOOL__WITNESS__INIT;
    asked.n_edits = 1;
    asked.edits = (Gpool__Edit **)&edit;
    loader_submit(call, (Revision){call->host->world, &asked, make_edit, NULL});
}
