#include "cli/command.h"

#include <string.h>

#define LIST_COMMAND(name) &name##_COMMAND,
#define LIST_OF(COMMANDS_OF) ((const Command *const[]){COMMANDS_OF(LIST_COMMAND) NULL})

const Command *const COMMANDS[] = {EVERY_COMMAND(LIST_COMMAND) NULL};

const Chapter CHAPTERS[] = {{"Scenes", LIST_OF(SCENE_COMMANDS)},
                            {"At the pool", LIST_OF(POOL_COMMANDS)},
                            {"Logs and recordings", LIST_OF(LOG_COMMANDS)},
                            {"A server and its people", LIST_OF(SERVER_COMMANDS)},
                            {"A server's worlds", LIST_OF(WORLD_COMMANDS)},
                            {NULL, NULL}};

const char *command_in_group(const Command *command, const char *group) {
    size_t length = strcspn(command->name, " ");
    return command->name[length] && strlen(group) == length &&
                   strncmp(command->name, group, length) == 0
               ? command->name + length + 1
               : NULL;
}

const Command *command_find(const char *first, const char *second, size_t *words) {
    for (const Command *const *each = COMMANDS; *each; each++) {
        const char *rest = command_in_group(*each, first);
        *words = rest ? 2 : 1;
        if (rest ? second && strcmp(rest, second) == 0 : strcmp((*each)->name, first) == 0)
            return *each;
    }
    return NULL;
}
