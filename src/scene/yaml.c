// Built from libfyaml's events, not its documents, so that aliases and depth stay on a budget.
#include "scene/yaml.h"

#include "base/memory.h"
#include "base/text.h"

#include <libfyaml.h>
#include <search.h>
#include <stdarg.h>
#include <string.h>

// Readers copy a text each time that an alias names it, so a long one weighs as many values.
enum { BYTES_A_VALUE = 32, MOST_MERGED_KEYS = 256 };

typedef struct {
    Yaml *yaml;
    YamlNode *open[YAML_DEEPEST]; // the lists and maps being filled
    size_t depth;
    void *anchors; // a tree for tsearch, of the latest node with each
    size_t weight;
} Builder;

void yaml_complain(Yaml *yaml, Place place, const char *format, ...) {
    if (yaml->failed)
        return;
    char message[sizeof yaml->error->text];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    yaml->failed = true;
    error_set(yaml->error, ERROR_INPUT, "%s:%d:%d: %s", yaml->path, place.line, place.column,
              message);
}

const YamlNode *yaml_find(const YamlNode *map, const char *key) {
    for (size_t i = 0; map && map->kind == YAML_MAP && i + 1 < map->count; i += 2)
        if (strcmp(map->children[i]->text, key) == 0)
            return map->children[i + 1];
    return NULL;
}

bool yaml_is_null(const YamlNode *node) {
    return node->plain &&
           (!node->text[0] || strcmp(node->text, "~") == 0 || strcmp(node->text, "null") == 0);
}

// For the caller to free. fy_token_get_text0 guesses too short a length for some scalars, and then
// gives memory that it never wrote.
static char *text_of(struct fy_token *token) {
    if (!token)
        return string_copy("");
    struct fy_token_iter *chunks = memory_checked(fy_token_iter_create(token));
    char *text = NULL;
    size_t size = 0, capacity = 0;
    int failure = 0;
    for (const struct fy_iter_chunk *chunk = NULL;
         (chunk = fy_token_iter_chunk_next(chunks, chunk, &failure)); size += chunk->len) {
        text = memory_reserve(text, &capacity, size + chunk->len + 1, 1);
        memcpy(text + size, chunk->str, chunk->len);
    }
    fy_token_iter_destroy(chunks);
    return text ? text : string_copy("");
}

static YamlNode *new_node(Yaml *yaml, YamlKind kind, Place place, struct fy_token *value) {
    YamlNode *node = memory_new(1, sizeof *node);
    *node = (YamlNode){.kind = kind, .place = place, .older = yaml->newest};
    node->text = text_of(value);
    node->weight = 1 + strlen(node->text) / BYTES_A_VALUE;
    return yaml->newest = node;
}

static void append(YamlNode *parent, YamlNode *child) {
    parent->children =
        memory_reserve(parent->children, &parent->capacity, parent->count + 1, sizeof(YamlNode *));
    parent->children[parent->count++] = child;
}

static void merge(Yaml *yaml, YamlNode *map, const YamlNode *source) {
    for (size_t i = 0; source->kind == YAML_LIST && i < source->count; i++)
        merge(yaml, map, source->children[i]);
    if (source->kind == YAML_SCALAR || map->count + source->count > (size_t)2 * MOST_MERGED_KEYS) {
        yaml_complain(yaml, source->place, "this cannot be merged; write <<: *name, for a mapping");
        return;
    }
    for (size_t i = 0; source->kind == YAML_MAP && i + 1 < source->count; i += 2) {
        if (!yaml_find(map, source->children[i]->text)) {
            append(map, source->children[i]);
            append(map, source->children[i + 1]);
        }
    }
}

static void resolve_merges(Yaml *yaml, YamlNode *map) {
    for (size_t i = 0; map->kind == YAML_MAP && i + 1 < map->count && !yaml->failed;) {
        if (!map->children[i]->plain || strcmp(map->children[i]->text, "<<") != 0) {
            i += 2;
            continue;
        }
        const YamlNode *source = map->children[i + 1];
        map->count -= 2;
        memmove(&map->children[i], &map->children[i + 2], (map->count - i) * sizeof(YamlNode *));
        merge(yaml, map, source);
    }
}

