#include "base/error.h"

#include "base/text.h"

#include <ctype.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

void error_set(Error *error, ErrorKind kind, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    error->kind = kind;
    vsnprintf(error->text, sizeof error->text, format, arguments);
    va_end(arguments);
    text_make_printable(error->text);
}

void error_prefix(Error *error, const char *format, ...) {
    Error cause = *error;
    char prefix[sizeof error->text];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(prefix, sizeof prefix, format, arguments);
    va_end(arguments);
    error_set(error, cause.kind, "%s%s", prefix, cause.text);
}

void notify(const Notifier *notifier, const char *format, ...) {
    if (!notifier->say)
        return;
    char line[1024];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
    text_make_printable(line);
    notifier->say(notifier->context, line);
}

static void say_on_stderr(void *context, const char *line) {
    (void)context;
    fprintf(stderr, "%s\n", line);
}

const Notifier NOTIFY_STDERR = {.say = say_on_stderr};

// An error in a file starts with its place, so that an editor can go there.
static bool starts_with_place(const char *text) {
    const char *end = strstr(text, ": "), *start = end;
    while (start && start > text && (isdigit((unsigned char)start[-1]) || start[-1] == ':'))
        start--;
    return start && start < end && *start == ':' &&
           memchr(start + 1, ':', (size_t)(end - start - 1));
}

void error_print(const Error *error) {
    if (error->text[0])
        fprintf(stderr, "%s%s\n", starts_with_place(error->text) ? "" : "ghostpool: ", error->text);
}
