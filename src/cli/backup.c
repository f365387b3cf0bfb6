#include "universe/backup.h"
#include "cli/command.h"

static bool run(const Arguments *arguments, Error *error) {
    return backup_state(arguments->operands[0], arguments->operands[1], &NOTIFY_STDERR, error);
}

const Command BACKUP_COMMAND = {
    "backup",  "STATE-DIR NEW-DIR", 2, 2, "Copies a server's state folder, safely while it runs",
    .run = run};
