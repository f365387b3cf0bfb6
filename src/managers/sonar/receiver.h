// Turns the power in a sonar's bins into levels: blur across beams, gain, speckle and decibels.
#ifndef GHOSTPOOL_MANAGERS_SONAR_RECEIVER_H
#define GHOSTPOOL_MANAGERS_SONAR_RECEIVER_H

#include "managers/sonar/pinging.h"

// Loops over this many bins have a fixed length and no branches, so the compiler vectorizes them.
enum { BIN_LANES = 16, SPECKLES = 1024 };

// The share of the ping's power that comes back to each bin of one beam, before any loss.
typedef struct {
    float *bins;       // as many as the receiver's `stride`
    size_t first, end; // the rest are zero
} PowerRow;

typedef struct {
    const Pinging *pinging; // borrowed
    size_t stride;          // the bins, rounded up to a multiple of BIN_LANES
    PowerRow *rows;         // one for each beam, empty at first
    // In levels: for twice the power, for a power of one in each bin, and at random.
    float octave, *offsets, speckles[SPECKLES];
} Receiver;

void receiver_open(Receiver *receiver, const Pinging *pinging);
void receiver_close(Receiver *receiver);

// Once every row is filled. `levels` are the beam's own, and all zero.
void receiver_listen(const Receiver *receiver, size_t beam, uint8_t *levels);

// The levels that an echo loses if only this share of its power is left.
uint8_t receiver_loss(const Receiver *receiver, float share);

#endif
