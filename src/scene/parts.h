// Readers for the parts of a scene, which other files have too. They complain as in yaml.h.
#ifndef GHOSTPOOL_SCENE_PARTS_H
#define GHOSTPOOL_SCENE_PARTS_H

#include "scene/fields.h"
#include "scene/scene.h"

// `number` counts from 1, and goes into the name of a part that was given none.
// Whatever happens, the caller frees the name in the MeshFile.
void read_obstacle(Yaml *yaml, const YamlNode *map, Frame frame, size_t number, Obstacle *obstacle);
void read_pool(Yaml *yaml, const YamlNode *map, Frame frame, PoolSpec *pool, MeshFile *mesh);
// Into the scene's robot and devices at `index`.
void read_robot(Yaml *yaml, const YamlNode *map, Scene *scene, size_t index);

// Over the defaults that are there: a sensor's `beam`, `min` and `max`; and its `noise`.
void read_sensor_beam(Yaml *yaml, const YamlNode *map, SensorSpec *sensor);
void read_sensor_noise(Yaml *yaml, const YamlNode *sensor, Noise *noise);

// `names` is the first of `list->count` names, each `stride` bytes after the last.
void refuse_twin_names(Yaml *yaml, const YamlNode *list, const char *names, size_t stride);

#endif
