// Failures that a user can cause: a bad file, a dead link. Bugs in this code use assert instead.
#ifndef GHOSTPOOL_BASE_ERROR_H
#define GHOSTPOOL_BASE_ERROR_H

#include <stdbool.h>

#define PRINTF_LIKE(format_at, arguments_at)                                                       \
    __attribute__((format(printf, format_at, arguments_at)))

// The values are the program's exit statuses.
typedef enum {
    ERROR_NONE = 0,
    ERROR_TRIAL = 1, // a trial's check failed
    ERROR_INPUT = 2, // bad usage or input
    ERROR_LINK = 3,  // a link or server failed or refused
} ErrorKind;

typedef struct {
    ErrorKind kind;
    char text[768]; // "what is wrong; what would be right", with no final newline
} Error;

void error_set(Error *error, ErrorKind kind, const char *format, ...) PRINTF_LIKE(3, 4);

// Sets the error and is false, for `return FAIL(error, ...)`.
#define FAIL(...) (error_set(__VA_ARGS__), false)

// Puts text, such as "FILE:LINE:COLUMN: ", before what the error already says.
void error_prefix(Error *error, const char *format, ...) PRINTF_LIKE(2, 3);

// As a program's last words, on standard error. One with no text says nothing.
void error_print(const Error *error);

// Where a part sends lines for the person: warnings and changes of state. A zeroed one is silent.
typedef struct {
    void (*say)(void *context, const char *line);
    void *context;
} Notifier;

void notify(const Notifier *notifier, const char *format, ...) PRINTF_LIKE(2, 3);

// Writes to standard error and may block, so it is not for the loop that holds a robot's links.
extern const Notifier NOTIFY_STDERR;

#endif
