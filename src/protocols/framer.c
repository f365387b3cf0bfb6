#include "protocols/framer.h"

#include <math.h>
#include <string.h>

// The rest of the 20 ms is left for the loop to wake.
static const double GRACE = 0.018;

void framer_start(Framer *framer, const Framing *framing, double seconds_per_byte, TakePiece *take,
                  void *context) {
    framer->framing = framing;
    framer->seconds_per_byte = seconds_per_byte > 0 ? seconds_per_byte : 10.0 / framing->usual_baud;
    framer->take = take;
    framer->context = context;
    framer->frames = framer->time_outs = framer->size = 0;
    framer->due = INFINITY;
}

// Partial frames that were due by `limit` are given up.
static void cut(Framer *self, double limit, double now) {
    size_t given = 0, at = 0;
    self->due = INFINITY;
    while (at < self->size) {
        Scan scan = self->framing->scan(self->bytes + at, self->size - at);
        if (scan.kind == SCAN_PARTIAL && self->size - at < LARGEST_FRAME) {
            double due = self->arrivals[at] + (double)scan.size * self->seconds_per_byte + GRACE;
            if (due > limit) {
                self->due = due;
                break;
            }
            self->time_outs++;
        }
        if (scan.kind != SCAN_FRAME) {
            at++;
            continue;
        }
        if (given < at)
            self->take(self->context, self->bytes + given, at - given, false, now);
        self->frames++;
        self->take(self->context, self->bytes + at, scan.size, true, now);
        given = at += scan.size;
    }
    if (given < at)
        self->take(self->context, self->bytes + given, at - given, false, now);
    if (at == 0)
        return;
    self->size -= at;
    memmove(self->bytes, self->bytes + at, self->size);
    memmove(self->arrivals, self->arrivals + at, self->size * sizeof *self->arrivals);
}

void framer_push(Framer *framer, const uint8_t *bytes, size_t size, double now) {
    for (const uint8_t *end = bytes + size; bytes < end;) {
        for (; bytes < end && framer->size < LARGEST_FRAME; framer->size++) {
            framer->bytes[framer->size] = *bytes++;
            framer->arrivals[framer->size] = now;
        }
        cut(framer, -INFINITY, now); // the rest of a late frame may be in the next read
    }
}

double framer_expire(Framer *framer, double now) {
    if (now >= framer->due)
        cut(framer, now, now);
    return framer->due;
}

void framer_flush(Framer *framer, double now) {
    cut(framer, INFINITY, now);
}
