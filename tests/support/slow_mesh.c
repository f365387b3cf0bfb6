// Its list of materials is a named pipe, which holds up whoever opens it.
#include "support/slow_mesh.h"

#include "support/suite.h"

#include <fcntl.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#define HASH_OF(eight) eight eight eight eight eight eight eight eight

void slow_mesh_make(SlowMesh *mesh, double north) {
    static char *const NAMES[] = {"wall.obj", "wall.mtl"};
    static char *const HASHES[] = {HASH_OF("cccccccc"), HASH_OF("dddddddd")};
    for (size_t i = 0; i < 2; i++) {
        gpool__file__init(mesh->list[i] = &mesh->files[i]);
        mesh->files[i].name = NAMES[i];
        mesh->files[i].hash = HASHES[i];
    }
    scratch_text(HASHES[0], "mtllib wall.mtl\nv 0 -1 -1\nv 0 1 -1\nv 0 1 1\nv 0 -1 1\nf 1 2 3 4\n");
    mesh->pipe = scratch_path(HASHES[1]);
    unlink(mesh->pipe);
    ck_assert_int_eq(mkfifo(mesh->pipe, 0600), 0);
    snprintf(mesh->definition, sizeof mesh->definition,
             "{shape: mesh, file: wall.obj, position: [%g, 0, 5]}", north);
    gpool__edit__init(&mesh->edit);
    mesh->edit.action = GPOOL__EDIT__ACTION__ADD;
    mesh->edit.name = "wall";
    mesh->edit.definition = mesh->definition;
    mesh->edit.n_files = 2;
    mesh->edit.files = mesh->list;
}

void slow_mesh_let_load(const SlowMesh *mesh) {
    int writer = open(mesh->pipe, O_WRONLY | O_CLOEXEC);
    ck_assert_int_ge(writer, 0);
    unlink(mesh->pipe);
    unlink(scratch_path(mesh->files[0].hash));
    close(writer);
}
