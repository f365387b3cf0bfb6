// Typed values from a YAML map. Each reader leaves its result alone if the key is absent, complains
// (see yaml.h) if the value is wrong, and returns whether it stored one.
#ifndef GHOSTPOOL_SCENE_FIELDS_H
#define GHOSTPOOL_SCENE_FIELDS_H

#include "base/frame.h"
#include "base/robot_spec.h"
#include "scene/yaml.h"

#define WORDS(...) ((const char *const[]){__VA_ARGS__, NULL})

// The values that a number may have, both included.
typedef struct {
    double low, high;
} Span;

#define A_POSITION ((Span){-WORLD_REACH / 2, WORLD_REACH / 2})
#define A_SIZE ((Span){1e-6, WORLD_REACH})
#define A_DISTANCE ((Span){0, WORLD_REACH})
#define A_SHARE ((Span){0, 1})

// Whether the node is a map with only these keys, each once. `what` reads as in "a robot".
// False with no complaint if `map` is NULL.
bool fields_allow(Yaml *yaml, const YamlNode *map, const char *what, const char *const *keys);

// Complains if the key is absent. `example` is a value for it.
bool fields_require(Yaml *yaml, const YamlNode *map, const char *key, const char *example);

// Checks that the root is a map whose `format` this build reads. `what` is "scene" or the like.
bool fields_format(Yaml *yaml, const char *what, int newest);

bool field_number(Yaml *yaml, const YamlNode *map, const char *key, Span span, double *number);
bool field_whole(Yaml *yaml, const YamlNode *map, const char *key, Span span, int *number);
// A list of `least` to `most` numbers. Returns how many.
size_t field_numbers(Yaml *yaml, const YamlNode *map, const char *key, Span span, size_t least,
                     size_t most, double *numbers);
// As field_numbers, for a node that is already in hand.
size_t fields_numbers(Yaml *yaml, const YamlNode *list, const char *key, Span span, size_t least,
                      size_t most, double *numbers);
bool field_vector(Yaml *yaml, const YamlNode *map, const char *key, Span span, Vec3 *vector);
// As field_vector, for a node that is already in hand.
bool fields_vector(Yaml *yaml, const YamlNode *list, const char *key, Span span, Vec3 *vector);
// Reads `position` and `rpy`.
WrittenPose field_pose(Yaml *yaml, const YamlNode *map);

// The text is the document's. NULL if it is absent or wrong.
const char *field_text(Yaml *yaml, const YamlNode *map, const char *key);
bool field_name(Yaml *yaml, const YamlNode *map, const char *key, char name[NAME_SIZE]);
// The index in `choices`, or `fallback`.
int field_choice(Yaml *yaml, const YamlNode *map, const char *key, const char *const *choices,
                 int fallback);
// True or false, yes or no, on or off, in any case.
bool field_switch(Yaml *yaml, const YamlNode *map, const char *key, bool fallback);
int fields_choose(Yaml *yaml, const YamlNode *word, const char *key, const char *const *choices);

// A list of at most `most` items. Never NULL: absent, null and wrong lists are empty.
const YamlNode *field_list(Yaml *yaml, const YamlNode *map, const char *key, size_t most);

// Where the key's value is, or the map if it has none.
Place field_place(const YamlNode *map, const char *key);

#endif
