// Reads what a scene says of the sea, and complains as in yaml.h.
#ifndef GHOSTPOOL_SCENE_READ_SEA_H
#define GHOSTPOOL_SCENE_READ_SEA_H

#include "scene/scene.h"

// The keys of a scene's root that are read here.
#define SEA_KEYS                                                                                   \
    "origin", "site", "water", "seabed", "ice", "currents", "wind", "waves", "magnetism"

// Sets the scene's `sea`, `site`, `sound_speed` and `seabed`. Its frame must be known.
void read_sea(Yaml *yaml, Scene *scene);

// Its parts, each in a file of that name.
void read_site(Yaml *yaml, Scene *scene);   // origin, site, seabed, ice and the water's files
void read_motion(Yaml *yaml, Scene *scene); // wind, currents and waves

// What they share. Each is as in fields.h, and gives NED or radians.
bool field_in_world(Yaml *yaml, const YamlNode *map, const char *key, Span span, Frame frame,
                    Vec3 *vector);
// [x, y], as a vector with no z.
bool field_level(Yaml *yaml, const YamlNode *map, const char *key, Span span, Frame frame,
                 Vec3 *vector);
// Reads `towards` or `from`, in degrees clockwise from north, as the way that something goes.
bool field_bearing(Yaml *yaml, const YamlNode *map, double *bearing);
// A list of [depth, value, ...], with `width` values to a depth, into that many profiles.
bool field_layers(Yaml *yaml, const YamlNode *map, const char *key, Span span, size_t width,
                  DepthProfile *profiles);

#endif
