// Blocks of memory that are freed together, for the parts of a message that is being drafted.
#ifndef GHOSTPOOL_HOST_SCRATCH_H
#define GHOSTPOOL_HOST_SCRATCH_H

#include <stddef.h>

// A zeroed one is empty.
typedef struct {
    size_t count, capacity;
    void **blocks;
} Scratch;

// Zeroed, and never NULL.
void *scratch_new(Scratch *scratch, size_t count, size_t size);
void scratch_clear(Scratch *scratch);

#endif
