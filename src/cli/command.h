// A command of the program, and its arguments.
#ifndef GHOSTPOOL_CLI_COMMAND_H
#define GHOSTPOOL_CLI_COMMAND_H

#include "base/error.h"

#include <stddef.h>
#include <stdint.h>

enum { MOST_OPTIONS = 32, MOST_OPERANDS = 8 };

typedef struct {
    const char *name;  // without its dashes
    const char *value; // what to call the value in the help, or NULL for a switch
    const char *help;
} Option;

typedef struct Command Command;

typedef struct {
    const Command *command;
    size_t count;
    const char *operands[MOST_OPERANDS];
    const char *values[MOST_OPTIONS]; // in the order of the command's options
} Arguments;

struct Command {
    const char *name; // one word, or two
    const char *operands;
    size_t least_operands, most_operands;
    const char *summary; // NULL for a command that only the program itself runs
    Option options[MOST_OPTIONS];
    // The error's kind becomes the exit status, and its text is printed if there is any.
    bool (*run)(const Arguments *arguments, Error *error);
};

// In the order of the help.
// clang-format off
#define EVERY_COMMAND(X) \
    X(DEMO) X(CHECK) X(VIEW) X(BRIDGE) X(ALIGN) X(PORTS) X(RUN) X(SWEEP) \
    X(FUSE) X(OVERLAY) X(SONAR) X(PROBE) X(REPORT) X(REPLAY) X(EXPORT) \
    X(SERVE) X(STATUS) X(INVITE) X(REVOKE) X(TOKEN) X(QUOTA) X(KEYGEN) X(ACCEPT) \
    X(NODE) X(MANAGER) X(BACKUP) \
    X(WORLD_CREATE) X(WORLD_LIST) X(WORLD_ADD) X(WORLD_MOVE) X(WORLD_REMOVE) \
    X(WORLD_PAUSE) X(WORLD_STEP) X(WORLD_RESUME) X(WORLD_RESET) X(WORLD_LOCK) X(WORLD_UNLOCK) \
    X(WORLD_SHARE) X(WORLD_UNSHARE) X(WORLD_LINK) X(WORLD_UNLINK) X(WORLD_DELETE) \
    X(RECORDINGS_LIST) X(RECORDINGS_GET) X(RECORDINGS_DELETE) \
    X(HOST) X(LEND) X(WEB) X(WEB_FEED) X(STAND_IN) X(SWEEP_TASK) X(VIDEO)
// clang-format on

#define DECLARE_COMMAND(name) extern const Command name##_COMMAND;
EVERY_COMMAND(DECLARE_COMMAND)

// `words` follow the command's name. Everything here fails with ERROR_INPUT.
bool arguments_parse(Arguments *arguments, const Command *command, char **words, Error *error);
void command_print_help(const Command *command);

// The option's value, "" for a switch that was given, or NULL.
const char *option_text(const Arguments *arguments, const char *name);

// These leave the result alone if the option was not given.
bool option_choice(const Arguments *arguments, const char *name, const char *const *choices,
                   int *choice, Error *error);
bool option_number(const Arguments *arguments, const char *name, double low, double high,
                   double *number, Error *error);
bool option_whole(const Arguments *arguments, const char *name, uint64_t *number, Error *error);
// Seconds, or a number that ends in "s" or "ms".
bool option_seconds(const Arguments *arguments, const char *name, double most, double *seconds,
                    Error *error);

#endif
