#include "host/bundle.h"

#include "base/hash.h"
#include "base/memory.h"
#include "base/text_file.h"

bool bundle_is_valid(Gpool__File *const *files, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (!hash_is_valid(files[i]->hash))
            return false;
    return count > 0 && count <= MOST_BUNDLE_FILES;
}

Scene *bundle_open_scene(Gpool__File *const *files, size_t count, const char *folder,
                         Error *error) {
    if (!bundle_is_valid(files, count)) {
        error_set(error, ERROR_INPUT, "the scene's list of files is empty or has a bad hash");
        return NULL;
    }
    char *path = string_format("%s/%s", folder, files[0]->hash);
    char *text = text_file_read_all(path, YAML_LARGEST_FILE, error);
    free(path);
    if (!text) // the cause would show the server's paths
        error_set(error, ERROR_INPUT, "%s was not uploaded, is too large, or is not text",
                  files[0]->name);
    Scene *scene = text ? scene_parse(files[0]->name, text, error) : NULL;
    free(text);
    if (!scene)
        return NULL;
    manifest_seal(scene->files);
    for (size_t i = 1; i < count; i++) {
        path = string_format("%s/%s", folder, files[i]->hash);
        manifest_add(scene->files, files[i]->name, path);
        free(path);
    }
    return scene;
}
