#include "base/text.h"

#include <ctype.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { LONGEST_COMPARED = 48 };

// Up to 15 digits and their power of ten are both exact doubles, so one division rounds as strtod
// does, in a fraction of its time.
static bool read_plain_decimal(const char *text, double *number) {
    enum { MOST_DIGITS = 15 };
    bool negative = *text == '-', after_point = false;
    double whole = 0, scale = 1;
    int digits = 0;
    for (text += negative; *text; text++) {
        if (*text == '.' && !after_point) {
            after_point = true;
            continue;
        }
        if (*text < '0' || *text > '9' || ++digits > MOST_DIGITS)
            return false;
        whole = whole * 10 + (*text - '0');
        scale *= after_point ? 10 : 1;
    }
    *number = (negative ? -whole : whole) / scale;
    return digits > 0;
}

bool text_to_number(const char *text, double *number) {
    if (read_plain_decimal(text, number))
        return true;
    char *end = NULL;
    *number = strtod(text, &end);
    if (end == text || strpbrk(text, "xX")) // strtod would read hexadecimal
        return false;
    while (isspace((unsigned char)*end))
        end++;
    return *end == '\0';
}

// Several times as quick as printf, which counts when hours of log are fused.
size_t text_from_number(double number, int least, int most, char text[NUMBER_TEXT_SIZE]) {
    static const double scales[] = {1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6};
    if (!(fabs(number) < 1e12))
        return (size_t)snprintf(text, NUMBER_TEXT_SIZE, "%.17g", isnan(number) ? NAN : number);
    long long units = llround(fabs(number) * scales[most]);
    bool negative = number < 0 && units > 0;
    int decimals = most;
    for (; decimals > least && units % 10 == 0; decimals--)
        units /= 10;
    char backwards[NUMBER_TEXT_SIZE];
    size_t length = 0;
    for (int place = 0; units > 0 || place <= decimals; place++, units /= 10) {
        if (place == decimals && decimals > 0)
            backwards[length++] = '.';
        backwards[length++] = (char)('0' + units % 10);
    }
    if (negative)
        backwards[length++] = '-';
    for (size_t i = 0; i < length; i++)
        text[i] = backwards[length - 1 - i];
    text[length] = '\0';
    return length;
}

char *text_trim(char *text) {
    while (isspace((unsigned char)*text))
        text++;
    size_t length = strlen(text);
    while (length > 0 && isspace((unsigned char)text[length - 1]))
        text[--length] = '\0';
    return text;
}

// How many bytes the character takes, or 0 if it is not UTF-8.
static size_t character_length(const char *text) {
    static const unsigned least[] = {0, 1, 0x80, 0x800, 0x10000};
    unsigned lead = (unsigned char)text[0];
    size_t length = lead < 0x80   ? 1
                    : lead < 0xc2 ? 0
                    : lead < 0xe0 ? 2
                    : lead < 0xf0 ? 3
                    : lead < 0xf5 ? 4
                                  : 0;
    unsigned value = length == 1 ? lead : lead & (0x7fU >> length);
    for (size_t i = 1; i < length; i++) {
        if ((text[i] & 0xc0) != 0x80)
            return 0;
        value = value << 6 | (text[i] & 0x3f);
    }
    return value >= least[length] && value <= 0x10ffff && (value & ~0x7ffU) != 0xd800 ? length : 0;
}

static size_t printable_length(const char *text) {
    const unsigned char *bytes = (const unsigned char *)text;
    bool is_control = bytes[0] < ' ' || bytes[0] == 0x7f || (bytes[0] == 0xc2 && bytes[1] < 0xa0);
    return is_control ? 0 : character_length(text);
}

size_t text_utf8_length(const char *text) {
    size_t whole = 0;
    for (size_t length; (length = character_length(text + whole)) > 0;)
        whole += length;
    return whole;
}

void text_make_printable(char *text) {
    for (; *text; text += printable_length(text))
        if (printable_length(text) == 0)
            *text = '?';
}

bool text_is_printable(const char *text) {
    for (size_t length; (length = printable_length(text)) > 0;)
        text += length;
    return !*text;
}

int text_find(const char *word, const char *const *choices) {
    for (int i = 0; choices[i]; i++)
        if (strcmp(word, choices[i]) == 0)
            return i;
    return -1;
}

static size_t fewer(size_t a, size_t b) {
    return a < b ? a : b;
}

static bool same_letter(char a, char b) {
    return tolower((unsigned char)a) == tolower((unsigned char)b);
}

// Insertions, deletions, replacements and swaps of neighbours each count one; case counts nothing.
static size_t edit_distance(const char *a, const char *b) {
    size_t rows = strnlen(a, LONGEST_COMPARED), columns = strnlen(b, LONGEST_COMPARED);
    size_t cost[LONGEST_COMPARED + 1][LONGEST_COMPARED + 1] = {{0}};
    for (size_t i = 0; i <= rows; i++) {
        for (size_t j = 0; j <= columns; j++) {
            if (i == 0 || j == 0) {
                cost[i][j] = i + j;
                continue;
            }
            size_t best = cost[i - 1][j - 1] + !same_letter(a[i - 1], b[j - 1]);
            best = fewer(best, fewer(cost[i - 1][j], cost[i][j - 1]) + 1);
            if (i > 1 && j > 1 && same_letter(a[i - 1], b[j - 2]) &&
                same_letter(a[i - 2], b[j - 1]))
                best = fewer(best, cost[i - 2][j - 2] + 1);
            cost[i][j] = best;
        }
    }
    return cost[rows][columns];
}

void text_suggest(const char *word, const char *const *choices, char *advice, size_t size) {
    const char *nearest = NULL;
    size_t limit = strlen(word) / 3 + 2;
    for (size_t i = 0; choices[i]; i++) {
        size_t distance = edit_distance(word, choices[i]);
        if (distance < limit && distance < strlen(choices[i])) {
            limit = distance;
            nearest = choices[i];
        }
    }
    if (nearest) {
        snprintf(advice, size, "did you mean '%s'?", nearest);
        return;
    }
    size_t used = (size_t)snprintf(advice, size, "use one of:");
    for (size_t i = 0; choices[i] && used < size; i++)
        used += (size_t)snprintf(advice + used, size - used, "%s %s", i ? "," : "", choices[i]);
}
