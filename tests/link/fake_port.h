// Makes a pty pass for a USB serial adapter, by standing in for the libc calls with which
// libserialport looks at /sys and at the modem lines. It does nothing until plugged in.
#ifndef GHOSTPOOL_TESTS_LINK_FAKE_PORT_H
#define GHOSTPOOL_TESTS_LINK_FAKE_PORT_H

#include <stdbool.h>

typedef struct {
    int modem_lines; // TIOCM_DTR and the like
    int unsent;      // what the kernel claims to hold
    bool in_break;
    int breaks;
} FakePort;

extern FakePort fake_port;

// Links `path` to the pty, as udev would to an adapter, and returns the device's end of the cable.
int fake_port_plug_in(const char *path);

#endif
