// Addresses and socket set-up for the UDP and TCP transports. Private to this folder.
#ifndef GHOSTPOOL_LINK_SOCKET_H
#define GHOSTPOOL_LINK_SOCKET_H

#include "link/spec.h"

#include <netinet/in.h>
#include <stddef.h>
#include <sys/socket.h>

enum { LINK_MOST_ADDRESSES = 4, LINK_ADDRESS_TEXT = 80 };

typedef union {
    struct sockaddr any;
    struct sockaddr_in v4;
    struct sockaddr_in6 v6;
} LinkAddress;

// Fills up to LINK_MOST_ADDRESSES, IPv4 first, and returns how many: 0 with ERROR_LINK. May wait.
size_t link_resolve(const LinkSpec *spec, LinkAddress *addresses, Error *error);

socklen_t link_address_size(const LinkAddress *address);
bool link_address_equal(const LinkAddress *a, const LinkAddress *b);
void link_address_text(const LinkAddress *address, char text[LINK_ADDRESS_TEXT]);

// These give a non-blocking socket that is closed on exec, or -1 with errno or ERROR_LINK.
int link_socket_new(const LinkAddress *address, int type);
int link_socket_listen(const LinkSpec *spec, int type, Error *error);

void link_socket_close(int descriptor); // accepts -1
void link_socket_set(int descriptor, int level, int option, int value);

// Sends without delay, keeps little in the kernel, and notices a cut cable in about ten seconds.
void link_socket_tune_tcp(int descriptor);

// Sends to `address`, or to the connected peer if it is NULL. Returns 0 or an errno.
int link_socket_send(int descriptor, const LinkAddress *address, const void *bytes, size_t size);

#endif
