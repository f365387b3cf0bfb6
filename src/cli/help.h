// What `--help` prints.
#ifndef GHOSTPOOL_CLI_HELP_H
#define GHOSTPOOL_CLI_HELP_H

#include "cli/command.h"

#include <stdio.h>

void help_print_overview(FILE *output);
// The commands of two words that have this first, such as "world".
void help_print_group(FILE *output, const char *group);
void help_print_command(const Command *command);

#endif
