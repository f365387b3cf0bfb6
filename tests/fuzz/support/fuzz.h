// What every fuzz target has in common. Each tests/fuzz/NAME.c is one libFuzzer program.
#ifndef GHOSTPOOL_TESTS_FUZZ_H
#define GHOSTPOOL_TESTS_FUZZ_H

#include <stddef.h>
#include <stdint.h>

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name for the entry point
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

// Ends the run as a finding, unless a property holds.
#define REQUIRE(property) ((property) ? (void)0 : fuzz_fail(#property, __FILE__, __LINE__))
_Noreturn void fuzz_fail(const char *property, const char *file, int line);

// Writes the bytes to a file of this name, in a folder of this process's own that is removed at its
// exit. The path lasts until the next call.
const char *fuzz_file(const char *name, const void *data, size_t size);

#endif
