#include "simulation/tally.h"

#include "simulation/kernel.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#define AS_TEXT(name, text) text,
const char *const OCCURRENCE_NAMES[] = {OCCURRENCES(AS_TEXT)};

static Tally *current;

void tally_into(Tally *tally) {
    current = tally;
}

void count(Occurrence occurrence) {
    current->counts[occurrence]++;
    trace("(%s)", OCCURRENCE_NAMES[occurrence]);
}

void hash_in(const void *bytes, size_t size) {
    for (size_t at = 0; at < size; at += sizeof(uint64_t)) {
        uint64_t word = size;
        memcpy(&word, (const char *)bytes + at, size - at < sizeof word ? size - at : sizeof word);
        current->hash = random_bits(&(Random){current->hash ^ word});
    }
}

bool is_tracing(void) {
    return current->traces;
}

void trace(const char *format, ...) {
    if (!current->traces)
        return;
    va_list arguments;
    va_start(arguments, format);
    printf("%10.6f %-20s ", true_time(), this_task() ? this_task()->name : "");
    vprintf(format, arguments);
    printf("\n");
    va_end(arguments);
}

void violation(const char *format, ...) {
    char text[sizeof current->violation - 100];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    trace("VIOLATION: %s", text);
    if (!current->violation[0])
        snprintf(current->violation, sizeof current->violation, "at %.6f s, %s: %s", true_time(),
                 this_task() ? this_task()->name : "the kernel", text);
}
