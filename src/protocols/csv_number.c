#include "protocols/csv_number.h"

#include "base/memory.h"

#include <math.h>
#include <string.h>

enum { LONGEST_NUMBER = 400 }; // the largest double, printed in full, has 309 digits

static const char *const MINUSES[] = {"-", "\u2212", "\u2013", NULL};
static const char *const GROUPERS[] = {",",      ".",      " ",      "'", "\u00a0",
                                       "\u2009", "\u202f", "\u2019", NULL};

// The number again, as strtod() reads it.
typedef struct {
    char text[LONGEST_NUMBER + 1];
    size_t size;
} Plain;

// Returns which of the NULL-ended `prefixes` was skipped, or NULL.
static const char *skip_any(const char **text, const char *const *prefixes) {
    for (; *prefixes; prefixes++) {
        if (**text == **prefixes && strncmp(*text, *prefixes, strlen(*prefixes)) == 0) {
            *text += strlen(*prefixes);
            return *prefixes;
        }
    }
    return NULL;
}

static bool is_digit(char character) {
    return character >= '0' && character <= '9';
}

static size_t copy_digits(const char **text, Plain *plain) {
    size_t count = 0;
    for (; is_digit(**text); count++)
        plain->text[plain->size++] = *(*text)++;
    return count;
}

static void copy_sign(const char **text, Plain *plain) {
    if (skip_any(text, MINUSES))
        plain->text[plain->size++] = '-';
    else if (**text == '+')
        ++*text;
}

// A point or comma is taken for a grouper only if the other follows. 1.234.567 is not read: it is
// more often what a spreadsheet has made of 1.234567.
static bool copy_groups(const char **text, Plain *plain) {
    const char *at = *text, *grouper = skip_any(&at, GROUPERS);
    if (!grouper)
        return true;
    bool is_mark = *grouper == ',' || *grouper == '.';
    if (is_mark && !strchr(at, *grouper == ',' ? '.' : ','))
        return true;
    while (skip_any(text, (const char *const[]){grouper, NULL}))
        if (copy_digits(text, plain) != 3)
            return false;
    return true;
}

static bool parse_digits(const char *text, CsvNumber *number) {
    Plain plain;
    plain.size = 0;
    copy_sign(&text, &plain);
    bool leading_zero = *text == '0';
    size_t whole = copy_digits(&text, &plain), fraction = 0;
    bool could_group = whole >= 1 && whole <= 3 && !leading_zero;
    const char *after_first_group = text;
    if (could_group && !copy_groups(&text, &plain))
        return false;
    if (*text == '.' || *text == ',') {
        could_group &= text == after_first_group;
        number->decimal_mark = *text++;
        plain.text[plain.size++] = '.';
        fraction = copy_digits(&text, &plain);
        number->ambiguous = could_group && fraction == 3 && !*text;
    }
    if (*text == 'e' || *text == 'E') {
        plain.text[plain.size++] = *text++;
        copy_sign(&text, &plain);
        if (copy_digits(&text, &plain) == 0)
            return false;
    }
    plain.text[plain.size] = '\0';
    number->value = strtod(plain.text, NULL);
    return !*text && whole + fraction > 0 && isfinite(number->value);
}

static bool parse_name(const char *text, CsvNumber *number) {
    static const struct {
        const char *name;
        double value;
    } NAMES[] = {
        {"inf", INFINITY}, {"infinity", INFINITY}, {"\u221e", INFINITY}, {"1.#inf", INFINITY},
        {"nan", NAN},      {"nan(ind)", NAN},      {"1.#ind", NAN},      {"1.#qnan", NAN},
        {"na", NAN},       {"n/a", NAN},           {"#n/a", NAN},        {"null", NAN},
        {"none", NAN},
    };
    bool negative = skip_any(&text, MINUSES);
    text += !negative && *text == '+';
    for (size_t i = 0; i < COUNT_OF(NAMES); i++) {
        if (strcasecmp(text, NAMES[i].name) == 0) {
            *number = (CsvNumber){.value = negative ? -NAMES[i].value : NAMES[i].value};
            return true;
        }
    }
    return false;
}

bool csv_number_parse(const char *text, CsvNumber *number) {
    *number = (CsvNumber){0};
    return strlen(text) <= LONGEST_NUMBER &&
           (parse_digits(text, number) || parse_name(text, number));
}
