#include "base/memory.h"
#include "base/text.h"
#include "base/version.h"
#include "cli/command.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/prctl.h>

#define LIST_COMMAND(name) &name##_COMMAND,
static const Command *const COMMANDS[] = {EVERY_COMMAND(LIST_COMMAND)};

static void print_overview(FILE *output) {
    fputs("usage: ghostpool COMMAND [options]\n\n"
          "Puts a real underwater robot, swimming in a plain pool, into a virtual world.\n\n",
          output);
    for (size_t i = 0; i < COUNT_OF(COMMANDS); i++)
        if (COMMANDS[i]->summary)
            fprintf(output, "  %-19s%s\n", COMMANDS[i]->name, COMMANDS[i]->summary);
    fputs("\n`ghostpool COMMAND --help` lists a command's options.\n", output);
}

static bool asks_for_help(char **words) {
    for (; *words && strcmp(*words, "--") != 0; words++)
        if (strcmp(*words, "--help") == 0 || strcmp(*words, "-h") == 0)
            return true;
    return false;
}

// Moves `*words` past the command's name.
static const Command *find_command(char ***words, Error *error) {
    const char *listed[COUNT_OF(COMMANDS) + 1] = {0}, *first = (*words)[0], *second = (*words)[1];
    char both[128], advice[512];
    snprintf(both, sizeof both, "%s %s", first, second ? second : "");
    bool is_group = false;
    for (size_t i = 0, count = 0; i < COUNT_OF(COMMANDS); i++) {
        const char *name = COMMANDS[i]->name;
        if (strcmp(name, first) == 0 || strcmp(name, both) == 0) {
            *words += strcmp(name, first) == 0 ? 1 : 2;
            return COMMANDS[i];
        }
        is_group |= strncmp(name, both, strlen(first) + 1) == 0;
        if (COMMANDS[i]->summary)
            listed[count++] = name;
    }
    text_suggest(is_group ? both : first, listed, advice, sizeof advice);
    error_set(error, ERROR_INPUT, "there is no command '%s'; %s", is_group ? both : first, advice);
    return NULL;
}

static bool run(char **words, Error *error) {
    bool help = strcmp(words[0], "help") == 0;
    words += help;
    if (!words[0] || asks_for_help((char *[]){words[0], NULL})) {
        print_overview(stdout);
        return true;
    }
    if (strcmp(words[0], "--version") == 0) {
        puts("ghostpool " GHOSTPOOL_VERSION);
        return true;
    }
    const Command *command = find_command(&words, error);
    if (command && (help || asks_for_help(words))) {
        command_print_help(command);
        return true;
    }
    if (!command && asks_for_help(words)) { // such as `world --help`
        print_overview(stdout);
        return true;
    }
    Arguments arguments;
    return command && arguments_parse(&arguments, command, words, error) &&
           command->run(&arguments, error);
}

int main(int count, char **words) {
    // With a standard stream closed, a robot's link would take its number and get our messages.
    for (int stream = 0; stream < 3; stream++)
        if (fcntl(stream, F_GETFD) < 0 && open("/dev/null", O_RDWR) < 0)
            return ERROR_LINK;
    prctl(PR_SET_NAME, "ghostpool"); // a child is started as /proc/self/exe
    if (count < 2) {
        print_overview(stderr);
        return ERROR_INPUT;
    }
    Error error = {0};
    bool done = run(words + 1, &error);
    if ((fflush(stdout) != 0 || ferror(stdout)) && done)
        done = FAIL(&error, ERROR_INPUT, "cannot write the output: %s", strerror(errno));
    if (!done)
        error_print(&error);
    return done ? 0 : (int)error.kind;
}
