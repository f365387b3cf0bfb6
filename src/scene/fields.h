// Typed values from a YAML map. Each reader leaves its result alone if the key is absent, complains
// (see yaml.h) if the value is wrong, and returns whether it stored one.
#ifndef GHOSTPOOL_SCENE_FIELDS_H
#define GHOSTPOOL_SCENE_FIELDS_H

#include "base/frame.h"
#include "base/robot_spec.h"
#include "scene/yaml.h"

#include <stdint.h>

#define WORDS(...) ((const char *const[]){__VA_ARGS__, NULL})

// The values that a number may have, both included.
typedef struct {
    double low, high;
} Span;

#define A_POSITION ((Span){-WORLD_REACH / 2, WORLD_REACH / 2})
#define A_SIZE ((Span){1e-6, WORLD_REACH})
#define A_DISTANCE ((Span){0, WORLD_REACH})
#define AN_ANGLE ((Span){-3600, 3600}) // degrees
#define A_TIME ((Span){0, 1e9})
#define A_SHARE ((Span){0, 1})

// Whether the node is a map with only these keys, each once. `what` reads as in "a robot".
// False with no complaint if `map` is NULL.
bool fields_allow(Yaml *yaml, const YamlNode *map, const char *what, const char *const *keys);

// Complains of a key that the map has twice. For a map whose keys are not known beforehand.
void fields_refuse_twins(Yaml *yaml, const YamlNode *map);

// Complains if the key is absent. `example` is a value for it.
bool fields_require(Yaml *yaml, const YamlNode *map, const char *key, const char *example);

// Complains if both keys are there.
void fields_refuse_both(Yaml *yaml, const YamlNode *map, const char *key, const char *other);
// Complains of any of these keys. They are only for `whose`, as in "an optical modem".
void fields_refuse(Yaml *yaml, const YamlNode *map, const char *const *keys, const char *whose);
// The one of two spellings that the map uses.
const char *fields_spelling(Yaml *yaml, const YamlNode *map, const char *key, const char *other);

// Whether the root is a map whose `format` this build reads, with only these keys. `what` is
// "scene" or the like.
bool fields_allow_file(Yaml *yaml, const char *what, int newest, const char *const *keys);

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
// Reads `colour` or `color`.
bool field_colour(Yaml *yaml, const YamlNode *map, uint8_t colour[3]);
// Reads `position` and `rpy`.
WrittenPose field_pose(Yaml *yaml, const YamlNode *map);

// The text is the document's. NULL if it is absent or wrong.
const char *field_text(Yaml *yaml, const YamlNode *map, const char *key);
// As field_text, but with forward slashes, and for the caller to free.
char *field_path(Yaml *yaml, const YamlNode *map, const char *key);
bool field_name(Yaml *yaml, const YamlNode *map, const char *key, char name[NAME_SIZE]);
// The index in `choices`, or `fallback`.
int field_choice(Yaml *yaml, const YamlNode *map, const char *key, const char *const *choices,
                 int fallback);
// True or false, yes or no, on or off, in any case.
bool field_switch(Yaml *yaml, const YamlNode *map, const char *key, bool fallback);
int fields_choose(Yaml *yaml, const YamlNode *word, const char *key, const char *const *choices);

// A list of at most `most` items. Never NULL: absent, null and wrong lists are empty.
const YamlNode *field_list(Yaml *yaml, const YamlNode *map, const char *key, size_t most);

// Turns a path from Windows into one for here, in place, and returns it.
char *with_forward_slashes(char *path);

// Where the key's value is, or the map if it has none.
Place field_place(const YamlNode *map, const char *key);

#endif
