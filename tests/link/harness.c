#include "link/harness.h"

#include <arpa/inet.h>
#include <fcntl.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <unistd.h>

enum { TURN_MILLISECONDS = 5, PATIENCE_MILLISECONDS = 10000, NOBODY = 65534 };

#define APPEND(text, ...) snprintf((text) + strlen(text), sizeof(text) - strlen(text), __VA_ARGS__)

static void keep_line(void *context, const char *line) {
    Harness *harness = context;
    APPEND(harness->said, "%s\n", line);
}

static void keep_data(void *context, int peer, const uint8_t *bytes, size_t size, bool datagram) {
    Harness *harness = context;
    APPEND(harness->received[peer], "%.*s", (int)size, (const char *)bytes);
    if (datagram)
        APPEND(harness->events, "d%d", peer);
}

static void keep_peer(void *context, int peer, bool present) {
    Harness *harness = context;
    APPEND(harness->events, "%c%d", present ? '+' : '-', peer);
}

void harness_open(Harness *harness, const char *format, ...) {
    char spec[256];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(spec, sizeof spec, format, arguments);
    va_end(arguments);
    Error error = {0};
    *harness = (Harness){.link = link_open(spec, &(Notifier){keep_line, harness}, &error)};
    ck_assert_msg(harness->link, "%s", error.text);
}

static void turn_until(Harness *harness, double latest) {
    struct pollfd polls[LINK_MOST_POLLS];
    double wake_at = latest;
    size_t count = link_prepare(harness->link, polls, &wake_at);
    for (size_t i = 0; i < count; i++) {
        ck_assert(fcntl(polls[i].fd, F_GETFD) & FD_CLOEXEC);
        ck_assert(fcntl(polls[i].fd, F_GETFL) & O_NONBLOCK);
    }
    if (poll(polls, count, wake_at > harness->now ? TURN_MILLISECONDS : 0) == 0 &&
        wake_at < INFINITY)
        harness->now = fmax(harness->now, wake_at);
    harness->turns++;
    link_service(harness->link, polls, harness->now, &(LinkHandler){keep_data, keep_peer, harness});
}

void harness_turn(Harness *harness) {
    turn_until(harness, INFINITY);
}

void harness_run_for(Harness *harness, double seconds) {
    double end = harness->now + seconds;
    for (int turns = 0; harness->now < end; turns++) {
        ck_assert_msg(turns < 1000, "the link is spinning");
        turn_until(harness, end);
    }
}

int harness_times_said(const Harness *harness, const char *part) {
    int times = 0;
    for (const char *at = strstr(harness->said, part); at; at = strstr(at + 1, part))
        times++;
    return times;
}

void assert_open_fails(const char *part, const char *format, ...) {
    char spec[256];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(spec, sizeof spec, format, arguments);
    va_end(arguments);
    Error error = {0};
    ck_assert_ptr_null(link_open(spec, NULL, &error));
    ASSERT_CONTAINS(error.text, spec);
    ASSERT_CONTAINS(error.text, part);
    ck_assert_int_eq(error.kind, ERROR_LINK);
}

void send_text(int descriptor, const char *text) {
    ck_assert_int_eq(write(descriptor, text, strlen(text)), (ssize_t)strlen(text));
}

void assert_reads(int descriptor, const char *expected) {
    char text[256] = "";
    size_t length = 0;
    ssize_t size = 0;
    do {
        struct pollfd ready = {.fd = descriptor, .events = POLLIN};
        ck_assert_msg(poll(&ready, 1, PATIENCE_MILLISECONDS) == 1, "\"%s\" never came", expected);
        size = read(descriptor, text + length, sizeof text - 1 - length);
        ck_assert_int_ge(size, 0);
        length += (size_t)size;
    } while (size > 0 && length < strlen(expected));
    ck_assert_str_eq(text, expected);
}

void assert_nothing_to_read(int descriptor) {
    struct pollfd ready = {.fd = descriptor, .events = POLLIN};
    ck_assert_int_eq(poll(&ready, 1, TURN_MILLISECONDS), 0);
}

int make_pty(const char *path) {
    int master = posix_openpt(O_RDWR | O_NOCTTY);
    ck_assert_int_eq(unlockpt(master), 0);
    unlink(path);
    ck_assert_int_eq(symlink(ptsname(master), path), 0);
    return master;
}

static struct sockaddr_in loopback(int port) {
    return (struct sockaddr_in){.sin_family = AF_INET,
                                .sin_port = htons((uint16_t)port),
                                .sin_addr = {htonl(INADDR_LOOPBACK)}};
}

int bound_socket(int type, int *port) {
    int descriptor = socket(AF_INET, type, 0), reuse = type == SOCK_STREAM;
    struct sockaddr_in address = loopback(*port);
    socklen_t size = sizeof address;
    setsockopt(descriptor, SOL_SOCKET, SO_REUSEADDR, &reuse, sizeof reuse);
    ck_assert_int_eq(bind(descriptor, (struct sockaddr *)&address, size), 0);
    ck_assert_int_eq(getsockname(descriptor, (struct sockaddr *)&address, &size), 0);
    *port = ntohs(address.sin_port);
    return descriptor;
}

int connected_socket(int type, int port) {
    int descriptor = socket(AF_INET, type, 0);
    struct sockaddr_in address = loopback(port);
    ck_assert_int_eq(connect(descriptor, (struct sockaddr *)&address, sizeof address), 0);
    return descriptor;
}

int free_port(int type) {
    int port = 0;
    close(bound_socket(type, &port));
    return port;
}

void give_up_root(void) {
    if (geteuid() == 0)
        ck_assert_int_eq(seteuid(NOBODY), 0);
}

void take_back_root(void) {
    ck_assert_int_eq(seteuid(getuid()), 0);
}
