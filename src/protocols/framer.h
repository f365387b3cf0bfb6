// Cuts a stream into a protocol's frames and the bytes between them, losing and reordering nothing.
// It does no I/O and reads no clock.
#ifndef GHOSTPOOL_PROTOCOLS_FRAMER_H
#define GHOSTPOOL_PROTOCOLS_FRAMER_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { LARGEST_FRAME = 4096 };

// What a stream starts with.
typedef struct {
    enum {
        SCAN_OTHER,   // no frame starts at the first byte
        SCAN_PARTIAL, // perhaps a frame, whose whole `size` is known or guessed
        SCAN_FRAME,   // a frame of `size` bytes that passes its check
    } kind;
    size_t size;
} Scan;

typedef struct {
    Scan (*scan)(const uint8_t *bytes, size_t size); // `size` is at least 1
    int usual_baud; // a network link may hide a serial cable, which is taken to have this rate
} Framing;

// The bytes last until it returns.
typedef void TakePiece(void *context, const uint8_t *bytes, size_t size, bool is_frame, double now);

typedef struct {
    const Framing *framing;
    double seconds_per_byte;
    TakePiece *take;
    void *context;
    uint64_t frames, time_outs;
    size_t size; // of what may be the start of a frame
    double due;
    uint8_t bytes[LARGEST_FRAME];
    double arrivals[LARGEST_FRAME];
} Framer;

// `seconds_per_byte` is the link's, or 0 if it has none.
void framer_start(Framer *framer, const Framing *framing, double seconds_per_byte, TakePiece *take,
                  void *context);
void framer_push(Framer *framer, const uint8_t *bytes, size_t size, double now);

// Gives up on a frame that is not whole within 20 ms of its time on the wire, and looks again from
// its second byte. Returns when to call again.
double framer_expire(Framer *framer, double now);
// The same for all that it holds, when no more will follow.
void framer_flush(Framer *framer, double now);

#endif
