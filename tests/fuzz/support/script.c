// Messages are changed as they are on the wire, so nothing is unpacked.
#include "fuzz/support/script.h"

#include "base/maths.h"
#include "base/memory.h"
#include "base/random.h"

#include <string.h>

enum { HEAD_SIZE = 4, ROOM = 8192, MOST_STEPS = 64, MOST_FIELDS = 128, DEEPEST = 6 };
enum { VARINT = 0, EIGHT_BYTES = 1, DELIMITED = 2, FOUR_BYTES = 5 }; // wire types

static Bytes take(Bytes *from, size_t size) {
    Bytes taken = {from->bytes, size < from->size ? size : from->size};
    *from = (Bytes){from->bytes + taken.size, from->size - taken.size};
    return taken;
}

bool script_next(Bytes *script, ScriptStep *step) {
    if (script->size < HEAD_SIZE)
        return false;
    const uint8_t *head = take(script, HEAD_SIZE).bytes;
    *step = (ScriptStep){head[0], head[1], take(script, head[2] | (size_t)head[3] << 8)};
    return true;
}

static uint64_t take_varint(Bytes *from) {
    uint64_t value = 0;
    for (unsigned shift = 0, byte = 128; byte >= 128 && from->size > 0 && shift < 64; shift += 7) {
        byte = *take(from, 1).bytes;
        value |= (uint64_t)(byte & 127) << shift;
    }
    return value;
}

static Bytes take_value(Bytes *from, unsigned wire) {
    if (wire != VARINT)
        return take(from, wire == DELIMITED ? take_varint(from) : wire == EIGHT_BYTES ? 8 : 4);
    Bytes value = *from;
    take_varint(from);
    return take(&value, value.size - from->size);
}

// What does not fit is left out.
typedef struct {
    size_t size;
    uint8_t bytes[ROOM];
} Output;

static void put(Output *out, const void *bytes, size_t size) {
    if (size == 0 || size > ROOM - out->size)
        return;
    memcpy(out->bytes + out->size, bytes, size);
    out->size += size;
}

static void put_varint(Output *out, uint64_t value) {
    do {
        put(out, &(uint8_t){(uint8_t)(value & 127) | (value > 127 ? 128 : 0)}, 1);
    } while (value >>= 7);
}

typedef struct {
    const Grammar *grammar;
    Random random;
} Mutator;

static size_t below(Mutator *self, size_t count) {
    return random_bits(&self->random) % count;
}

static double change_real(Mutator *self, double old) {
    static const double EDGES[] = {NAN,  INFINITY, 1e308,  1e39, 1e19, 2e6,    WORLD_REACH, 999999,
                                   1000, 2 * PI,   PI / 2, 1,    1e-6, 1e-160, 5e-324,      0};
    double sign = below(self, 4) ? 1 : -1;
    switch (below(self, 4)) {
    case 0:
        return old + random_between(&self->random, -1, 1);
    case 1:
        return sign * pow(10, random_between(&self->random, -3, 4));
    default:
        return sign * EDGES[below(self, COUNT_OF(EDGES))];
    }
}

static uint64_t change_whole(Mutator *self, uint64_t old) {
    uint64_t power = (uint64_t)1 << below(self, 64);
    const uint64_t choices[] = {below(self, 4), below(self, 9), below(self, 80), old + 1,   old - 1,
                                power,          power - 1,      UINT32_MAX,      UINT64_MAX};
    return choices[below(self, COUNT_OF(choices))];
}

static unsigned wire_of(ProtobufCType type) {
    switch (type) {
    case PROTOBUF_C_TYPE_DOUBLE:
    case PROTOBUF_C_TYPE_FIXED64:
    case PROTOBUF_C_TYPE_SFIXED64:
        return EIGHT_BYTES;
    case PROTOBUF_C_TYPE_FLOAT:
    case PROTOBUF_C_TYPE_FIXED32:
    case PROTOBUF_C_TYPE_SFIXED32:
        return FOUR_BYTES;
    default:
        return type >= PROTOBUF_C_TYPE_STRING ? DELIMITED : VARINT;
    }
}

static void change_number(Mutator *self, ProtobufCType type, Bytes old, Output *out) {
    union {
        uint64_t whole;
        double real;
        float single;
    } value = {0};
    if (wire_of(type) == VARINT) {
        value.whole = take_varint(&old);
        put_varint(out,
                   type == PROTOBUF_C_TYPE_BOOL ? !value.whole : change_whole(self, value.whole));
        return;
    }
    if (old.size > 0 && old.size <= sizeof value)
        memcpy(&value, old.bytes, old.size);
    if (type == PROTOBUF_C_TYPE_DOUBLE)
        value.real = change_real(self, value.real);
    else if (type == PROTOBUF_C_TYPE_FLOAT)
        value.single = (float)change_real(self, value.single);
    else
        value.whole = change_whole(self, value.whole);
    put(out, &value, wire_of(type) == EIGHT_BYTES ? 8 : 4);
}

// A packed list: one number changes, or now and then goes, or is added.
static void change_numbers(Mutator *self, ProtobufCType type, Bytes old, Output *out) {
    size_t count = 0;
    for (Bytes rest = old; rest.size > 0; count++)
        take_value(&rest, wire_of(type));
    size_t chosen = below(self, count + 1), added = count == 0 ? 1 + below(self, 7) : 1;
    for (size_t i = 0; i < count; i++) {
        Bytes value = take_value(&old, wire_of(type));
        if (i != chosen)
            put(out, value.bytes, value.size);
        else if (below(self, 8))
            change_number(self, type, value, out);
    }
    while (chosen == count && added-- > 0)
        change_number(self, type, (Bytes){0}, out);
}

