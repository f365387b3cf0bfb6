// Single key presses from the terminal, without ever waiting for it.
#ifndef GHOSTPOOL_BRIDGE_KEYS_H
#define GHOSTPOOL_BRIDGE_KEYS_H

#include <termios.h>

typedef struct {
    int descriptor; // to poll; -1 unless standard input is a terminal with us in its foreground
    struct termios saved;
} Keys;

// Also keeps the terminal from suspending the process, which would leave the robot unanswered.
void keys_open(Keys *keys);
void keys_close(Keys *keys);

// Call when the descriptor is readable. Returns the key in lower case, or 0.
int keys_read(Keys *keys);

#endif
