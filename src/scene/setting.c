#include "scene/setting.h"

#include "base/memory.h"
#include "base/text.h"
#include "scene/yaml_write.h"

#include <string.h>

// The scene is written out again, not changed in place, because an alias shares its anchor's node.
typedef struct {
    Yaml *yaml;
    FILE *output;
    int line;
    long line_start;
    const char *steps, *value;
} Rewriter;

static void move_to(Rewriter *self, Place place) {
    for (; self->line < place.line; self->line++) {
        fputc('\n', self->output);
        self->line_start = ftell(self->output);
    }
    long column = ftell(self->output) - self->line_start + 1;
    if (self->line == place.line && column < place.column)
        fprintf(self->output, "%*s", (int)(place.column - column), "");
}

// The rest of the path if its next step is `name`, which may itself hold dots; else NULL.
static const char *step_past(const char *steps, const char *name) {
    size_t length = strlen(name);
    if (length == 0 || strncmp(steps, name, length) != 0)
        return NULL;
    return steps[length] == '.' ? steps + length + 1 : steps[length] ? NULL : steps + length;
}

static const char *name_of(const YamlNode *item) {
    const YamlNode *name = yaml_find(item, "name");
    return name ? name->text : "";
}

// Of the items that the path may name, the one with the longest name; or the list's count.
static size_t find_named(const YamlNode *list, const char *steps) {
    size_t found = list->count, longest = 0;
    for (size_t i = 0; i < list->count; i++) {
        const char *name = name_of(list->children[i]);
        if (step_past(steps, name) && strlen(name) > longest) {
            found = i;
            longest = strlen(name);
        }
    }
    return found;
}

static const char *step_to_unnamed(const char *steps, size_t index) {
    char number[NUMBER_TEXT_SIZE];
    snprintf(number, sizeof number, "%zu", index);
    const char *axes[] = {"x", "y", "z"}, *names[] = {"*", number, index < 3 ? axes[index] : ""};
    const char *rest = NULL;
    for (size_t i = 0; i < COUNT_OF(names) && !rest; i++)
        rest = step_past(steps, names[i]);
    return rest;
}

static int length_walked(const Rewriter *self, const char *rest) {
    return rest > self->steps ? (int)(rest - self->steps) - 1 : 0;
}

static void refuse_item(const Rewriter *self, const YamlNode *list, const char *rest) {
    const char **names = memory_new(list->count + 1, sizeof *names);
    size_t named = 0;
    for (size_t i = 0; i < list->count; i++)
        if (name_of(list->children[i])[0])
            names[named++] = name_of(list->children[i]);
    char *step = string_format("%.*s", (int)strcspn(rest, "."), rest), advice[320];
    snprintf(advice, sizeof advice, "it has %zu, numbered from 0", list->count);
    if (named > 0)
        text_suggest(step, names, advice, sizeof advice);
    yaml_complain(self->yaml, list->place, "'%.*s' has no item '%s'; %s", length_walked(self, rest),
                  self->steps, step, advice);
    free(step);
    free(names);
}

static void write_new_keys(const Rewriter *self, Place place, const char *rest) {
    size_t opened = 0;
    for (const char *at = rest; *at; opened++) {
        char *key = string_format("%.*s", (int)strcspn(at, "."), at);
        if (strspn(key, "0123456789*xyz") == strlen(key))
            yaml_complain(self->yaml, place,
                          "the scene has no list at '%.*s'; write one there, or set the whole of "
                          "it, as in '%.*s=[0, 1, 0]'",
                          length_walked(self, at), self->steps, length_walked(self, at),
                          self->steps);
        fputs(opened ? "{" : "", self->output);
        yaml_write_scalar(self->output, key, true);
        fputs(": ", self->output);
        at = step_past(at, key);
        free(key);
    }
    fputs(self->value, self->output);
    while (opened-- > 1)
        fputc('}', self->output);
}

