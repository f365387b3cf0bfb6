// Inputs that are a sequence of protobuf messages, and a mutator that keeps them well formed.
// Each step is `who`, `how`, a size of two bytes (low first), and then a packed message. What the
// first two mean is the target's choice. script.py turns such a file into text and back.
#ifndef GHOSTPOOL_TESTS_FUZZ_SCRIPT_H
#define GHOSTPOOL_TESTS_FUZZ_SCRIPT_H

#include <protobuf-c/protobuf-c.h>
#include <stdbool.h>

typedef struct {
    const uint8_t *bytes;
    size_t size;
} Bytes;

typedef struct {
    uint8_t who, how;
    Bytes message;
} ScriptStep;

// Takes a step off the front. False at the end.
bool script_next(Bytes *script, ScriptStep *step);

typedef struct {
    const ProtobufCMessageDescriptor *message; // of every step
    const char *const *words; // for strings: names that mean something; NULL ends it
} Grammar;

// The body of a target's LLVMFuzzerCustomMutator. It repeats, drops and moves steps, and adds,
// drops and changes fields at any depth. One change in sixteen is libFuzzer's own, to the bytes.
size_t script_mutate(const Grammar *grammar, uint8_t *data, size_t size, size_t most,
                     unsigned seed);

// NOLINTBEGIN(readability-identifier-naming): libFuzzer's names
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t most, unsigned seed);
size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t most);
// NOLINTEND(readability-identifier-naming)

#endif
