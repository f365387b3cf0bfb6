// Prints the commands' part of the man page, in roff. tools/manual/ has the rest.
#include "cli/command.h"

#include <stdio.h>

static void print_text(const char *text) {
    for (; *text; text++)
        if (*text == '-' || *text == '\\')
            fputs(*text == '-' ? "\\-" : "\\e", stdout);
        else if (*text == '\'' || *text == '`')
            fputs(*text == '`' ? "\\(ga" : "\\(aq", stdout);
        else
            putchar(*text);
}

static void print_entry(const char *prefix, const char *name, const char *value, const char *text) {
    printf(".TP 4\n\\fB%s", prefix);
    print_text(name);
    fputs(value && value[0] ? "\\fR \\fI" : "", stdout);
    print_text(value ? value : "");
    fputs("\\fR\n\\&", stdout);
    print_text(text);
    putchar('\n');
}

static void print_command(const Command *command) {
    print_entry("ghostpool ", command->name, command->operands, command->summary);
    if (!command->options[0].name)
        return;
    puts(".RS\n.PD 0");
    for (const Option *option = command->options; option->name; option++)
        if (option->help)
            print_entry("\\-\\-", option->name, option->value, option->help);
    puts(".PD\n.RE");
}

static bool run(const Arguments *arguments, Error *error) {
    (void)arguments, (void)error;
    for (const Chapter *chapter = CHAPTERS; chapter->title; chapter++) {
        printf(".SS %s\n", chapter->title);
        for (const Command *const *each = chapter->commands; *each; each++)
            print_command(*each);
    }
    return true;
}

const Command MANUAL_COMMAND = {.name = "manual", .operands = "", .run = run};
