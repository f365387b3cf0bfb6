// world create and world add, which send files. Meshes are read here first, to learn which other
// files they need and to find mistakes before anything is sent.
#include "base/text.h"
#include "cli/server_options.h"
#include "client/transfer.h"
#include "geometry/mesh_import.h"
#include "world/world.h"

#include <stdio.h>
#include <string.h>

static bool send_world(const Arguments *arguments, Connection *connection, Error *error) {
    Scene *scene = scene_load(arguments->operands[1], error);
    World *world = scene ? world_new(scene, &NOTIFY_STDERR, error) : NULL;
    bool created =
        world && transfer_create_world(connection, arguments->operands[0], basename(scene->path),
                                       scene->text, scene->files, error);
    if (created)
        notify(&NOTIFY_STDERR, "created the world %s", arguments->operands[0]);
    world_free(world);
    scene_free(scene);
    return created;
}

static bool create(const Arguments *arguments, Error *error) {
    return server_talk(arguments, send_world, error);
}

const Command WORLD_CREATE_COMMAND = {
    "world create", "NAME SCENE", 2, 2, "Uploads a scene as a new world", {SERVER_OPTIONS}, create};

static bool upload_mesh(Connection *connection, const MeshFile *file, FileList *list,
                        Error *error) {
    Manifest *files = manifest_new(file->name);
    Mesh mesh;
    bool sent = mesh_import(files, basename(file->name), file->scale, &mesh, error) &&
                transfer_up(connection, files->files, files->count, list, error);
    mesh_free(&mesh);
    manifest_free(files);
    return sent;
}

static bool send_obstacle(const Arguments *arguments, Connection *connection, Error *error) {
    Obstacle obstacle;
    FileList list = {0};
    bool ready =
        obstacle_parse(&obstacle, "OBSTACLE", arguments->operands[1], FRAME_NED, 1, error) &&
        (!obstacle.mesh.name || upload_mesh(connection, &obstacle.mesh, &list, error));
    Gpool__Edit edit = GPOOL__EDIT__INIT;
    edit.action = GPOOL__EDIT__ACTION__ADD;
    edit.force = option_text(arguments, "force") != NULL;
    edit.definition = (char *)arguments->operands[1];
    edit.n_files = list.count;
    edit.files = list.files;
    const Gpool__Reply *reply =
        ready ? connection_call(connection, ASK(arguments->operands[0], EDIT, &edit, EDITED),
                                SERVER_PATIENCE, error)
              : NULL;
    if (reply) {
        text_make_printable(reply->edited->name);
        puts(reply->edited->name);
    }
    file_list_clear(&list);
    obstacle_clear(&obstacle);
    return reply;
}

static bool add(const Arguments *arguments, Error *error) {
    return server_talk(arguments, send_obstacle, error);
}

const Command WORLD_ADD_COMMAND = {"world add",
                                   "NAME 'OBSTACLE'",
                                   2,
                                   2,
                                   "Adds an obstacle, written as in a scene, and prints its name",
                                   {SERVER_OPTIONS, FORCE_OPTION},
                                   add};
