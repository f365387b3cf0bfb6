#include "cli/command.h"

#include "base/text.h"

#include <assert.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const Option *find_option(const Command *command, const char *name, size_t length) {
    for (const Option *option = command->options; option->name; option++)
        if (strlen(option->name) == length && strncmp(option->name, name, length) == 0)
            return option;
    return NULL;
}

const Option *command_option(const Command *command, const char *word) {
    return strncmp(word, "--", 2) == 0 ? find_option(command, word + 2, strcspn(word + 2, "="))
                                       : NULL;
}

static bool refuse_option(const Command *command, const char *word, Error *error) {
    const char *bare = word + strspn(word, "-"), *names[MOST_OPTIONS] = {0};
    char name[64], advice[320] = "it takes none";
    snprintf(name, sizeof name, "%.*s", (int)strcspn(bare, "="), bare);
    size_t count = 0;
    for (const Option *option = command->options; option->name; option++)
        if (option->help)
            names[count++] = option->name;
    if (text_find(name, names) >= 0)
        snprintf(advice, sizeof advice, "write --%s", name);
    else if (count > 0)
        text_suggest(name, names, advice, sizeof advice);
    return FAIL(error, ERROR_INPUT, "%s has no option %s; %s", command->name, word, advice);
}

// Takes `--name`, `--name=value` or `--name value`, and moves `*words` to the last word used.
static bool take_option(Arguments *arguments, char ***words, Error *error) {
    const Command *command = arguments->command;
    const char *equals = strchr(**words, '='), *next = (*words)[1];
    const Option *option = command_option(command, **words);
    if (!option)
        return refuse_option(command, **words, error);
    if (!option->value && equals)
        return FAIL(error, ERROR_INPUT, "--%s takes no value", option->name);
    if (option->value && !equals && (!next || command_option(command, next)))
        return FAIL(error, ERROR_INPUT, "--%s needs a value, as in --%s %s", option->name,
                    option->name, option->value);
    arguments->values[option - command->options] = !option->value ? ""
                                                   : equals       ? equals + 1
                                                                  : *++*words;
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
        else if (!option && arguments->count == MOST_OPERANDS)
            return FAIL(error, ERROR_INPUT, "'%s' is one word too many; a command takes %d at most",
                        *words, MOST_OPERANDS);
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

static const Option *own_option(const Arguments *arguments, const char *name) {
    const Option *option = find_option(arguments->command, name, strlen(name));
    assert(option);
    return option;
}

const char *option_text(const Arguments *arguments, const char *name) {
    return arguments->values[own_option(arguments, name) - arguments->command->options];
}

// NaN if it is not one.
static double read_number(const Option *option, const char *text) {
    char digits[64];
    size_t length = strlen(text);
    double scale = 1, number = 0;
    if (strcmp(option->value, "SECONDS") == 0 && length > 1 && text[length - 1] == 's') {
        scale = text[length - 2] == 'm' ? 1000 : 1;
        length -= scale > 1 ? 2 : 1;
    }
    snprintf(digits, sizeof digits, "%.*s", (int)length, text);
    return length < sizeof digits && text_to_number(digits, &number) ? number / scale : NAN;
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
    if (!text)
        return true;
    *number = read_number(own_option(arguments, name), text);
    return (*number >= low && *number <= high) ||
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
    *seconds = read_number(own_option(arguments, name), text);
    return (*seconds > 0 && *seconds <= most) ||
           FAIL(error, ERROR_INPUT,
                "--%s cannot be '%s'; give up to %g seconds, as in 0.05 or 50ms", name, text, most);
}
