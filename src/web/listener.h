// Where the page is served, and whether that is safe.
#ifndef GHOSTPOOL_WEB_LISTENER_H
#define GHOSTPOOL_WEB_LISTENER_H

#include "net/identity.h"

#include <sys/socket.h>

// What is not given is NULL.
typedef struct {
    const char *listen;            // HOST:PORT, [IPV6]:PORT, or PORT on loopback; NULL for no page
    const char *certificate, *key; // PEM files
    bool insecure;                 // plain HTTP may go beyond loopback
    const char *public_address;    // a URL, for links
} WebOptions;

typedef struct {
    struct sockaddr_storage socket;
    socklen_t size;
    char host[256]; // as a link has it
} WebAddress;

// Checks the options, and opens nothing. Fails with ERROR_INPUT.
bool listener_plan(const WebOptions *options, WebAddress *address, Error *error);

// The listening socket, and the page's URL, which ends in a slash. -1 with the error.
int listener_open(const WebOptions *options, char url[ADDRESS_SIZE], Error *error);

#endif
