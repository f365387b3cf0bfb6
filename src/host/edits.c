// Edits, as agents ask for them and as a restarted world replays them.
#include "base/hash.h"
#include "base/memory.h"
#include "base/text.h"
#include "host/host_state.h"
#include "host/pacing.h"
#include "net/messages.h"
#include "world/edit.h"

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

typedef struct {
    World *world;
    const char *asset_folder;
} Site;

static void settled_clear(Settled *settled) {
    for (size_t i = 0; i < settled->file_count; i++)
        free(settled->files[i].name);
}

// An added mesh's files get a folder of their own, named by its hash, so that they cannot be
// mistaken for others of the same name.
static bool adopt_files(const Site *site, const Gpool__Edit *edit, Obstacle *obstacle,
                        Settled *settled, Error *error) {
    obstacle->mesh.place.line = 0;
    if (edit->n_files == 0 || obstacle->shape != SHAPE_MESH)
        return true;
    for (size_t i = 0; i < edit->n_files; i++) {
        if (i == MOST_FILES_A_MESH || !hash_is_valid(edit->files[i]->hash))
            return FAIL(error, ERROR_INPUT,
                        "the mesh's list of files is too long or has a bad hash");
        Gpool__File *file = settled->file_list[i] = &settled->files[settled->file_count++];
        *file = *edit->files[i];
        file->name = string_format("%s/%s", edit->files[0]->hash, file->name);
        char *path = string_format("%s/%s", site->asset_folder, file->hash);
        manifest_add(site->world->scene->files, file->name, path);
        free(path);
    }
    free(obstacle->mesh.name);
    obstacle->mesh.name = string_copy(settled->files[0].name);
    return true;
}

static bool add(const Site *site, Draft *draft, const Gpool__Edit *edit, Settled *settled,
                Error *error) {
    Obstacle obstacle;
    bool added =
        obstacle_parse(&obstacle, "OBSTACLE", edit->definition, site->world->scene->frame,
                       site->world->first_view->count + site->world->view->revision, error) &&
        adopt_files(site, edit, &obstacle, settled, error);
    name_copy(obstacle.name, edit->name);
    name_copy(settled->name, obstacle.name);
    added = added && draft_add(draft, &obstacle, error);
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
    draft_move(draft, index, pose);
    settled->pose = draft_pose(pose);
    settled->edit.pose = &settled->pose;
    settled->edit.in_scene_frame = settled->edit.keep_attitude = false;
    return true;
}

static bool apply(const Site *site, Draft *draft, const Gpool__Edit *edit, bool replaying,
                  Settled *settled, Error *error) {
    *settled = (Settled){.edit = *edit};
    settled->edit.base.n_unknown_fields = 0;
    settled->edit.name = settled->name;
    name_copy(settled->name, edit->name);
    size_t index = 0;
    if (!text_is_printable(edit->name))
        return FAIL(error, ERROR_INPUT, "the obstacle's name is not plain UTF-8 text");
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
    return apply_edits_to(world, world->first_view, asset_folder, edits, count, revision, error);
}

bool apply_edits_to(World *world, const View *view, const char *asset_folder,
                    Gpool__Edit *const *edits, size_t count, uint64_t revision, Error *error) {
    Draft draft = draft_from(world, view);
    bool applied = true;
    for (size_t i = 0; applied && i < count; i++) {
        Settled settled;
        applied = apply(&(Site){world, asset_folder}, &draft, edits[i], true, &settled, error);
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

void answer_edit(const Call *call, const Gpool__Edit *edit) {
    World *world = call->host->world;
    bool rewinds = edit->action == ACTION(RESET) || edit->action == ACTION(REWIND);
    Draft draft =
        draft_from(world, edit->action == ACTION(RESET) ? world->first_view : world->view);
    Settled settled;
    Error error;
    if (!apply(&(Site){world, call->host->asset_folder}, &draft, edit, false, &settled, &error) ||
        (!edit->force && !draft_is_safe(&draft, rewinds ? 0 : world_time(world), &error)) ||
        (!edit->force && rewinds && !vehicles_may_restart(world, &error))) {
        draft_discard(&draft);
        call_refuse(call, error.kind == ERROR_INPUT ? CAUSE(BAD_INPUT) : CAUSE(UNSAFE), error.text);
    } else {
        draft_commit(&draft, world->view->revision + 1);
        if (rewinds)
            host_rewind(call->host, call->now);
        if (edit->action == ACTION(PAUSE) || edit->action == ACTION(RESUME))
            world->paused = edit->action == ACTION(PAUSE);
        history_add(call->host, &settled.edit);
        record_edits(call->host);
        confirm(call, &settled);
    }
    settled_clear(&settled);
}
