#include "scene/fields.h"

#include "base/memory.h"
#include "base/text.h"

#include <stdio.h>
#include <string.h>

static void complain_of_key(Yaml *yaml, const YamlNode *key, const char *what,
                            const char *const *keys) {
    char advice[320];
    double number = 0;
    if (strchr(key->text, ':'))
        snprintf(advice, sizeof advice, "put a space after the colon");
    else if (text_to_number(key->text, &number))
        snprintf(advice, sizeof advice, "write decimals with a point, and lists in [brackets]");
    else
        text_suggest(key->text, keys, advice, sizeof advice);
    yaml_complain(yaml, key->place, "%s has no key '%s'; %s", what, key->text, advice);
}

static void refuse_twin(Yaml *yaml, const YamlNode *map, size_t index) {
    const YamlNode *key = map->children[index];
    for (size_t i = 0; i < index; i += 2)
        if (strcmp(map->children[i]->text, key->text) == 0)
            yaml_complain(yaml, key->place, "'%s' was already given on line %d; keep one",
                          key->text, map->children[i]->place.line);
}

void fields_refuse_twins(Yaml *yaml, const YamlNode *map) {
    for (size_t i = 0; map && i < map->count; i += 2)
        refuse_twin(yaml, map, i);
}

bool fields_allow(Yaml *yaml, const YamlNode *map, const char *what, const char *const *keys) {
    if (!map)
        return false;
    if (map->kind != YAML_MAP)
        yaml_complain(yaml, map->place, "%s must be a mapping; write it as {%s: ...}", what,
                      keys[0]);
    for (size_t i = 0; !yaml->failed && i < map->count; i += 2) {
        const YamlNode *key = map->children[i];
        if (text_find(key->text, keys) < 0)
            complain_of_key(yaml, key, what, keys);
        refuse_twin(yaml, map, i);
    }
    return !yaml->failed;
}

bool fields_require(Yaml *yaml, const YamlNode *map, const char *key, const char *example) {
    if (!yaml_find(map, key))
        yaml_complain(yaml, map->place, "'%s' is missing; add it, as in '%s: %s'", key, key,
                      example);
    return !yaml->failed;
}

void fields_refuse_both(Yaml *yaml, const YamlNode *map, const char *key, const char *other) {
    if (yaml_find(map, key) && yaml_find(map, other))
        yaml_complain(yaml, field_place(map, key), "it has '%s' too; keep one of the two", other);
}

void fields_refuse(Yaml *yaml, const YamlNode *map, const char *const *keys, const char *whose) {
    for (; *keys; keys++)
        if (yaml_find(map, *keys))
            yaml_complain(yaml, field_place(map, *keys), "'%s' is only for %s; take it out", *keys,
                          whose);
}

const char *fields_spelling(Yaml *yaml, const YamlNode *map, const char *key, const char *other) {
    fields_refuse_both(yaml, map, other, key);
    return yaml_find(map, other) ? other : key;
}

bool fields_allow_file(Yaml *yaml, const char *what, int newest, const char *const *keys) {
    char whole[32];
    snprintf(whole, sizeof whole, "a %s", what);
    int format = 0;
    if (yaml->root->kind == YAML_MAP && !yaml_find(yaml->root, "format")) // it may be misspelt
        fields_allow(yaml, yaml->root, whole, keys);
    if (!yaml_find(yaml->root, "format"))
        yaml_complain(yaml, yaml->root->place, "'format' is missing; start a %s with 'format: %d'",
                      what, newest);
    if (field_whole(yaml, yaml->root, "format", (Span){1, 1e6}, &format) && format > newest)
        yaml_complain(yaml, field_place(yaml->root, "format"),
                      "this Ghostpool reads %ss up to format %d, not %d; use a newer one", what,
                      newest, format);
    return fields_allow(yaml, yaml->root, whole, keys);
}

Place field_place(const YamlNode *map, const char *key) {
    const YamlNode *value = yaml_find(map, key);
    return value ? value->place : map->place;
}

static bool read_number(Yaml *yaml, const YamlNode *node, const char *key, Span span,
                        double *number) {
    double value = 0;
    if (node->kind != YAML_SCALAR)
        yaml_complain(yaml, node->place, "'%s' is a list or mapping; write one number", key);
    else if (!text_to_number(node->text, &value) || !isfinite(value))
        yaml_complain(yaml, node->place,
                      "'%s' needs a finite number, not '%s'; write one such as 1.5, with no unit",
                      key, node->text);
    else if (value < span.low && span.low > 0 && value <= 0)
        yaml_complain(yaml, node->place, "'%s' is %s; it must be above zero", key, node->text);
    else if (value < span.low || value > span.high)
        yaml_complain(yaml, node->place, "'%s' is %s; it must be from %.10g to %.10g", key,
                      node->text, span.low, span.high);
    else
        *number = value;
    return !yaml->failed;
}

bool field_number(Yaml *yaml, const YamlNode *map, const char *key, Span span, double *number) {
    const YamlNode *node = yaml_find(map, key);
    return node && read_number(yaml, node, key, span, number);
}

