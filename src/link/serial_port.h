// One open serial device: a real port through libserialport, or a pty, which that library refuses.
#ifndef GHOSTPOOL_LINK_SERIAL_PORT_H
#define GHOSTPOOL_LINK_SERIAL_PORT_H

#include "base/error.h"

#include <stddef.h>

typedef struct {
    int descriptor;       // non-blocking; -1 when closed
    struct sp_port *real; // NULL for a pty
} SerialPort;

// Follows symlinks, locks the device, and sets it to raw 8N1 with no flow control and with DTR and
// RTS on. Fails with ERROR_LINK, leaving the port closed.
bool serial_port_open(SerialPort *port, const char *path, int baud, Error *error);

// Discards what a real port has not sent, so as not to wait for it.
void serial_port_close(SerialPort *port);

size_t serial_port_bytes_unsent(const SerialPort *port);

// Starting a break waits for unsent bytes, so let them go first. A pty has no breaks.
void serial_port_set_break(const SerialPort *port, bool on);

typedef struct {
    char path[128];
    char description[256]; // printable; for USB, with the maker, the ids and the serial number
} SerialPortInfo;

// Lists this computer's real ports, by path. `*ports` is the caller's to free(). Fails with
// ERROR_LINK.
bool serial_port_list(SerialPortInfo **ports, size_t *count, Error *error);

#endif
