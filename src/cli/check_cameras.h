// The cameras in `ghostpool check`, once their calibrations are loaded.
#ifndef GHOSTPOOL_CLI_CHECK_CAMERAS_H
#define GHOSTPOOL_CLI_CHECK_CAMERAS_H

#include "scene/scene.h"

#include <jansson.h>

json_t *json_cameras(const Scene *scene);
void print_cameras(const Scene *scene);

#endif