bool field_whole(Yaml *yaml, const YamlNode *map, const char *key, Span span, int *number) {
    double value = 0;
    if (!field_number(yaml, map, key, span, &value))
        return false;
    if (value != floor(value))
        yaml_complain(yaml, field_place(map, key), "'%s' is %g; it must be whole", key, value);
    *number = (int)value;
    return !yaml->failed;
}

size_t fields_numbers(Yaml *yaml, const YamlNode *list, const char *key, Span span, size_t least,
                      size_t most, double *numbers) {
    if (!list)
        return 0;
    if (list->kind != YAML_LIST || list->count < least || list->count > most)
        yaml_complain(yaml, list->place, "'%s' needs %zu numbers; write them as [1%s%s]", key,
                      least, least > 1 ? ", 2" : "", least > 2 ? ", 3" : "");
    for (size_t i = 0; !yaml->failed && i < list->count; i++)
        read_number(yaml, list->children[i], key, span, &numbers[i]);
    return yaml->failed ? 0 : list->count;
}

size_t field_numbers(Yaml *yaml, const YamlNode *map, const char *key, Span span, size_t least,
                     size_t most, double *numbers) {
    return fields_numbers(yaml, yaml_find(map, key), key, span, least, most, numbers);
}

bool field_vector(Yaml *yaml, const YamlNode *map, const char *key, Span span, Vec3 *vector) {
    return fields_vector(yaml, yaml_find(map, key), key, span, vector);
}

bool fields_vector(Yaml *yaml, const YamlNode *list, const char *key, Span span, Vec3 *vector) {
    double numbers[3] = {0};
    if (!fields_numbers(yaml, list, key, span, 3, 3, numbers))
        return false;
    *vector = (Vec3){numbers[0], numbers[1], numbers[2]};
    return true;
}

bool field_colour(Yaml *yaml, const YamlNode *map, uint8_t colour[3]) {
    double numbers[3] = {0};
    const char *key = fields_spelling(yaml, map, "colour", "color");
    size_t count = field_numbers(yaml, map, key, (Span){0, 255}, 3, 3, numbers);
    for (size_t i = 0; i < count; i++)
        colour[i] = (uint8_t)numbers[i];
    return count > 0;
}

WrittenPose field_pose(Yaml *yaml, const YamlNode *map) {
    WrittenPose pose = {0};
    field_vector(yaml, map, "position", A_POSITION, &pose.position);
    field_vector(yaml, map, "rpy", AN_ANGLE, &pose.degrees);
    return pose;
}

const char *field_text(Yaml *yaml, const YamlNode *map, const char *key) {
    const YamlNode *node = yaml_find(map, key);
    if (node && !node->text[0])
        yaml_complain(yaml, node->place, "'%s' needs some text; write it after the colon", key);
    return node && !yaml->failed ? node->text : NULL;
}

char *with_forward_slashes(char *path) {
    for (char *slash = path; (slash = strchr(slash, '\\'));)
        *slash = '/';
    return path;
}

char *field_path(Yaml *yaml, const YamlNode *map, const char *key) {
    const char *text = field_text(yaml, map, key);
    return text ? with_forward_slashes(string_copy(text)) : NULL;
}

bool field_name(Yaml *yaml, const YamlNode *map, const char *key, char name[NAME_SIZE]) {
    const char *text = field_text(yaml, map, key);
    if (!text)
        return false;
    if (!name_copy(name, text))
        yaml_complain(yaml, field_place(map, key),
                      "this name cannot be used; keep it to one line of under %d bytes", NAME_SIZE);
    return !yaml->failed;
}

int fields_choose(Yaml *yaml, const YamlNode *word, const char *key, const char *const *choices) {
    int index = text_find(word->text, choices);
    if (index < 0) {
        char advice[320];
        text_suggest(word->text, choices, advice, sizeof advice);
        yaml_complain(yaml, word->place, "'%s' cannot be '%s'; %s", key, word->text, advice);
    }
    return index;
}

int field_choice(Yaml *yaml, const YamlNode *map, const char *key, const char *const *choices,
                 int fallback) {
    const YamlNode *word = yaml_find(map, key);
    int index = word ? fields_choose(yaml, word, key, choices) : -1;
    return index < 0 ? fallback : index;
}

bool field_switch(Yaml *yaml, const YamlNode *map, const char *key, bool fallback) {
    static const char *const words[] = {"false", "true", "no", "yes", "off", "on"};
    const YamlNode *node = yaml_find(map, key);
    for (size_t i = 0; node && i < sizeof words / sizeof *words; i++)
        if (strcasecmp(node->text, words[i]) == 0)
            return i % 2;
    return field_choice(yaml, map, key, WORDS("false", "true"), fallback) > 0;
}

const YamlNode *field_list(Yaml *yaml, const YamlNode *map, const char *key, size_t most) {
    static const YamlNode empty = {.kind = YAML_LIST};
    const YamlNode *list = yaml_find(map, key);
    if (!list || yaml_is_null(list))
        return &empty;
    if (list->kind != YAML_LIST)
        yaml_complain(yaml, list->place, "'%s' must be a list; start each item with '- '", key);
    else if (list->count > most)
        yaml_complain(yaml, list->place, "'%s' has %zu items; the limit is %zu", key, list->count,
                      most);
    return yaml->failed ? &empty : list;
}
