// The files that a scene refers to, by the names that it uses for them.
//
// An open manifest finds them beside the scene, and lists each one that is asked for. A sealed one
// knows only what was added to it, so a scene from someone else can reach nothing more.
#ifndef GHOSTPOOL_BASE_MANIFEST_H
#define GHOSTPOOL_BASE_MANIFEST_H

#include <stdbool.h>
#include <stddef.h>

typedef struct {
    char *name, *path;
} ManifestFile;

typedef struct {
    char *beside; // the scene's path; NULL once sealed
    size_t count, capacity;
    ManifestFile *files;
} Manifest;

Manifest *manifest_new(const char *beside);
void manifest_free(Manifest *manifest);
void manifest_seal(Manifest *manifest);

// A name that is already there keeps its path.
void manifest_add(Manifest *manifest, const char *name, const char *path);

// The path of a regular file, which lasts as long as the manifest; or NULL, with errno set.
const char *manifest_find(Manifest *manifest, const char *name);

#endif