static void change_text(Mutator *self, Bytes old, Output *out) {
    const char *const *words = self->grammar->words;
    size_t count = 0;
    while (words && words[count])
        count++;
    if (count > 0 && below(self, old.size > 16 ? 4 : 1) == 0 && below(self, 4)) {
        const char *word = words[below(self, count)];
        put(out, word, strlen(word));
        return;
    }
    put(out, old.bytes, old.size);
    out->size =
        LLVMFuzzerMutate(out->bytes, out->size, out->size < ROOM - 160 ? out->size + 160 : ROOM);
}

typedef struct {
    const ProtobufCFieldDescriptor *field; // NULL if the message has no such
    Bytes whole, value;
} Field;

// NOLINTBEGIN(misc-no-recursion): DEEPEST bounds it
static void change_message(Mutator *self, const ProtobufCMessageDescriptor *type, Bytes old,
                           size_t depth, Output *out);

static void change_field(Mutator *self, Field old, size_t depth, Output *out) {
    const ProtobufCFieldDescriptor *field = old.field;
    bool listed = field->label == PROTOBUF_C_LABEL_REPEATED;
    unsigned wire = listed ? DELIMITED : wire_of(field->type);
    Output value;
    value.size = 0;
    if (field->type == PROTOBUF_C_TYPE_MESSAGE) {
        // The changes to a new one follow each other, and so add up.
        for (size_t left = old.value.size ? 1 : 1 + below(self, 4); left > 0; left--)
            change_message(self, field->descriptor, old.value, depth + 1, &value);
    } else if (wire_of(field->type) == DELIMITED) {
        change_text(self, old.value, &value);
    } else {
        (listed ? change_numbers : change_number)(self, field->type, old.value, &value);
    }
    put_varint(out, (uint64_t)field->id << 3 | wire);
    if (wire == DELIMITED)
        put_varint(out, value.size);
    put(out, value.bytes, value.size);
}

// The first level is mostly an envelope, so a change there goes for the last field, its body.
static size_t choose_field(Mutator *self, size_t count, size_t depth) {
    return depth == 0 && count > 0 && below(self, 8) ? count - 1
                                                     : below(self, count + 1 + count / 2);
}

static void change_message(Mutator *self, const ProtobufCMessageDescriptor *type, Bytes old,
                           size_t depth, Output *out) {
    Field fields[MOST_FIELDS];
    size_t count = 0;
    for (; old.size > 0 && count < MOST_FIELDS; count++) {
        Bytes whole = old;
        uint64_t tag = take_varint(&old);
        Bytes value = take_value(&old, tag & 7);
        fields[count] = (Field){protobuf_c_message_descriptor_get_field(type, (unsigned)(tag >> 3)),
                                take(&whole, whole.size - old.size), value};
    }
    size_t chosen = depth > DEEPEST ? SIZE_MAX : choose_field(self, count, depth);
    for (size_t i = 0; i < count; i++) {
        if (i == chosen && (!fields[i].field || below(self, 16) == 0))
            continue;
        if (i != chosen || (fields[i].field->label == PROTOBUF_C_LABEL_REPEATED && below(self, 2)))
            put(out, fields[i].whole.bytes, fields[i].whole.size);
        if (i == chosen)
            change_field(self, fields[i], depth, out);
    }
    if (chosen >= count && depth <= DEEPEST && type->n_fields > 0)
        change_field(self, (Field){.field = &type->fields[below(self, type->n_fields)]}, depth,
                     out);
}
// NOLINTEND(misc-no-recursion)

// `room` holds the message, if that is what changes. Returns how many steps there now are.
static size_t change_steps(Mutator *self, ScriptStep *steps, size_t count, Output *room) {
    size_t at = below(self, count), kind = below(self, 16);
    ScriptStep other = steps[below(self, count)];
    if (kind == 0 && count > 1) {
        memmove(&steps[at], &steps[at + 1], (count - at - 1) * sizeof *steps);
        return count - 1;
    }
    if (kind <= 4 && count < MOST_STEPS) {
        memmove(&steps[at + 1], &steps[at], (count++ - at) * sizeof *steps);
        steps[++at] = other;
    }
    if (kind == 1 || kind == 5) {
        *(below(self, 2) ? &steps[at].who : &steps[at].how) = (uint8_t)below(self, 256);
    } else if (kind != 2) {
        change_message(self, self->grammar->message, steps[at].message, 0, room);
        steps[at].message = (Bytes){room->bytes, room->size};
    }
    return count;
}

size_t script_mutate(const Grammar *grammar, uint8_t *data, size_t size, size_t most,
                     unsigned seed) {
    Mutator self = {grammar, {random_mix(seed, size)}};
    ScriptStep steps[MOST_STEPS];
    size_t count = 0;
    for (Bytes script = {data, size}; count < MOST_STEPS && script_next(&script, &steps[count]);)
        count++;
    if (count == 0 || below(&self, 16) == 0)
        return LLVMFuzzerMutate(data, size, most);
    Output room = {0}, out = {0};
    count = change_steps(&self, steps, count, &room);
    for (const ScriptStep *step = steps; step < steps + count; step++) {
        size_t length = step->message.size;
        put(&out, (uint8_t[]){step->who, step->how, (uint8_t)length, (uint8_t)(length >> 8)},
            HEAD_SIZE);
        put(&out, step->message.bytes, length);
    }
    size = out.size < most ? out.size : most;
    memcpy(data, out.bytes, size);
    return size;
}
