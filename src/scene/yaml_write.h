// Writes YAML in flow style, such that yaml_parse reads the same tree.
#ifndef GHOSTPOOL_SCENE_YAML_WRITE_H
#define GHOSTPOOL_SCENE_YAML_WRITE_H

#include "scene/yaml.h"

#include <stdio.h>

// Without quotes only if it is `plain` and needs none.
void yaml_write_scalar(FILE *output, const char *text, bool plain);

// The node on one line, for the caller to free.
char *yaml_to_text(const YamlNode *node);

#endif
