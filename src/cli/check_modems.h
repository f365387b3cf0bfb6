// The modems in `ghostpool check`, each with its robot's address.
#ifndef GHOSTPOOL_CLI_CHECK_MODEMS_H
#define GHOSTPOOL_CLI_CHECK_MODEMS_H

#include "scene/scene.h"

#include <jansson.h>

json_t *json_modems(const Scene *scene);
void print_modems(const Scene *scene);

#endif
