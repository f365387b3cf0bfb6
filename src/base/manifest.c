#include "base/manifest.h"

#include "base/file.h"
#include "base/memory.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>

Manifest *manifest_new(const char *beside) {
    Manifest *manifest = memory_new(1, sizeof *manifest);
    manifest->beside = string_copy(beside);
    return manifest;
}

void manifest_seal(Manifest *manifest) {
    free(manifest->beside);
    manifest->beside = NULL;
}

void manifest_free(Manifest *manifest) {
    for (size_t i = 0; i < manifest->count; i++) {
        free(manifest->files[i].name);
        free(manifest->files[i].path);
    }
    free(manifest->files);
    free(manifest->beside);
    free(manifest);
}

static const char *listed_path(const Manifest *manifest, const char *name) {
    for (size_t i = 0; i < manifest->count; i++)
        if (strcmp(manifest->files[i].name, name) == 0)
            return manifest->files[i].path;
    return NULL;
}

void manifest_add(Manifest *manifest, const char *name, const char *path) {
    if (listed_path(manifest, name))
        return;
    manifest->files = memory_reserve(manifest->files, &manifest->capacity, manifest->count + 1,
                                     sizeof(ManifestFile));
    manifest->files[manifest->count++] = (ManifestFile){string_copy(name), string_copy(path)};
}

const char *manifest_find(Manifest *manifest, const char *name) {
    int cause = ENOENT;
    if (manifest->beside && !listed_path(manifest, name)) {
        char *path = path_beside(manifest->beside, name);
        struct stat status;
        if (stat(path, &status) != 0)
            cause = errno;
        else if (S_ISREG(status.st_mode))
            manifest_add(manifest, name, path);
        else
            cause = S_ISDIR(status.st_mode) ? EISDIR : ENOTSUP;
        free(path);
    }
    errno = cause;
    return listed_path(manifest, name);
}
