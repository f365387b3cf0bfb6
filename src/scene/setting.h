// A setting changes one value of a scene and leaves its file alone: "PATH=VALUE".
//
// PATH is steps joined by dots. A step into a mapping is a key, which is added if it is absent. A
// step into a list is an item's name, its number from 0, x, y or z for the first three, or * for
// every item. VALUE is YAML.
#ifndef GHOSTPOOL_SCENE_SETTING_H
#define GHOSTPOOL_SCENE_SETTING_H

#include "scene/scene.h"

// The changed text, for the caller to free, or NULL with ERROR_INPUT. Everything stays on its line,
// so that a complaint about the new text holds for the file.
char *setting_apply(const char *path, const char *text, const char *setting, Error *error);

// As scene_parse, after each setting in turn.
Scene *scene_parse_with(const char *path, const char *text, const char *const *settings,
                        size_t count, Error *error);

// As scene_load, after each setting in turn.
Scene *scene_load_with(const char *path, const char *const *settings, size_t count, Error *error);

#endif
