#include "link/spec.h"

#include "base/text.h"

#include <arpa/inet.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { SLOWEST_BAUD = 50, FASTEST_BAUD = 12000000, HIGHEST_PORT = 65535 };

// In the order of LinkKind.
static const char *const KINDS[] = {"serial", "pty", "udpin", "udpout", "tcpin", "tcpout", NULL};

static bool copy_part(char *to, size_t size, const char *start, const char *end) {
    if ((size_t)(end - start) >= size)
        return false;
    snprintf(to, size, "%.*s", (int)(end - start), start);
    return true;
}

static bool made_of(const char *text, const char *characters) {
    return *text && text[strspn(text, characters)] == '\0';
}

static bool read_whole_number(const char *text, int low, int high, int *number) {
    long value = made_of(text, "0123456789") ? strtol(text, NULL, 10) : -1;
    *number = (int)value;
    return value >= low && value <= high;
}

static bool parse_kind(const char *text, LinkSpec *spec, Error *error) {
    char word[64], advice[128];
    snprintf(word, sizeof word, "%.*s", (int)strcspn(text, ":"), text);
    int kind = text_find(word, KINDS);
    if (kind >= 0) {
        spec->kind = (LinkKind)kind;
        return true;
    }
    if (strchr(word, '/'))
        return FAIL(error, ERROR_INPUT, "a path needs a kind; write serial:PATH:BAUD or pty:PATH");
    if (strcasecmp(word, "udp") == 0 || strcasecmp(word, "tcp") == 0) {
        const char *protocol = strcasecmp(word, "udp") == 0 ? "udp" : "tcp";
        return FAIL(error, ERROR_INPUT,
                    "'%s' has no direction; use '%sin' to listen or '%sout' to connect", word,
                    protocol, protocol);
    }
    text_suggest(word, KINDS, advice, sizeof advice);
    return FAIL(error, ERROR_INPUT, "'%s' is not a kind of link; %s", word, advice);
}

static bool parse_path(const char *start, const char *end, LinkSpec *spec, Error *error) {
    if (start == end)
        return FAIL(error, ERROR_INPUT, "the path is missing; write %s",
                    spec->kind == LINK_PTY ? "pty:PATH" : "serial:PATH:BAUD");
    if (!copy_part(spec->path, sizeof spec->path, start, end))
        return FAIL(error, ERROR_INPUT, "the path is too long; keep it under %zu bytes",
                    sizeof spec->path);
    return true;
}

// The last colon starts the rate, since names in /dev/serial/by-path hold colons of their own.
static bool parse_serial(const char *rest, LinkSpec *spec, Error *error) {
    const char *colon = strrchr(rest, ':');
    if (!colon || !colon[1])
        return FAIL(error, ERROR_INPUT,
                    "the baud rate is missing; write serial:PATH:BAUD, such as "
                    "serial:/dev/ttyUSB0:115200");
    if (!read_whole_number(colon + 1, SLOWEST_BAUD, FASTEST_BAUD, &spec->baud))
        return FAIL(error, ERROR_INPUT,
                    "'%.40s' is not a baud rate; end with one from %d to %d, such as :115200",
                    colon + 1, SLOWEST_BAUD, FASTEST_BAUD);
    return parse_path(rest, colon, spec, error);
}

static bool check_ipv6(const char *host, Error *error) {
    char unscoped[64];
    struct in6_addr address;
    snprintf(unscoped, sizeof unscoped, "%.*s", (int)strcspn(host, "%"), host);
    if (inet_pton(AF_INET6, unscoped, &address) != 1)
        return FAIL(error, ERROR_INPUT, "'%s' is not an IPv6 address; write one like [::1]", host);
    return true;
}

static bool check_host(const char *host, Error *error) {
    struct in_addr address;
    if (strpbrk(host, "/ \t"))
        return FAIL(error, ERROR_INPUT, "'%s' is not a host; leave out slashes and spaces", host);
    if (strpbrk(host, ":[]"))
        return FAIL(error, ERROR_INPUT,
                    "'%s' is not a host; put an IPv6 address in brackets, like [::1]:9092", host);
    // The resolver would take "192.168.2" for 192.168.0.2.
    if (made_of(host, "0123456789.") && inet_pton(AF_INET, host, &address) != 1)
        return FAIL(error, ERROR_INPUT,
                    "'%s' is not an IPv4 address; write four numbers from 0 to 255", host);
    return true;
}

static bool parse_endpoint(const char *rest, LinkSpec *spec, Error *error) {
    const char *kind = KINDS[spec->kind], *colon = strrchr(rest, ':');
    if (!colon || colon == rest || !colon[1] || strchr(colon, ']'))
        return FAIL(error, ERROR_INPUT,
                    "it needs a host and a port; write %s:HOST:PORT, such as %s:127.0.0.1:9092",
                    kind, kind);
    if (!read_whole_number(colon + 1, 1, HIGHEST_PORT, &spec->port))
        return FAIL(error, ERROR_INPUT, "'%.40s' is not a port; use a number from 1 to %d",
                    colon + 1, HIGHEST_PORT);
    bool bracketed = rest[0] == '[' && colon[-1] == ']';
    if (!copy_part(spec->host, sizeof spec->host, rest + bracketed, colon - bracketed))
        return FAIL(error, ERROR_INPUT, "the host is too long; keep it under %zu bytes",
                    sizeof spec->host);
    return bracketed ? check_ipv6(spec->host, error) : check_host(spec->host, error);
}

static bool parse(const char *text, LinkSpec *spec, Error *error) {
    if (!parse_kind(text, spec, error))
        return false;
    const char *colon = strchr(text, ':'), *rest = colon ? colon + 1 : "";
    if (spec->kind == LINK_SERIAL)
        return parse_serial(rest, spec, error);
    if (spec->kind == LINK_PTY)
        return parse_path(rest, rest + strlen(rest), spec, error);
    return parse_endpoint(rest, spec, error);
}

bool link_spec_parse(const char *text, LinkSpec *spec, Error *error) {
    *spec = (LinkSpec){0};
    if (parse(text, spec, error))
        return true;
    error_prefix(error, "link '%.200s': ", text);
    return false;
}
