// A world's process. See host/world_process.h for what it is handed.
#include "base/file.h"
#include "base/memory.h"

#include "cli/command.h"
#include "host/bundle.h"
#include "host/confine.h"
#include "host/lease.h"
#include "host/serve.h"
#include "host/world_process.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

// A world that cannot record serves all the same. The caller frees the path.
static WorldRecording prepare_recording(const Gpool__WorldStart *start) {
    WorldRecording recording = {.signals = -1};
    Error error;
    if (!start->recordings[0])
        return recording;
    folder_make(start->recordings, &error);
    char *path = recording_name(start->recordings, basename(start->path));
    int file = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
    if (file < 0 || lockf(file, F_TLOCK, 0) != 0) {
        notify(&NOTIFY_STDERR, "warning: the world cannot record: %s", strerror(errno));
        free(path);
        return recording;
    }
    return (WorldRecording){{.path = path, .descriptor = file, .origin = "serve"}, signals_open()};
}

static Scene *open_scene(const Gpool__WorldStart *start, Error *error) {
    if (!start->folder[0])
        return scene_parse(start->path, start->text, error);
    confine_process(start->folder, start->memory_limit);
    if (start->leased)
        lease_obey(WORLD_LEASE_DESCRIPTOR);
    return bundle_open_scene(start->files, region_own_files(start), start->folder, error);
}

static bool run(const Arguments *arguments, Error *error) {
    (void)arguments;
    char *passed = string_format("/proc/self/fd/%d", WORLD_START_DESCRIPTOR);
    size_t size = 0;
    char *bytes = file_read(passed, SIZE_MAX, &size, error);
    free(passed);
    if (!bytes)
        return false;
    Gpool__WorldStart *start =
        memory_checked(gpool__world_start__unpack(NULL, size, (uint8_t *)bytes));
    free(bytes);
    WorldRecording recording = prepare_recording(start);
    Scene *scene = open_scene(start, error);
    Region *region = scene ? region_open(scene, start) : NULL;
    World *world = scene ? world_new(region ? region->scene : scene, &NOTIFY_STDERR, error) : NULL;
    bool served =
        world && serve_world(world, region, start, WORLD_LISTENER_DESCRIPTOR, &recording, error);
    free((char *)recording.setup.path);
    world_free(world);
    region_free(region);
    scene_free(scene);
    gpool__world_start__free_unpacked(start, NULL);
    return served;
}

// The operand only tells the processes apart in a listing.
const Command HOST_COMMAND = {"host", "NAME", 1, 1, .run = run};
