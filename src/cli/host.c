// A world's process. See host/world_process.h for what it is handed.
#include "base/file.h"
#include "base/memory.h"
#include "cli/command.h"
#include "host/serve.h"
#include "host/world_process.h"

static bool run(const Arguments *arguments, Error *error) {
    char *passed = string_format("/proc/self/fd/%d", WORLD_SCENE_DESCRIPTOR);
    size_t size = 0;
    char *text = file_read(passed, YAML_LARGEST_FILE, &size, error);
    Scene *scene = text ? scene_parse(arguments->operands[0], text, error) : NULL;
    free(text);
    free(passed);
    World *world = scene ? world_new(scene, &NOTIFY_STDERR, error) : NULL;
    bool served = world && serve_world(world, WORLD_LISTENER_DESCRIPTOR, error);
    world_free(world);
    scene_free(scene);
    return served;
}

const Command HOST_COMMAND = {"host", "SCENE", 1, 1, .run = run};
