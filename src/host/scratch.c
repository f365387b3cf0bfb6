#include "host/scratch.h"

#include "base/memory.h"

void *scratch_new(Scratch *scratch, size_t count, size_t size) {
    scratch->blocks =
        memory_reserve(scratch->blocks, &scratch->capacity, scratch->count + 1, sizeof(void *));
    return scratch->blocks[scratch->count++] = memory_new(count, size);
}

void scratch_clear(Scratch *scratch) {
    while (scratch->count > 0)
        free(scratch->blocks[--scratch->count]);
    free(scratch->blocks);
    *scratch = (Scratch){0};
}
