// A bridge's round trip while 100 browsers watch its world, against a twin that nobody watches. The
// page's processes share the bridge's one core; the browsers, being elsewhere in life, do not.
#include "base/clock.h"
#include "base/maths.h"
#include "base/memory.h"
#include "bench/bench.h"
#include "bench/children.h"
#include "bench/robot.h"
#include "web/token.h"

#include <arpa/inet.h>
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum { BROWSERS = 100, ROUNDS = 21, TURNS = 2500, PORT = 17661 };
static const char HTTP[] = "127.0.0.1:17661";

// Shared with the browsers' process.
typedef struct {
    const char *world;
    char token[TOKEN_TEXT_SIZE];
    atomic_size_t watching, frames;
} Crowd;

static int open_browser(const Crowd *crowd) {
    int browser = socket(AF_INET, SOCK_STREAM, 0);
    struct sockaddr_in page = {AF_INET, htons(PORT), .sin_addr = {htonl(INADDR_LOOPBACK)}};
    require(connect(browser, (struct sockaddr *)&page, sizeof page) == 0, "reaching the page");
    dprintf(browser,
            "GET /events?world=%s HTTP/1.1\r\nHost: pool\r\nAuthorization: Bearer %s\r\n\r\n",
            crowd->world, crowd->token);
    return browser;
}

static void run_browsers(const void *argument) {
    Crowd *crowd = (Crowd *)argument;
    pin_to_one_core(false);
    struct pollfd browsers[BROWSERS];
    bool watching[BROWSERS] = {0};
    for (size_t i = 0; i < BROWSERS; i++)
        browsers[i] = (struct pollfd){open_browser(crowd), POLLIN, 0};
    char bytes[1 << 16];
    while (poll(browsers, BROWSERS, -1) > 0) {
        for (size_t i = 0; i < BROWSERS; i++) {
            ssize_t size = browsers[i].revents ? read(browsers[i].fd, bytes, sizeof bytes) : 0;
            require(size > 0 || !browsers[i].revents, "keeping a browser's stream");
            if (!memmem(bytes, (size_t)size, "event: frame", strlen("event: frame")))
                continue;
            crowd->frames++;
            crowd->watching += !watching[i];
            watching[i] = true;
        }
        clock_sleep_until(clock_now() + 0.02); // or each write would wake them on the timed core
    }
}

// Returns the seconds that it took.
static double time_turns(Robot *robot, double *times) {
    double start = clock_now(), before = start;
    for (size_t turn = 0; turn < TURNS; turn++) {
        robot_round_trip(robot, turn);
        double now = clock_now();
        times[turn] = now - before;
        before = now;
    }
    return before - start;
}

// The browsers are there only for the watched bridge's turns, so the baseline bears none of them.
static void compare(const char *title, Crowd *crowd) {
    enum { ALL = ROUNDS * TURNS };
    Robot robots[] = {{.descriptor = open_pty("alone")}, {.descriptor = open_pty("watched")}};
    double *times[] = {memory_new(ALL, sizeof(double)), memory_new(ALL, sizeof(double))};
    double spent[2] = {0}, ratios[ROUNDS], frames = 0;
    for (size_t round = 0; round < ROUNDS; round++) {
        spent[0] += time_turns(&robots[0], times[0] + round * TURNS);
        crowd->watching = 0;
        start_function(run_browsers, crowd);
        for (double limit = clock_now() + 20; crowd->watching < BROWSERS;) {
            require(clock_now() < limit, "every browser getting a frame");
            clock_sleep_until(clock_now() + 0.01);
        }
        crowd->frames = 0;
        spent[1] += time_turns(&robots[1], times[1] + round * TURNS);
        frames += (double)crowd->frames;
        stop_newest_children(1);
        // The machine's speed drifts, so each round is held to its own baseline.
        ratios[round] = quantile(times[1] + round * TURNS, TURNS, 0.5) /
                        quantile(times[0] + round * TURNS, TURNS, 0.5);
        clock_sleep_until(clock_now() + 0.3); // for the page to see them go
    }
    printf("\n%-56s %9s %9s %9s\n", title, "median", "99 %", "mean");
    for (size_t i = 0; i < 2; i++) {
        robot_require_fused(&robots[i]);
        printf("  %-54s %6.0f us %6.0f us %6.0f us\n", i ? "100 browsers" : "no page",
               quantile(times[i], ALL, 0.5) * 1e6, quantile(times[i], ALL, 0.99) * 1e6,
               spent[i] / ALL * 1e6);
        free(times[i]);
        close(robots[i].descriptor);
    }
    judge("the browsers add", 100 * (quantile(ratios, ROUNDS, 0.5) - 1), 10, " %");
    judge("time between a browser's frames", 1e3 * spent[1] * BROWSERS / frames, 150, " ms");
    stop_children();
}

static void start_served_bridge(const char *state, const char *listen, const char *link,
                                bool page) {
    char identity[32];
    snprintf(identity, sizeof identity, "%s/admin.key", state);
    start_ghostpool((const char *[]){"serve", "--state", state, "--listen", listen,
                                     page ? "--http" : NULL, HTTP, NULL});
    run_ghostpool((const char *[]){"world", "create", "w", "watched.yaml", "--as", identity, NULL});
    run_ghostpool((const char *[]){"token", "--as", identity, NULL});
    start_ghostpool(
        (const char *[]){"bridge", "--as", identity, "--world", "w", "--link", link, NULL});
}

BENCH_CASE(browsers, "browsers") {
    Crowd *crowd =
        mmap(NULL, sizeof *crowd, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    require(crowd != MAP_FAILED, "sharing memory");
    Error error;
    write_ring_scene("watched.yaml", 0, 1);
    pin_to_one_core(true);

    start_ghostpool((const char *[]){"bridge", "watched.yaml", "--link", "pty:alone", NULL});
    start_ghostpool(
        (const char *[]){"bridge", "watched.yaml", "--link", "pty:watched", "--http", HTTP, NULL});
    require(token_keep("ghostpool/page-token", crowd->token, &error), "reading the bridge's token");
    crowd->world = "twin-burger-1995"; // the name in the scene
    compare("Eight ranges, with bridge --http, on one core", crowd);

    start_served_bridge("state-alone", "tcp://127.0.0.1:17662", "pty:alone", false);
    start_served_bridge("state-watched", "tcp://127.0.0.1:17663", "pty:watched", true);
    Identity admin;
    require(identity_read("state-watched/admin.key", &admin, &error), "reading the admin's token");
    memcpy(crowd->token, admin.token, sizeof admin.token);
    crowd->world = "admin/w";
    compare("Eight ranges, with serve --http, on one core", crowd);
    munmap(crowd, sizeof *crowd);
}
