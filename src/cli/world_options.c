#include "cli/world_options.h"

bool world_source_open(const Arguments *arguments, WorldSource *source, Error *error) {
    *source = (WorldSource){0};
    if (arguments->count == 0)
        return FAIL(error, ERROR_INPUT, "name a scene file");
    source->scene = scene_load(arguments->operands[0], error);
    return source->scene;
}

void world_source_close(WorldSource *source) {
    scene_free(source->scene);
}
