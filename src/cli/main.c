#include "base/memory.h"
#include "base/text.h"
#include "base/version.h"
#include "cli/help.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/prctl.h>

static bool asks_for_help(char **words) {
    for (; *words && strcmp(*words, "--") != 0; words++)
        if (strcmp(*words, "--help") == 0 || strcmp(*words, "-h") == 0)
            return true;
    return false;
}

static bool is_group(const char *word) {
    for (const Command *const *each = COMMANDS; *each; each++)
        if (command_in_group(*each, word))
            return true;
    return false;
}

static bool refuse_command(char **words, Error *error) {
    size_t count = 0;
    while (COMMANDS[count])
        count++;
    const char **listed = memory_new(count + 1, sizeof *listed), **next = listed;
    bool grouped = is_group(words[0]);
    for (const Command *const *each = COMMANDS; *each; each++)
        if ((*each)->summary && (!grouped || command_in_group(*each, words[0])))
            *next++ = (*each)->name;
    char name[128], advice[512];
    snprintf(name, sizeof name, "%s%s%s", words[0], grouped ? " " : "", grouped ? words[1] : "");
    text_suggest(name, listed, advice, sizeof advice);
    free(listed);
    return FAIL(error, ERROR_INPUT, "there is no command '%s'; %s", name, advice);
}

// Without a command it lists them, which is bad usage unless it was asked to.
static bool list_commands(const char *group, bool asked, Error *error) {
    FILE *output = asked ? stdout : stderr;
    if (group)
        help_print_group(output, group);
    else
        help_print_overview(output);
    *error = (Error){.kind = ERROR_INPUT};
    return asked;
}

static bool run(char **words, Error *error) {
    bool help = words[0] && strcmp(words[0], "help") == 0;
    words += help;
    help |= asks_for_help(words);
    if (words[0] && strcmp(words[0], "--version") == 0) {
        puts("ghostpool " GHOSTPOOL_VERSION);
        return true;
    }
    if (!words[0] || (help && words[0][0] == '-'))
        return list_commands(NULL, help, error);
    size_t used = 0;
    const Command *command = command_find(words[0], words[1], &used);
    if (!command)
        return is_group(words[0]) && (!words[1] || words[1][0] == '-')
                   ? list_commands(words[0], help, error)
                   : refuse_command(words, error);
    if (help) {
        help_print_command(command);
        return true;
    }
    Arguments arguments;
    return arguments_parse(&arguments, command, words + used, error) &&
           command->run(&arguments, error);
}

int main(int count, char **words) {
    // With a standard stream closed, a robot's link would take its number and get our messages.
    for (int stream = 0; stream < 3; stream++)
        if (fcntl(stream, F_GETFD) < 0 && open("/dev/null", O_RDWR) < 0)
            return ERROR_LINK;
    prctl(PR_SET_NAME, "ghostpool"); // a child is started as /proc/self/exe
    Error error = {0};
    bool done = run(words + (count > 0), &error);
    if ((fflush(stdout) != 0 || ferror(stdout)) && done)
        done = FAIL(&error, ERROR_INPUT, "cannot write the output: %s", strerror(errno));
    if (!done)
        error_print(&error);
    return done ? 0 : (int)error.kind;
}
