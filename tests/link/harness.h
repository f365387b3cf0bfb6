// Runs a link in a real poll loop and keeps what it reports. Its clock is virtual: it jumps to the
// link's next wake-up when no descriptor is ready, so tests do not wait out retries.
#ifndef GHOSTPOOL_TESTS_LINK_HARNESS_H
#define GHOSTPOOL_TESTS_LINK_HARNESS_H

#include "link/link.h"
#include "support/suite.h"

typedef struct {
    Link *link;
    double now;
    int turns;
    char received[LINK_MOST_PEERS][256];
    char events[1024]; // "+0" for a peer that came, "-0" one that went, "d0" a datagram
    char said[8192];
} Harness;

void harness_open(Harness *harness, const char *format, ...) PRINTF_LIKE(2, 3);
void harness_turn(Harness *harness);
void harness_run_for(Harness *harness, double seconds);
int harness_times_said(const Harness *harness, const char *part);

#define RUN_UNTIL(harness, condition)                                                              \
    for (int turns_left = 2000; !(condition); harness_turn(harness))                               \
    ck_assert_msg(turns_left-- > 0, "never came true: %s", #condition)
#define RUN_UNTIL_EQUAL(harness, text, expected) RUN_UNTIL(harness, strcmp(text, expected) == 0)

// Opening must fail with ERROR_LINK and a message that holds `part`.
void assert_open_fails(const char *part, const char *format, ...) PRINTF_LIKE(2, 3);

void send_text(int descriptor, const char *text);
void assert_reads(int descriptor, const char *expected);
void assert_nothing_to_read(int descriptor);

// Makes a pty, links `path` to it, and returns the master.
int make_pty(const char *path);

// Sockets on 127.0.0.1. A `*port` of 0 is replaced by a free one.
int bound_socket(int type, int *port);
int connected_socket(int type, int port);
int free_port(int type);

// Root ignores permissions, so this makes it nobody until take_back_root().
void give_up_root(void);
void take_back_root(void);

#endif
