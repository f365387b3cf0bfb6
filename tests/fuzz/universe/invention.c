// Makes up protobuf messages from their descriptors, so that every input gets past the unpacking.
#include "base/maths.h"
#include "base/memory.h"
#include "base/version.h"
#include "fuzz/universe/parts.h"

#include <string.h>

enum { DEEPEST = 5, VARINT = 0, EIGHT_BYTES = 1, DELIMITED = 2, FOUR_BYTES = 5 };

size_t choose(Choices *choices, size_t count) {
    return choices->next < choices->end ? *choices->next++ % count : 0;
}

static void add(Wire *wire, const void *bytes, size_t size) {
    if (size > sizeof wire->bytes - wire->size)
        return;
    memcpy(wire->bytes + wire->size, bytes, size);
    wire->size += size;
}

static void add_varint(Wire *wire, uint64_t number) {
    for (; number >= 0x80; number >>= 7)
        add(wire, &(uint8_t){(uint8_t)(number | 0x80)}, 1);
    add(wire, &(uint8_t){(uint8_t)number}, 1);
}

void wire_add_number(Wire *wire, unsigned field, uint64_t number) {
    add_varint(wire, field << 3 | VARINT);
    add_varint(wire, number);
}

void wire_add_bytes(Wire *wire, unsigned field, const void *bytes, size_t size) {
    add_varint(wire, field << 3 | DELIMITED);
    add_varint(wire, size);
    add(wire, bytes, size);
}

static uint64_t invent_whole(Choices *choices) {
    static const uint64_t edges[] = {UINT64_MAX, INT64_MAX, UINT32_MAX, 1 << 24, 2 << 24, 1000};
    size_t choice = choose(choices, 10 + COUNT_OF(edges));
    return choice < 10 ? choice : edges[choice - 10];
}

static double invent_real(Choices *choices) {
    static const double reals[] = {0, 1, 2, -1, 0.001, 50, -50, 1e300, INFINITY, -INFINITY, NAN};
    return reals[choose(choices, COUNT_OF(reals))];
}

static void invent_text(Choices *choices, Wire *wire, unsigned field) {
    static const char mesh[] = HASH_OF_X "/m.stl",
                      key[] = "0000000000000000000000000000000000000001";
    static const char *const words[] = {"w",
                                        "x",
                                        "red/w",
                                        "red/x",
                                        "blue/w",
                                        HASH_OF_X,
                                        "",
                                        "red",
                                        "blue",
                                        "admin",
                                        "ann",
                                        "bob",
                                        "node",
                                        key,
                                        mesh,
                                        "a.mcap",
                                        "../up",
                                        "\xff\n\x1b\"",
                                        GHOSTPOOL_VERSION};
    size_t choice = choose(choices, COUNT_OF(words) + 2);
    if (choice < COUNT_OF(words)) {
        wire_add_bytes(wire, field, words[choice], strlen(words[choice]));
        return;
    }
    uint8_t bytes[1100]; // or some characters of two bytes, to be cut between them
    size_t size = choice == COUNT_OF(words) ? choose(choices, 32) : 4 * choose(choices, 256);
    for (size_t i = 0; i < size; i++)
        bytes[i] = choice == COUNT_OF(words) ? (uint8_t)choose(choices, 256) : i % 2 ? 0xa9 : 0xc3;
    wire_add_bytes(wire, field, bytes, size);
}

void invent_field(Choices *choices, Wire *wire, const ProtobufCFieldDescriptor *field, int depth) {
    if (field->type == PROTOBUF_C_TYPE_MESSAGE) {
        Wire inner;
        inner.size = 0;
        if (depth < DEEPEST)
            invent_fields(choices, &inner, field->descriptor, depth + 1);
        wire_add_bytes(wire, field->id, inner.bytes, inner.size);
    } else if (field->type == PROTOBUF_C_TYPE_STRING || field->type == PROTOBUF_C_TYPE_BYTES) {
        invent_text(choices, wire, field->id);
    } else if (field->type == PROTOBUF_C_TYPE_DOUBLE || field->type == PROTOBUF_C_TYPE_FIXED64) {
        add_varint(wire, field->id << 3 | EIGHT_BYTES);
        add(wire, &(double){invent_real(choices)}, 8);
    } else if (field->type == PROTOBUF_C_TYPE_FLOAT || field->type == PROTOBUF_C_TYPE_FIXED32) {
        add_varint(wire, field->id << 3 | FOUR_BYTES);
        add(wire, &(uint32_t){(uint32_t)invent_whole(choices)}, 4);
    } else {
        wire_add_number(wire, field->id, invent_whole(choices));
    }
}

void invent_fields(Choices *choices, Wire *wire, const ProtobufCMessageDescriptor *type,
                   int depth) {
    for (size_t count = type->n_fields > 0 ? choose(choices, 7) : 0; count > 0; count--)
        invent_field(choices, wire, &type->fields[choose(choices, type->n_fields)], depth);
}
