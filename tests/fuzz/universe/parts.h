#ifndef GHOSTPOOL_TESTS_FUZZ_UNIVERSE_PARTS_H
#define GHOSTPOOL_TESTS_FUZZ_UNIVERSE_PARTS_H

#include <protobuf-c/protobuf-c.h>
#include <stdbool.h>

// What a browser sends to the page.
void fuzz_page(const uint8_t *data, size_t size);
// Steps of people, nodes, worlds, the disk and the clock.
void fuzz_messages(const uint8_t *data, size_t size);

// The input, read as choices. Past its end each is 0.
typedef struct {
    const uint8_t *next, *end;
} Choices;
size_t choose(Choices *choices, size_t count);

// A packed message. What does not fit is left out.
typedef struct {
    size_t size;
    uint8_t bytes[4096];
} Wire;
void wire_add_number(Wire *wire, unsigned field, uint64_t number);
void wire_add_bytes(Wire *wire, unsigned field, const void *bytes, size_t size);

// These make up values that mostly mean something to the universe: its names, small numbers.
void invent_field(Choices *choices, Wire *wire, const ProtobufCFieldDescriptor *field, int depth);
void invent_fields(Choices *choices, Wire *wire, const ProtobufCMessageDescriptor *type, int depth);

#define HASH_OF_X "2d711642b726b04401627ca9fbac32f5c8530fb1903cc4db02258717921a4881"

#endif
