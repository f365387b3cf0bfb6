// Finds one protocol's frames in what each of a link's peers sends.
#ifndef GHOSTPOOL_BRIDGE_FRAME_READER_H
#define GHOSTPOOL_BRIDGE_FRAME_READER_H

#include "bridge/wire.h"
#include "protocols/framer.h"

typedef struct {
    int peer; // whose piece is being taken
    Framer framers[LINK_MOST_PEERS];
} FrameReader;

// The arguments are framer_start's.
void frame_reader_start(FrameReader *reader, const Framing *framing, double seconds_per_byte,
                        TakePiece *take, void *context);

void frame_reader_push(FrameReader *reader, int peer, const uint8_t *bytes, size_t size,
                       double now);
// Gives up on a frame that the peer has begun.
void frame_reader_flush(FrameReader *reader, int peer, double now);
// Returns when to call again.
double frame_reader_expire(FrameReader *reader, double now);

// For one who needs only the pieces.
Listener frame_reader_listener(FrameReader *reader);

uint64_t frame_reader_frames(const FrameReader *reader);
uint64_t frame_reader_time_outs(const FrameReader *reader);

#endif
