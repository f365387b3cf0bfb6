// Completes a command line for the scripts in tools/manual/. It is given the words after
// `ghostpool`, of which the last is unfinished. It prints a word and perhaps a tab and its meaning
// on each line, and last ":files" or ":folders" if those fit too.
#include "cli/command.h"
#include "scene/vehicle_file.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>

static void offer(const char *begun, const char *word, size_t length, const char *meaning) {
    if (strlen(begun) <= length && strncmp(word, begun, strlen(begun)) == 0)
        printf("%.*s%s%s\n", (int)length, word, meaning ? "\t" : "", meaning ? meaning : "");
}

static void offer_commands(const char *group, const char *begun) {
    const char *last = "";
    for (const Command *const *each = COMMANDS; *each; each++) {
        const char *name = group ? command_in_group(*each, group) : (*each)->name;
        size_t length = name ? strcspn(name, " ") : 0;
        if (!name || !(*each)->summary || strncmp(name, last, length + 1) == 0)
            continue;
        offer(begun, name, length, name[length] ? "Has commands of its own" : (*each)->summary);
        last = name;
    }
}

static void offer_built_in(const BuiltIn *list, const char *begun) {
    for (; list->name; list++)
        offer(begun, list->name, strlen(list->name), "built in");
}

// `kind` is what the help calls the value, up to a space.
static void offer_values(const char *kind, const char *begun) {
    static const char *const files[] = {"FILE",      "PATH",    "PNG",  "CSV",        "JSONL",
                                        "IDENTITY",  "SCENE",   "LOG",  "IMAGE",      "TRACK",
                                        "RECORDING", "VEHICLE", "LINK", "INVITATION", NULL};
    char word[64];
    snprintf(word, sizeof word, "%.*s", (int)strcspn(kind, " "), kind);
    for (const char *choice = word; islower((unsigned char)*choice) && strchr(word, '|');) {
        size_t length = strcspn(choice, "|");
        offer(begun, choice, length, NULL);
        choice += length + (choice[length] == '|');
    }
    if (strstr(word, "SCENE") || strstr(word, "VEHICLE"))
        offer_built_in(strstr(word, "SCENE") ? BUILT_IN_SCENES : BUILT_IN_VEHICLES, begun);
    const char *const *file = files;
    while (*file && !strstr(word, *file))
        file++;
    if (strstr(word, "DIR") || (*file && !strchr(word, '=')))
        puts(*file ? ":files" : ":folders");
}

static void offer_options(const Command *command, const char *begun) {
    char word[64];
    for (const Option *option = command->options; option->name; option++)
        if (option->help)
            offer(begun, word, (size_t)snprintf(word, sizeof word, "--%s", option->name),
                  option->help);
    offer(begun, "--help", strlen("--help"), "lists the options");
}

static void offer_arguments(const Command *command, const char *const *words, size_t count) {
    const char *begun = words[count - 1], *operand = command->operands;
    const Option *awaiting = NULL;
    for (size_t i = 0; i + 1 < count; i++) {
        const Option *option = awaiting ? NULL : command_option(command, words[i]);
        if (!awaiting && strncmp(words[i], "--", 2) != 0) {
            operand += strcspn(operand, " ");
            operand += *operand == ' ';
        }
        awaiting = option && option->value && !strchr(words[i], '=') ? option : NULL;
    }
    const Option *joined = strchr(begun, '=') ? command_option(command, begun) : NULL;
    if (awaiting)
        offer_values(awaiting->value, begun);
    else if (joined && joined->value)
        offer_values(joined->value, strchr(begun, '=') + 1);
    else if (begun[0] == '-' || !operand[0])
        offer_options(command, begun);
    else
        offer_values(operand, begun);
}

static bool run(const Arguments *arguments, Error *error) {
    (void)error;
    bool help = arguments->count > 1 && strcmp(arguments->operands[0], "help") == 0;
    const char *const *words = arguments->operands + help;
    size_t count = arguments->count - help, used = 0;
    const Command *command =
        count > 1 ? command_find(words[0], count > 2 ? words[1] : NULL, &used) : NULL;
    if (command && !help)
        offer_arguments(command, words + used, count - used);
    else if (!command && count <= 2)
        offer_commands(count == 2 ? words[0] : NULL, words[count - 1]);
    if (arguments->count == 1 && words[0][0] == '-') {
        offer(words[0], "--help", strlen("--help"), "lists the commands");
        offer(words[0], "--version", strlen("--version"), "prints the version");
    }
    return true;
}

const Command COMPLETE_COMMAND = {"complete", "-- WORD...", 1, MOST_OPERANDS, .run = run};
