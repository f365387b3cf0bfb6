// The text that names a link, such as "serial:/dev/ttyUSB0:115200" or "udpin:[::1]:9092".
#ifndef GHOSTPOOL_LINK_SPEC_H
#define GHOSTPOOL_LINK_SPEC_H

#include "base/error.h"

typedef enum { LINK_SERIAL, LINK_PTY, LINK_UDPIN, LINK_UDPOUT, LINK_TCPIN, LINK_TCPOUT } LinkKind;

typedef struct {
    LinkKind kind;
    char path[512]; // serial, pty
    int baud;       // serial; else 0
    char host[256]; // UDP, TCP; without brackets
    int port;
} LinkSpec;

// Checks the spelling alone: it touches no file and resolves no name. Fails with ERROR_INPUT.
bool link_spec_parse(const char *text, LinkSpec *spec, Error *error);

#endif
