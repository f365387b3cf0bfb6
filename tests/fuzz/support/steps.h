// An input read as what happens on a cable: two bytes of options, then steps. Each step is `~~`, a
// letter for what happens, a byte for how, and the bytes up to the next `~~`.
#ifndef GHOSTPOOL_TESTS_FUZZ_STEPS_H
#define GHOSTPOOL_TESTS_FUZZ_STEPS_H

#include "bridge/wire.h"
#include "fuzz/support/fuzz.h"

enum { LARGEST_STEP = 5000 }; // more than a frame

// The low two bits of `how` choose the size of the chunks.
enum { HOW_DATAGRAM = 4, HOW_SECOND_PEER = 8, HOW_RAW = 16 };

typedef struct {
    uint8_t options[2];
    const uint8_t *at, *end;
} Steps;

typedef struct {
    char action;
    uint8_t how;
    size_t size;
    uint8_t bytes[2 * LARGEST_STEP]; // with room to be dressed
} Step;

// Makes a step's bytes a frame with a right checksum, so that mutations get past that.
typedef void Dress(Step *step);

Steps steps_start(const uint8_t *data, size_t size);
// False at the end. Any letter counts as one of `actions`.
bool steps_next(Steps *steps, const char *actions, Step *step);

// From 0 to 6.5 s, finer at the short end.
double step_seconds(const Step *step);
// Dresses the bytes unless they are to stay raw, or `dress` is NULL.
void step_dress(Step *step, Dress *dress);
// As a link does, in the step's chunks.
void step_send(const Step *step, Listener listener, int peer, double now);

// For NMEA and Water Linked's serial lines.
void dress_sentence(Step *step);

// What was written to a link. Peer 0 is always there, and only its bytes are kept.
typedef struct {
    bool has_second_peer;
    size_t size, capacity;
    uint8_t *bytes; // the owner's to free
} Tape;

Wire tape_wire(Tape *tape, LinkKind kind);
void tape_add(Tape *tape, const void *bytes, size_t size);
bool tapes_are_equal(const Tape *a, const Tape *b);

#endif
