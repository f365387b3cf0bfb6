#include "scene/yaml_write.h"

#include "base/memory.h"

#include <ctype.h>
#include <string.h>

// Others, such as "-" or "...", may mean something to YAML.
static bool is_bare_word(const char *text) {
    for (const char *at = text; *at; at++)
        if (!isalnum((unsigned char)*at) && !strchr("_.+-/~ ", *at))
            return false;
    return !text[0] || !strchr(" ", text[strspn(text, ".-")]);
}

void yaml_write_scalar(FILE *output, const char *text, bool plain) {
    if (plain && is_bare_word(text)) {
        fputs(text[0] ? text : "~", output);
        return;
    }
    fputc('"', output);
    for (const unsigned char *at = (const unsigned char *)text; *at; at++)
        if (*at < ' ' || *at == 0x7f)
            fprintf(output, "\\x%02x", *at);
        else if (at[0] == 0xc2 && at[1] >= 0x80 &&
                 at[1] <= 0xa0) // controls, and the no-break space
            fprintf(output, "\\u%04x", *++at);
        else
            fprintf(output, *at == '"' || *at == '\\' ? "\\%c" : "%c", *at);
    fputc('"', output);
}

// Its depth is within YAML_DEEPEST.
// NOLINTNEXTLINE(misc-no-recursion)
static void write_tree(FILE *output, const YamlNode *node) {
    const char *brackets = node->kind == YAML_MAP ? "{}" : "[]";
    if (node->kind == YAML_SCALAR) {
        yaml_write_scalar(output, node->text, node->plain);
        return;
    }
    fputc(brackets[0], output);
    for (size_t i = 0; i < node->count; i++) {
        if (i > 0)
            fputs(node->kind == YAML_MAP && i % 2 ? ": " : ", ", output);
        write_tree(output, node->children[i]);
    }
    fputc(brackets[1], output);
}

char *yaml_to_text(const YamlNode *node) {
    char *text = NULL;
    size_t size = 0;
    FILE *output = memory_checked(open_memstream(&text, &size));
    write_tree(output, node);
    fclose(output);
    return text;
}