static void measure(YamlNode *parent) {
    parent->height = 1;
    for (size_t i = 0; i < parent->count; i++) {
        parent->weight += parent->children[i]->weight;
        if (parent->children[i]->height >= parent->height)
            parent->height = parent->children[i]->height + 1;
    }
}

static void refuse_depth(Yaml *yaml, Place place) {
    yaml_complain(yaml, place, "this is nested too deeply; the limit is %d levels", YAML_DEEPEST);
}

static void refuse_weight(Yaml *yaml, Place place) {
    yaml_complain(yaml, place,
                  "with its aliases written out the file is too large; the limit is %d values",
                  YAML_MOST_NODES);
}

static bool has_room_below(Builder *builder, size_t levels, Place place) {
    if (builder->depth + levels > YAML_DEEPEST)
        refuse_depth(builder->yaml, place);
    return !builder->yaml->failed;
}

static int compare_anchors(const void *left, const void *right) {
    return strcmp(((const YamlNode *)left)->anchor, ((const YamlNode *)right)->anchor);
}

static void leave_node(void *node) {
    (void)node;
}

static void attach(Builder *builder, YamlNode *node) {
    if (builder->depth > 0)
        append(builder->open[builder->depth - 1], node);
    else if (!builder->yaml->root || yaml_is_null(builder->yaml->root))
        builder->yaml->root = node;
    else if (!yaml_is_null(node))
        yaml_complain(builder->yaml, node->place, "a second document starts here; keep only one");
}

// An anchor is known only once its node is whole, so nothing can contain itself.
static void finish(Builder *builder, YamlNode *node) {
    if (node->anchor)
        *(YamlNode **)memory_checked(tsearch(node, &builder->anchors, compare_anchors)) = node;
    attach(builder, node);
}

static void follow_alias(Builder *builder, struct fy_token *alias, Place place) {
    char *name = text_of(alias);
    YamlNode *const *found = tfind(&(YamlNode){.anchor = name}, &builder->anchors, compare_anchors);
    if (!found) {
        yaml_complain(builder->yaml, place, "*%s has no anchor; write &%s before it", name, name);
    } else if (has_room_below(builder, (*found)->height, place)) {
        builder->weight += (*found)->weight;
        attach(builder, *found);
    }
    free(name);
}

static Place place_of(const Builder *builder, struct fy_event *event) {
    const struct fy_mark *mark = fy_event_start_mark(event);
    if (mark)
        return (Place){mark->line + 1, mark->column + 1};
    return builder->yaml->newest ? builder->yaml->newest->place : (Place){1, 1};
}

static YamlNode *start_node(Builder *builder, struct fy_event *event, YamlKind kind) {
    struct fy_token *value = kind == YAML_SCALAR ? event->scalar.value : NULL;
    YamlNode *node = new_node(builder->yaml, kind, place_of(builder, event), value);
    node->plain = kind == YAML_SCALAR && (!value || fy_token_scalar_style(value) == FYSS_PLAIN);
    struct fy_token *anchor = fy_event_get_anchor_token(event);
    node->anchor = anchor ? text_of(anchor) : NULL;
    builder->weight += node->weight;
    return node;
}

static void take_event(Builder *builder, struct fy_event *event) {
    Yaml *yaml = builder->yaml;
    if (event->type == FYET_SCALAR) {
        finish(builder, start_node(builder, event, YAML_SCALAR));
    } else if (event->type == FYET_ALIAS) {
        follow_alias(builder, event->alias.anchor, place_of(builder, event));
    } else if (event->type == FYET_MAPPING_START || event->type == FYET_SEQUENCE_START) {
        YamlNode *node =
            start_node(builder, event, event->type == FYET_MAPPING_START ? YAML_MAP : YAML_LIST);
        if (has_room_below(builder, 1, node->place))
            builder->open[builder->depth++] = node;
    } else if ((event->type == FYET_MAPPING_END || event->type == FYET_SEQUENCE_END) &&
               builder->depth > 0) {
        YamlNode *node = builder->open[--builder->depth];
        resolve_merges(yaml, node);
        measure(node);
        finish(builder, node);
    }
    if (builder->weight > YAML_MOST_NODES)
        refuse_weight(yaml, place_of(builder, event));
}

