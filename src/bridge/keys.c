#include "bridge/keys.h"

#include <ctype.h>
#include <signal.h>
#include <unistd.h>

void keys_open(Keys *keys) {
    signal(SIGTSTP, SIG_IGN);
    signal(SIGTTIN, SIG_IGN);
    signal(SIGTTOU, SIG_IGN);
    keys->descriptor = -1;
    if (tcgetpgrp(STDIN_FILENO) != getpgrp() || tcgetattr(STDIN_FILENO, &keys->saved) != 0)
        return;
    struct termios at_once = keys->saved;
    at_once.c_lflag &= ~(tcflag_t)(ICANON | ECHO);
    at_once.c_cc[VMIN] = at_once.c_cc[VTIME] = 0;
    if (tcsetattr(STDIN_FILENO, TCSANOW, &at_once) == 0)
        keys->descriptor = STDIN_FILENO;
}

void keys_close(Keys *keys) {
    if (keys->descriptor >= 0)
        tcsetattr(keys->descriptor, TCSANOW, &keys->saved);
    keys->descriptor = -1;
}

int keys_read(Keys *keys) {
    unsigned char pressed[16];
    ssize_t count = read(keys->descriptor, pressed, sizeof pressed);
    if (count <= 0) // the terminal has gone, or another program reads it
        keys_close(keys);
    // An arrow or function key sends a sequence that ends in a letter.
    return count > 0 && pressed[0] != '\033' ? tolower(pressed[0]) : 0;
}
