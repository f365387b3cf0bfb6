#include "protocols/csv.h"

#include "base/text.h"

#include <ctype.h>
#include <math.h>
#include <string.h>

static bool is_formula(const char *text) {
    double number = 0;
    text += strspn(text, " \t\r\n");
    if (!*text || !strchr("=+-@", *text) || strcmp(text, "-") == 0)
        return false;
    return !text_to_number(text, &number) || !isfinite(number);
}

static bool needs_quotes(const char *text) {
    return *text && (strpbrk(text, ",;\t\"\r\n") || *text == '#' || isspace((unsigned char)*text) ||
                     isspace((unsigned char)text[strlen(text) - 1]));
}

void csv_write_text(FILE *output, const char *text) {
    bool quoted = needs_quotes(text);
    if (quoted)
        putc('"', output);
    if (is_formula(text))
        putc('\'', output);
    for (; *text; text++) {
        if (*text == '"')
            putc('"', output);
        putc(*text, output);
    }
    if (quoted)
        putc('"', output);
}
