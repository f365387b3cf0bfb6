#include "fuzz/support/steps.h"

#include "base/memory.h"
#include "protocols/sentence.h"

#include <stdio.h>
#include <string.h>

static const uint8_t *next_mark(const uint8_t *from, const uint8_t *end) {
    const uint8_t *mark = memmem(from, (size_t)(end - from), "~~", 2);
    return mark ? mark : end;
}

Steps steps_start(const uint8_t *data, size_t size) {
    return size < 2 ? (Steps){.at = data, .end = data}
                    : (Steps){{data[0], data[1]}, next_mark(data + 2, data + size), data + size};
}

bool steps_next(Steps *steps, const char *actions, Step *step) {
    if (steps->end - steps->at < 4)
        return false;
    const uint8_t *head = steps->at, *bytes = head + 4;
    const char *known = head[2] ? strchr(actions, head[2]) : NULL;
    step->action = *(known ? known : actions + head[2] % strlen(actions));
    step->how = head[3];
    steps->at = next_mark(bytes, steps->end);
    step->size = steps->at - bytes < LARGEST_STEP ? (size_t)(steps->at - bytes) : LARGEST_STEP;
    memcpy(step->bytes, bytes, step->size);
    return true;
}

double step_seconds(const Step *step) {
    return step->how * step->how * 1e-4;
}

void step_dress(Step *step, Dress *dress) {
    if (dress && !(step->how & HOW_RAW))
        dress(step);
}

void step_send(const Step *step, Listener listener, int peer, double now) {
    const size_t chunks[] = {sizeof step->bytes, 3, 17, 250};
    size_t chunk = chunks[step->how % COUNT_OF(chunks)], at = 0;
    bool datagram = step->how & HOW_DATAGRAM;
    if (step->size == 0 && !datagram)
        return;
    do {
        size_t size = step->size - at < chunk ? step->size - at : chunk;
        listener.on_data(listener.context, peer, step->bytes + at, size, datagram, now);
        at += size;
    } while (at < step->size);
}

void dress_sentence(Step *step) {
    char *line = (char *)step->bytes;
    if (step->size > 0)
        step->size += (size_t)snprintf(line + step->size, 6, "*%02x\r\n",
                                       sentence_checksum(line, step->size));
}

void tape_add(Tape *tape, const void *bytes, size_t size) {
    tape->bytes = memory_reserve(tape->bytes, &tape->capacity, tape->size + size + 1, 1);
    memcpy(tape->bytes + tape->size, bytes, size);
    tape->size += size;
}

bool tapes_are_equal(const Tape *a, const Tape *b) {
    return a->size == b->size && (a->size == 0 || memcmp(a->bytes, b->bytes, a->size) == 0);
}

static bool write_tape(void *tape, int peer, const void *bytes, size_t size) {
    REQUIRE(peer >= LINK_ALL_PEERS && peer < LINK_MOST_PEERS && size <= LINK_LARGEST_MESSAGE);
    if (peer <= 0)
        tape_add(tape, bytes, size);
    return true;
}

static double backlog_of(void *tape, int peer) {
    (void)tape, (void)peer;
    return 0;
}

static bool has_peer(void *tape, int peer) {
    return peer <= 0 || (peer == 1 && ((Tape *)tape)->has_second_peer);
}

static bool send_break(void *tape) {
    (void)tape;
    return true;
}

Wire tape_wire(Tape *tape, LinkKind kind) {
    return (Wire){write_tape, backlog_of, has_peer, send_break, tape, kind, 0};
}
