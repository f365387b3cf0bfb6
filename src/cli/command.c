#include "cli/command.h"

#include "base/text.h"

#include <assert.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static size_t list_options(const Command *command, const char *names[MOST_OPTIONS + 1]) {
    size_t count = 0;
    for (; count < MOST_OPTIONS && command->options[count].name; count++)
        names[count] = command->options[count].name;
    names[count] = NULL;
    return count;
}

// Takes `--name`, `--name=value` or `--name value`, and moves `*words` to the last word used.
static bool take_option(Arguments *arguments, char ***words, Error *error) {
    const Command *command = arguments->command;
    const char *word = **words, *equals = strchr(word, '='), *names[MOST_OPTIONS + 1];
    char name[64], advice[320] = "it takes none";
    snprintf(name, sizeof name, "%.*s", (int)strcspn(word + strspn(word, "-"), "="),
             word + strspn(word, "-"));
    size_t count = list_options(command, names);
    int index = text_find(name, names);
    if (index < 0 && count > 0)
        text_suggest(name, names, advice, sizeof advice);
    if (index < 0)
        return FAIL(error, ERROR_INPUT, "%s has no option %s; %s", command->name, word, advice);
    const char *wanted = command->options[index].value;
    if (!wanted && equals)
        return FAIL(error, ERROR_INPUT, "--%s takes no value", name);
    if (wanted && !equals && !(*words)[1])
        return FAIL(error, ERROR_INPUT, "--%s needs a value, as in --%s %s", name, name, wanted);
    arguments->values[index] = !wanted ? "" : equals ? equals + 1 : *++*words;
    return true;
}

bool arguments_parse(Arguments *arguments, const Command *command, char **words, Error *error) {
    *arguments = (Arguments){.command = command};
    double number = 0;
    for (bool options_ended = false; *words; words++) {
        bool option =
            !options_ended && (*words)[0] == '-' && (*words)[1] && !text_to_number(*words, &number);
        if (option && strcmp(*words, "--") == 0)
            options_ended = true;
        else if (option && !take_option(arguments, &words, error))
            return false;
        else if (!option && arguments->count == command->most_operands)
            return FAIL(error, ERROR_INPUT, "'%s' is one word too many; usage: ghostpool %s %s",
                        *words, command->name, command->operands);
        else if (!option)
            arguments->operands[arguments->count++] = *words;
    }
    if (arguments->count < command->least_operands)
        return FAIL(error, ERROR_INPUT, "something is missing; usage: ghostpool %s %s",
                    command->name, command->operands);
    return true;
}

void command_print_help(const Command *command) {
    printf("usage: ghostpool %s %s%s[options]\n\n%s\n\n", command->name, command->operands,
           command->operands[0] ? " " : "", command->summary ? command->summary : "Internal.");
    for (const Option *option = command->options; option->name; option++) {
        int used = printf("  --%s %s", option->name, option->value ? option->value : "");
        printf("%*s%s\n", used < 28 ? 28 - used : 1, "", option->help);
    }
}

const char *option_text(const Arguments *arguments, const char *name) {
    const char *names[MOST_OPTIONS + 1];
    list_options(arguments->command, names);
    int index = text_find(name, names);
    assert(index >= 0);
    return arguments->values[index];
}

bool option_choice(const Arguments *arguments, const char *name, const char *const *choices,
                   int *choice, Error *error) {
    const char *text = option_text(arguments, name);
    if (!text || (*choice = text_find(text, choices)) >= 0)
        return true;
    char advice[320];
    text_suggest(text, choices, advice, sizeof advice);
    return FAIL(error, ERROR_INPUT, "--%s cannot be '%s'; %s", name, text, advice);
}

bool option_number(const Arguments *arguments, const char *name, double low, double high,
                   double *number, Error *error) {
    const char *text = option_text(arguments, name);
    return !text || (text_to_number(text, number) && *number >= low && *number <= high) ||
           FAIL(error, ERROR_INPUT, "--%s cannot be '%s'; give a number from %.10g to %.10g", name,
                text, low, high);
}

bool option_whole(const Arguments *arguments, const char *name, uint64_t *number, Error *error) {
    const char *text = option_text(arguments, name);
    if (!text)
        return true;
    *number = strtoull(text, NULL, 10);
    return (text[0] && strlen(text) < 20 && !text[strspn(text, "0123456789")]) ||
           FAIL(error, ERROR_INPUT, "--%s cannot be '%s'; give a whole number", name, text);
}

bool option_seconds(const Arguments *arguments, const char *name, double most, double *seconds,
                    Error *error) {
    const char *text = option_text(arguments, name);
    if (!text)
        return true;
    char *unit = NULL;
    *seconds = strtod(text, &unit);
    if (strcmp(unit, "ms") == 0)
        *seconds /= 1000;
    else if (unit[0] && strcmp(unit, "s") != 0)
        *seconds = NAN;
    return (*seconds > 0 && *seconds <= most) ||
           FAIL(error, ERROR_INPUT,
                "--%s cannot be '%s'; give up to %g seconds, as in 0.05 or 50ms", name, text, most);
}
