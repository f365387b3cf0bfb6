// A command of the program, and its arguments.
#ifndef GHOSTPOOL_CLI_COMMAND_H
#define GHOSTPOOL_CLI_COMMAND_H

#include "base/error.h"

#include <stddef.h>
#include <stdint.h>

enum { MOST_OPTIONS = 32, MOST_OPERANDS = 64 };

// The help, the man page and completion all come from these. A value or an operand that is called
// FILE, DIR, SCENE or the like is completed as one, and "a|b" with those words.
typedef struct {
    const char *name;  // without its dashes
    const char *value; // what to call the value in the help, or NULL for a switch
    const char *help;  // NULL for an option that only the program itself gives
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
    const char *summary;          // NULL for a command that only the program itself runs
    Option options[MOST_OPTIONS]; // the last stays empty
    // The error's kind becomes the exit status, and its text is printed if there is any.
    bool (*run)(const Arguments *arguments, Error *error);
};

// In the order of the help.
// clang-format off
#define SCENE_COMMANDS(X) \
    X(DEMO) X(SCENES) X(VEHICLES) X(CHECK) X(VIEW) X(PROBE) X(RUN) X(SWEEP)
#define POOL_COMMANDS(X) X(BRIDGE) X(ALIGN) X(PORTS) X(STAND_IN)
#define LOG_COMMANDS(X) X(FUSE) X(OVERLAY) X(SONAR) X(REPORT) X(REPLAY) X(EXPORT)
#define SERVER_COMMANDS(X) \
    X(SERVE) X(STATUS) X(INVITE) X(REVOKE) X(TOKEN) X(QUOTA) X(KEYGEN) X(ACCEPT) \
    X(NODE) X(MANAGER) X(BACKUP) X(RECORDINGS_LIST) X(RECORDINGS_GET) X(RECORDINGS_DELETE)
#define WORLD_COMMANDS(X) \
    X(WORLD_CREATE) X(WORLD_LIST) X(WORLD_ADD) X(WORLD_MOVE) X(WORLD_REMOVE) \
    X(WORLD_PAUSE) X(WORLD_STEP) X(WORLD_RESUME) X(WORLD_RESET) X(WORLD_LOCK) X(WORLD_UNLOCK) \
    X(WORLD_SHARE) X(WORLD_UNSHARE) X(WORLD_LINK) X(WORLD_UNLINK) X(WORLD_DELETE)
#define INTERNAL_COMMANDS(X) \
    X(HOST) X(LEND) X(WEB) X(WEB_FEED) X(SWEEP_TASK) X(VIDEO) X(MANUAL) X(COMPLETE)
#define EVERY_COMMAND(X) \
    SCENE_COMMANDS(X) POOL_COMMANDS(X) LOG_COMMANDS(X) SERVER_COMMANDS(X) WORLD_COMMANDS(X) \
    INTERNAL_COMMANDS(X)
// clang-format on

#define DECLARE_COMMAND(name) extern const Command name##_COMMAND;
EVERY_COMMAND(DECLARE_COMMAND)

typedef struct {
    const char *title;
    const Command *const *commands;
} Chapter;

// Each list ends with a NULL. The chapters leave out the internal commands.
extern const Command *const COMMANDS[];
extern const Chapter CHAPTERS[];

// The command that a line begins with, and how many words that takes; or NULL. `second` may be
// NULL.
const Command *command_find(const char *first, const char *second, size_t *words);
// The command's second word, if `group` is its first; else NULL.
const char *command_in_group(const Command *command, const char *group);
// The option that `--name` or `--name=value` means, or NULL.
const Option *command_option(const Command *command, const char *word);

// `words` follow the command's name. Everything here fails with ERROR_INPUT.
bool arguments_parse(Arguments *arguments, const Command *command, char **words, Error *error);

// The option's value, "" for a switch that was given, or NULL.
const char *option_text(const Arguments *arguments, const char *name);

// These leave the result alone if the option was not given.
bool option_choice(const Arguments *arguments, const char *name, const char *const *choices,
                   int *choice, Error *error);
bool option_number(const Arguments *arguments, const char *name, double low, double high,
                   double *number, Error *error);
bool option_whole(const Arguments *arguments, const char *name, uint64_t *number, Error *error);
// Above zero. Here and in option_number, a value that is called SECONDS may end in "s" or "ms".
bool option_seconds(const Arguments *arguments, const char *name, double most, double *seconds,
                    Error *error);

#endif
