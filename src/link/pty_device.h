// A pty of our own and the symlink by which programs find it. Private to this folder.
#ifndef GHOSTPOOL_LINK_PTY_DEVICE_H
#define GHOSTPOOL_LINK_PTY_DEVICE_H

#include "base/error.h"

typedef struct {
    int master;    // non-blocking; -1 when closed. It polls as hung up while no program is there
    char name[32]; // of the programs' end, such as /dev/pts/3
} PtyDevice;

// Makes a raw pty and links `path` to it. Only a symlink that dangles or leads to a pty is
// replaced, and never one that another PtyDevice holds. Fails with ERROR_LINK, leaving it closed.
bool pty_device_open(PtyDevice *device, const char *path, Error *error);

// Removes the symlink too, if it is still this device's.
void pty_device_close(PtyDevice *device, const char *path);

// Discards what programs have not read, and makes the pty raw again if asked. False if a program
// has claimed the pty for itself (TIOCEXCL), which lasts beyond that program's death.
bool pty_device_reset(const PtyDevice *device, bool make_raw);

#endif
