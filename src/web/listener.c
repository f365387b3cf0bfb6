#include "web/listener.h"

#include "base/text.h"

#include <errno.h>
#include <netdb.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

// So that a browser that falls behind gets the newest frame next, and not a backlog of old ones.
enum { MOST_UNSENT_BYTES = 16 << 10 };

static const struct in6_addr *as_ipv6(const WebAddress *address) {
    return address->socket.ss_family == AF_INET6
               ? &((const struct sockaddr_in6 *)&address->socket)->sin6_addr
               : NULL;
}

static uint32_t as_ipv4(const WebAddress *address) {
    return ntohl(((const struct sockaddr_in *)&address->socket)->sin_addr.s_addr);
}

static bool is_loopback(const WebAddress *address) {
    const struct in6_addr *six = as_ipv6(address);
    return six ? IN6_IS_ADDR_LOOPBACK(six) : as_ipv4(address) >> 24 == IN_LOOPBACKNET;
}

static bool is_everywhere(const WebAddress *address) {
    const struct in6_addr *six = as_ipv6(address);
    return six ? IN6_IS_ADDR_UNSPECIFIED(six) : as_ipv4(address) == INADDR_ANY;
}

static bool resolve(const char *listen, WebAddress *address, Error *error) {
    const char *colon = strrchr(listen, ':'), *port = colon ? colon + 1 : listen;
    int length = colon ? (int)(colon - listen) : 0, brackets = listen[0] == '[' && length > 2;
    size_t digits = strspn(port, "0123456789");
    if (digits == 0 || digits > 5 || port[digits] || strtol(port, NULL, 10) > 65535 ||
        strchr(listen, '/') || length >= (int)sizeof address->host)
        return FAIL(error, ERROR_INPUT,
                    "'%s' is not an address for --http; write HOST:PORT, as in 127.0.0.1:8080",
                    listen);
    char host[sizeof address->host] = "127.0.0.1";
    if (length > 0)
        snprintf(host, sizeof host, "%.*s", length - 2 * brackets, listen + brackets);
    snprintf(address->host, sizeof address->host, brackets ? "[%s]" : "%s", host);
    struct addrinfo *found = NULL, hints = {.ai_family = brackets ? AF_INET6 : AF_INET,
                                            .ai_socktype = SOCK_STREAM};
    int failure = getaddrinfo(host, port, &hints, &found);
    if (failure)
        return FAIL(error, ERROR_INPUT, "cannot find '%s' for --http (%s); give its IP address",
                    host, gai_strerror(failure));
    memcpy(&address->socket, found->ai_addr, address->size = found->ai_addrlen);
    freeaddrinfo(found);
    return true;
}

static bool is_url(const char *text) {
    return (strncmp(text, "http://", 7) == 0 || strncmp(text, "https://", 8) == 0) &&
           strlen(text) < ADDRESS_SIZE - 1 && text_is_printable(text) && !strpbrk(text, "\" #?");
}

bool listener_plan(const WebOptions *options, WebAddress *address, Error *error) {
    if (!options->certificate != !options->key)
        return FAIL(error, ERROR_INPUT, "TLS needs both --tls-cert FILE and --tls-key FILE");
    if (options->public_address && !is_url(options->public_address))
        return FAIL(error, ERROR_INPUT, "'%s' is not a URL; write https://HOST:PORT/",
                    options->public_address);
    if (!resolve(options->listen, address, error))
        return false;
    if (!is_loopback(address) && !options->certificate && !options->insecure)
        return FAIL(error, ERROR_INPUT,
                    "--http %s goes beyond this computer, where others could read the tokens; give "
                    "--tls-cert and --tls-key, or --http-insecure on a network that you trust",
                    options->listen);
    if (is_everywhere(address))
        gethostname(address->host, sizeof address->host - 1);
    return true;
}

static void write_url(const WebOptions *options, WebAddress *address, int listener,
                      char url[ADDRESS_SIZE]) {
    const char *given = options->public_address;
    char port[8] = "";
    getsockname(listener, (struct sockaddr *)&address->socket, &address->size);
    getnameinfo((struct sockaddr *)&address->socket, address->size, NULL, 0, port, sizeof port,
                NI_NUMERICSERV);
    if (given)
        snprintf(url, ADDRESS_SIZE, "%s%s", given, given[strlen(given) - 1] == '/' ? "" : "/");
    else
        snprintf(url, ADDRESS_SIZE, "http%s://%s:%s/", options->certificate ? "s" : "",
                 address->host, port);
}

int listener_open(const WebOptions *options, char url[ADDRESS_SIZE], Error *error) {
    WebAddress address = {0};
    if (!listener_plan(options, &address, error))
        return -1;
    int listener = socket(address.socket.ss_family, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
    if (listener >= 0 &&
        setsockopt(listener, SOL_SOCKET, SO_REUSEADDR, &(int){1}, sizeof(int)) == 0 &&
        bind(listener, (struct sockaddr *)&address.socket, address.size) == 0 &&
        listen(listener, 1024) == 0) {
        setsockopt(listener, IPPROTO_TCP, TCP_NOTSENT_LOWAT, &(int){MOST_UNSENT_BYTES},
                   sizeof(int));
        write_url(options, &address, listener, url);
        return listener;
    }
    error_set(error, ERROR_LINK, "cannot serve the page on %s: %s", options->listen,
              strerror(errno));
    if (listener >= 0)
        close(listener);
    return -1;
}
