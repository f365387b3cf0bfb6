#ifndef GHOSTPOOL_TESTS_FUZZ_UNIVERSE_PARTS_H
#define GHOSTPOOL_TESTS_FUZZ_UNIVERSE_PARTS_H

#include <stddef.h>
#include <stdint.h>

// What a browser sends to the page.
void fuzz_page(const uint8_t *data, size_t size);

// A script of what people, nodes, worlds, the disk and the clock do.
void fuzz_messages(const uint8_t *data, size_t size);
size_t mutate_messages(uint8_t *data, size_t size, size_t most, unsigned seed);

#endif
