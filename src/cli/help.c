#include "cli/help.h"

#include <string.h>

static void print_summary(FILE *output, const Command *command) {
    fprintf(output, "  %-19s%s\n", command->name, command->summary);
}

void help_print_overview(FILE *output) {
    fputs("usage: ghostpool COMMAND [options]\n\n"
          "Puts a real underwater robot, swimming in a plain pool, into a virtual world.\n",
          output);
    for (const Chapter *chapter = CHAPTERS; chapter->title; chapter++) {
        fprintf(output, "\n%s\n", chapter->title);
        for (const Command *const *each = chapter->commands; *each; each++)
            print_summary(output, *each);
    }
    fputs("\n`ghostpool COMMAND --help` lists a command's options, and `ghostpool --version` gives "
          "the version.\n",
          output);
}

void help_print_group(FILE *output, const char *group) {
    fprintf(output, "usage: ghostpool %s COMMAND [options]\n\n", group);
    for (const Command *const *each = COMMANDS; *each; each++)
        if (command_in_group(*each, group))
            print_summary(output, *each);
}

static int width_of(const Option *option) {
    return (int)(strlen(option->name) + (option->value ? 1 + strlen(option->value) : 0));
}

void help_print_command(const Command *command) {
    int widest = 0;
    for (const Option *option = command->options; option->name; option++)
        widest = option->help && width_of(option) > widest ? width_of(option) : widest;
    printf("usage: ghostpool %s%s%s%s\n\n%s\n%s", command->name, command->operands[0] ? " " : "",
           command->operands, widest ? " [options]" : "",
           command->summary ? command->summary : "Internal.", widest ? "\n" : "");
    for (const Option *option = command->options; option->name; option++)
        if (option->help)
            printf("  --%s%s%s%*s%s\n", option->name, option->value ? " " : "",
                   option->value ? option->value : "", widest - width_of(option) + 2, "",
                   option->help);
}
