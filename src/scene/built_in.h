// The files of scenes/, which the build puts inside the program.
#ifndef GHOSTPOOL_SCENE_BUILT_IN_H
#define GHOSTPOOL_SCENE_BUILT_IN_H

#include <string.h>

typedef struct {
    const char *name; // the file's, without its folder or ending
    const char *text;
} BuiltIn;

extern const BuiltIn BUILT_IN_SCENES[]; // ends with a NULL name

// NULL if none has this name.
static inline const char *built_in_text(const BuiltIn *files, const char *name) {
    while (files->name && strcmp(name, files->name) != 0)
        files++;
    return files->text;
}

#endif
