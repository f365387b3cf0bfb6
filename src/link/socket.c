#include "link/socket.h"

#include <errno.h>
#include <netdb.h>
#include <netinet/tcp.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

enum { BACKLOG = 16, TCP_SEND_BUFFER = 65536, KEEPALIVE_IDLE_SECONDS = 5, KEEPALIVE_PROBES = 5 };

static size_t take_family(const struct addrinfo *found, int family, LinkAddress *addresses,
                          size_t count) {
    for (; found && count < LINK_MOST_ADDRESSES; found = found->ai_next)
        if (found->ai_family == family)
            memcpy(&addresses[count++], found->ai_addr, found->ai_addrlen);
    return count;
}

size_t link_resolve(const LinkSpec *spec, LinkAddress *addresses, Error *error) {
    char port[16];
    snprintf(port, sizeof port, "%d", spec->port);
    struct addrinfo *found = NULL, hints = {.ai_socktype = SOCK_DGRAM, .ai_flags = AI_NUMERICSERV};
    int failure = getaddrinfo(spec->host, port, &hints, &found);
    size_t count = 0;
    if (!failure) {
        // Devices and their clients mean 127.0.0.1 by "localhost".
        count = take_family(found, AF_INET6, addresses, take_family(found, AF_INET, addresses, 0));
        freeaddrinfo(found);
    }
    if (count == 0)
        error_set(error, ERROR_LINK, "cannot find the host '%s' (%s); check it, or give an address",
                  spec->host, gai_strerror(failure ? failure : EAI_FAMILY));
    return count;
}

socklen_t link_address_size(const LinkAddress *address) {
    return address->any.sa_family == AF_INET ? sizeof address->v4 : sizeof address->v6;
}

bool link_address_equal(const LinkAddress *a, const LinkAddress *b) {
    if (a->any.sa_family != b->any.sa_family)
        return false;
    if (a->any.sa_family == AF_INET)
        return a->v4.sin_port == b->v4.sin_port && a->v4.sin_addr.s_addr == b->v4.sin_addr.s_addr;
    return a->v6.sin6_port == b->v6.sin6_port && a->v6.sin6_scope_id == b->v6.sin6_scope_id &&
           IN6_ARE_ADDR_EQUAL(&a->v6.sin6_addr, &b->v6.sin6_addr);
}

void link_address_text(const LinkAddress *address, char text[LINK_ADDRESS_TEXT]) {
    char host[64] = "?", port[8] = "?";
    getnameinfo(&address->any, link_address_size(address), host, sizeof host, port, sizeof port,
                NI_NUMERICHOST | NI_NUMERICSERV);
    snprintf(text, LINK_ADDRESS_TEXT, address->any.sa_family == AF_INET ? "%s:%s" : "[%s]:%s", host,
             port);
}

int link_socket_new(const LinkAddress *address, int type) {
    return socket(address->any.sa_family, type | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
}

static void explain_listen_failure(const LinkSpec *spec, int cause, Error *error) {
    if (cause == EADDRINUSE)
        error_set(error, ERROR_LINK,
                  "port %d is in use; stop the program that has it, or choose another", spec->port);
    else if (cause == EADDRNOTAVAIL)
        error_set(error, ERROR_LINK,
                  "%s is not an address of this computer; listen on 0.0.0.0 or 127.0.0.1, or use "
                  "%s to reach another",
                  spec->host, spec->kind == LINK_UDPIN ? "udpout" : "tcpout");
    else
        error_set(error, ERROR_LINK, "cannot listen: %s%s", strerror(cause),
                  cause == EACCES ? "; choose a port above 1023" : "");
}

int link_socket_listen(const LinkSpec *spec, int type, Error *error) {
    LinkAddress addresses[LINK_MOST_ADDRESSES];
    if (!link_resolve(spec, addresses, error))
        return -1;
    int descriptor = link_socket_new(addresses, type);
    // TCP needs this to restart at once. On UDP it would let two programs share a port unawares.
    if (descriptor >= 0 && type == SOCK_STREAM)
        link_socket_set(descriptor, SOL_SOCKET, SO_REUSEADDR, 1);
    if (descriptor >= 0 && bind(descriptor, &addresses->any, link_address_size(addresses)) == 0 &&
        (type != SOCK_STREAM || listen(descriptor, BACKLOG) == 0))
        return descriptor;
    explain_listen_failure(spec, errno, error);
    link_socket_close(descriptor);
    return -1;
}

void link_socket_close(int descriptor) {
    if (descriptor >= 0)
        close(descriptor);
}

void link_socket_set(int descriptor, int level, int option, int value) {
    setsockopt(descriptor, level, option, &value, sizeof value);
}

void link_socket_tune_tcp(int descriptor) {
    link_socket_set(descriptor, IPPROTO_TCP, TCP_NODELAY, 1);
    link_socket_set(descriptor, SOL_SOCKET, SO_SNDBUF, TCP_SEND_BUFFER);
    link_socket_set(descriptor, SOL_SOCKET, SO_KEEPALIVE, 1);
    link_socket_set(descriptor, IPPROTO_TCP, TCP_KEEPIDLE, KEEPALIVE_IDLE_SECONDS);
    link_socket_set(descriptor, IPPROTO_TCP, TCP_KEEPINTVL, 1);
    link_socket_set(descriptor, IPPROTO_TCP, TCP_KEEPCNT, KEEPALIVE_PROBES);
}

int link_socket_send(int descriptor, const LinkAddress *address, const void *bytes, size_t size) {
    ssize_t sent = sendto(descriptor, bytes, size, MSG_NOSIGNAL, address ? &address->any : NULL,
                          address ? link_address_size(address) : 0);
    return sent < 0 ? errno : 0;
}