static void report_syntax(Yaml *yaml, struct fy_diag *diagnostics) {
    void *cursor = NULL;
    const struct fy_diag_error *first = fy_diag_errors_iterate(diagnostics, &cursor);
    Place place = first ? (Place){first->line, first->column} : (Place){1, 1};
    yaml_complain(yaml, place,
                  "not valid YAML (%s); check the brackets and quotes, and indent with spaces",
                  first ? first->msg : "it cannot be read");
}

// Text pasted from a web page has no-break spaces where YAML needs plain ones.
static char *with_plain_spaces(const char *text) {
    char *plain = string_copy(text), *to = plain;
    for (; *text; text++) {
        bool no_break = text[0] == '\xc2' && text[1] == '\xa0';
        text += no_break;
        *to++ = no_break ? ' ' : *text;
    }
    *to = '\0';
    return plain;
}

// libfyaml spins on a directive that is not UTF-8. And it holds all that is in brackets before it
// gives any of it, at 250 bytes a token. This counts those in quotes and comments too, so it stops
// only what is far past a limit.
static void screen_text(Yaml *yaml, const char *text) {
    enum { FAR_TOO_DEEP = 100000 };
    size_t depth = 0, items = 0;
    const char *broken = text + text_utf8_length(text);
    for (Place place = {1, 1}; *text && !yaml->failed; text++) {
        bool opens = *text == '[' || *text == '{', closes = *text == ']' || *text == '}';
        depth = depth + opens - (closes && depth > 0);
        items += opens || *text == ',';
        if (text == broken)
            yaml_complain(yaml, place, "this character is not UTF-8; type it again as that");
        if (depth > FAR_TOO_DEEP)
            refuse_depth(yaml, place);
        if (items > YAML_MOST_NODES)
            refuse_weight(yaml, place);
        place = *text == '\n' ? (Place){place.line + 1, 1} : (Place){place.line, place.column + 1};
    }
}

bool yaml_parse(Yaml *yaml, const char *path, const char *text, Error *error) {
    *yaml = (Yaml){.path = path, .error = error};
    screen_text(yaml, text);
    struct fy_diag_cfg quiet;
    fy_diag_cfg_default(&quiet);
    quiet.fp = NULL;
    struct fy_diag *diagnostics = fy_diag_create(&quiet);
    fy_diag_set_collect_errors(diagnostics, true);
    struct fy_parser *parser = fy_parser_create(&(struct fy_parse_cfg){
        .flags = FYPCF_QUIET | FYPCF_JSON_NONE | FYPCF_SLOPPY_FLOW_INDENTATION,
        .diag = diagnostics});
    char *plain = with_plain_spaces(text);
    fy_parser_set_string(parser, plain, strlen(plain));
    Builder builder = {.yaml = yaml};
    for (struct fy_event *event; !yaml->failed && (event = fy_parser_parse(parser));) {
        take_event(&builder, event);
        fy_parser_event_free(parser, event);
    }
    if (fy_parser_get_stream_error(parser))
        report_syntax(yaml, diagnostics);
    if (!yaml->root)
        yaml->root = new_node(yaml, YAML_SCALAR, (Place){1, 1}, NULL);
    tdestroy(builder.anchors, leave_node);
    fy_parser_destroy(parser);
    fy_diag_destroy(diagnostics);
    free(plain);
    return !yaml->failed;
}

void yaml_free(Yaml *yaml) {
    while (yaml->newest) {
        YamlNode *node = yaml->newest;
        yaml->newest = node->older;
        free(node->children);
        free(node->anchor);
        free(node->text);
        free(node);
    }
}
