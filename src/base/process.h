// Runs this program again, as a child. The child is killed if the thread that started it dies.
#ifndef GHOSTPOOL_BASE_PROCESS_H
#define GHOSTPOOL_BASE_PROCESS_H

#include "base/error.h"

#include <stddef.h>
#include <sys/types.h>

enum { FIRST_PASSED_DESCRIPTOR = 3, MOST_PASSED_DESCRIPTORS = 4 };

// A zeroed one is not running.
typedef struct {
    pid_t id;
    int output; // a pipe from its standard error, which closes when it ends
    size_t line_length;
    char line[1024];
    int status; // once it has ended: its exit status, or minus the signal that killed it
} Process;

// `arguments` ends with NULL and starts with the command. The descriptors become 3, 4 and so on.
// It is in a process group of its own, out of reach of the terminal's keys. Fails with ERROR_LINK.
bool process_start(Process *process, const char *const *arguments, const int *descriptors,
                   size_t count, Error *error);

// The same, with its standard output going to the descriptor `printed`.
bool process_start_printing(Process *process, const char *const *arguments, int printed,
                            Error *error);

// Call when `output` is readable. Passes on each line, and is false once the child has ended.
bool process_read(Process *process, const Notifier *lines);

// The end is then seen through process_read.
void process_kill(const Process *process);

// Kills it, if it is running, and waits.
void process_stop(Process *process);

// Such as "killed by signal 9 (Killed)".
void process_describe_end(const Process *process, char *text, size_t size);

// Blocks the signals that end a program, and SIGUSR1, and returns a descriptor that delivers them.
// Call it before any thread starts.
int signals_open(void);
// The next one's number, or 0.
int signals_read(int descriptor);

// Raises this process's limit on open files as far as it may.
void process_allow_many_files(void);

#endif
