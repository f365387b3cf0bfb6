// A YAML document as a tree that knows where each value was written, and remembers the first
// complaint about it. Readers go on after a complaint, and ask once at the end.
#ifndef GHOSTPOOL_SCENE_YAML_H
#define GHOSTPOOL_SCENE_YAML_H

#include "base/error.h"

#include <stddef.h>

enum {
    YAML_LARGEST_FILE = 16 << 20,
    YAML_MOST_NODES = 2000000, // these two with every alias written out
    YAML_DEEPEST = 32,
};

typedef enum { YAML_SCALAR, YAML_LIST, YAML_MAP } YamlKind;

typedef struct {
    int line, column; // from 1
} Place;

typedef struct YamlNode {
    YamlKind kind;
    Place place;
    char *text;                 // a scalar's; "" for the others
    bool plain;                 // a scalar without quotes
    size_t count;               // of children; a map has a key, then its value, and so on
    struct YamlNode **children; // an alias shares its anchor's node, and `<<` is already merged
    // Private.
    size_t capacity, weight, height;
    char *anchor;
    struct YamlNode *older;
} YamlNode;

typedef struct {
    const char *path; // borrowed; it starts each message
    const YamlNode *root;
    bool failed;
    Error *error;
    YamlNode *newest;
} Yaml;

// `text` is UTF-8. An empty document's root is an empty scalar. Call yaml_free whatever happens.
bool yaml_parse(Yaml *yaml, const char *path, const char *text, Error *error);
void yaml_free(Yaml *yaml);

// Sets the error to "FILE:LINE:COLUMN: ..." unless there is one already.
void yaml_complain(Yaml *yaml, Place place, const char *format, ...) PRINTF_LIKE(3, 4);

// A map's value, or NULL if the key is absent or `map` is not a map.
const YamlNode *yaml_find(const YamlNode *map, const char *key);

// Nothing, `~` or `null`.
bool yaml_is_null(const YamlNode *node);

#endif