// `rest` is what is left of the path here, or NULL off the path. The depth is within YAML_DEEPEST.
// NOLINTNEXTLINE(misc-no-recursion)
static void rewrite(Rewriter *self, const YamlNode *node, const char *rest) {
    move_to(self, node->place);
    if (rest && !rest[0]) {
        fputs(self->value, self->output);
        return;
    }
    if (node->kind == YAML_SCALAR && !(rest && yaml_is_null(node))) {
        if (rest)
            yaml_complain(self->yaml, node->place, "'%.*s' is one value, with no '%s' in it",
                          length_walked(self, rest), self->steps, rest);
        yaml_write_scalar(self->output, node->text, node->plain);
        return;
    }
    bool list = node->kind == YAML_LIST, found = false;
    size_t named = list && rest ? find_named(node, rest) : node->count;
    fputc(list ? '[' : '{', self->output);
    for (size_t i = 0; i < node->count; i++) {
        const char *further = NULL;
        if (rest && !list && i % 2)
            further = step_past(rest, node->children[i - 1]->text);
        else if (rest && i == named)
            further = step_past(rest, name_of(node->children[i]));
        else if (rest && list && named == node->count)
            further = step_to_unnamed(rest, i);
        found |= further != NULL;
        fputs(i == 0 ? "" : !list && i % 2 ? ": " : ",", self->output);
        rewrite(self, node->children[i], further);
    }
    if (rest && !found && list) {
        refuse_item(self, node, rest);
    } else if (rest && !found) {
        fputs(node->count ? "," : "", self->output);
        write_new_keys(self, node->place, rest);
    }
    fputc(list ? ']' : '}', self->output);
}

// Also takes a[0] for a.0. NULL if a step is empty.
static char *read_steps(const char *setting, const char *end) {
    char *steps = memory_new((size_t)(end - setting) + 1, 1), *to = steps;
    for (const char *at = setting; at < end; at++)
        if (*at != ']')
            *to++ = *at == '[' ? '.' : *at;
    if (to > steps && steps[0] != '.' && to[-1] != '.' && !strstr(steps, ".."))
        return steps;
    free(steps);
    return NULL;
}

char *setting_apply(const char *path, const char *text, const char *setting, Error *error) {
    const char *equals = strchr(setting, '=');
    char *steps = equals ? read_steps(setting, equals) : NULL, *changed = NULL;
    Yaml yaml = {0}, value = {0};
    if (!steps || !equals[1]) {
        error_set(error, ERROR_INPUT, "'%s' is not PATH=VALUE, as in water.temperature=12",
                  setting);
    } else if (yaml_parse(&value, setting, equals + 1, error) &&
               yaml_parse(&yaml, path, text, error)) {
        size_t size = 0;
        char *written = yaml_to_text(value.root);
        FILE *output = memory_checked(open_memstream(&changed, &size));
        rewrite(&(Rewriter){&yaml, output, 1, 0, steps, written}, yaml.root, steps);
        fputc('\n', output);
        fclose(output);
        free(written);
    }
    yaml_free(&yaml);
    yaml_free(&value);
    free(steps);
    if (!yaml.failed)
        return changed;
    free(changed);
    return NULL;
}

Scene *scene_parse_with(const char *path, const char *text, const char *const *settings,
                        size_t count, Error *error) {
    char *changed = string_copy(text);
    for (size_t i = 0; changed && i < count; i++) {
        char *before = changed;
        changed = setting_apply(path, before, settings[i], error);
        free(before);
    }
    Scene *scene = changed ? scene_parse(path, changed, error) : NULL;
    free(changed);
    return scene;
}

Scene *scene_load_with(const char *path, const char *const *settings, size_t count, Error *error) {
    char *text = scene_read_text(path, error);
    Scene *scene = text ? scene_parse_with(path, text, settings, count, error) : NULL;
    free(text);
    return scene;
}
