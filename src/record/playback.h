// Plays a recording against a clock, with speed, pause and seek. `now` is the caller's clock, and a
// position is seconds since the recording's start.
#ifndef GHOSTPOOL_RECORD_PLAYBACK_H
#define GHOSTPOOL_RECORD_PLAYBACK_H

#include "record/recording.h"

typedef struct {
    Recording *recording; // borrowed
    double speed;
    bool paused, ended;
    // Private.
    double position, since; // the one, as it was at the other
    double skip_until;
    bool holds_next;
    Record next;
} Playback;

void playback_start(Playback *playback, Recording *recording, double speed, double now);

double playback_position(const Playback *playback, double now);
double playback_length(const Playback *playback);

void playback_set_speed(Playback *playback, double speed, double now);
void playback_pause(Playback *playback, bool paused, double now);

// The edits that were made before that position are given first.
void playback_seek(Playback *playback, double position, double now);

// Goes forward to there at once, giving all that lies between.
void playback_hurry(Playback *playback, double position, double now);

// The next record if it is due, until the next call. Else NULL, and it lowers `*wake_at`.
const Record *playback_next(Playback *playback, double now, double *wake_at);

#endif
