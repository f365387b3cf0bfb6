// Standard error for a loop that must never wait for it. A thread does the writing; when it falls
// behind, lines are dropped and counted. On a terminal, a status line stays at the bottom.
#ifndef GHOSTPOOL_BASE_CONSOLE_H
#define GHOSTPOOL_BASE_CONSOLE_H

#include "base/error.h"

#include <stdint.h>

typedef struct Console Console;

Console *console_open(void);
// Gives what is queued a moment to be written.
void console_close(Console *console);

Notifier console_notifier(Console *console);
bool console_is_terminal(const Console *console);
void console_set_status(Console *console, const char *status);
uint64_t console_dropped(const Console *console);

#endif
