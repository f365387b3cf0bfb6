// A bridge with a replica of a world that is 150 ms away each way, against one with its own world.
#include "base/clock.h"
#include "base/maths.h"
#include "base/memory.h"
#include "bench/bench.h"
#include "bench/children.h"
#include "bench/race.h"
#include "bench/robot.h"

#include <arpa/inet.h>
#include <netinet/tcp.h>
#include <stdio.h>
#include <unistd.h>

enum { SERVER_PORT = 17741, OCEAN_PORT = 17742, MOST_UNDER_WAY = 4096 };
static const double DELAY = 0.15;

typedef struct {
    double due;
    int to;
    ssize_t size;
    char bytes[4096];
} Parcel;

static struct sockaddr_in loopback(uint16_t port) {
    return (struct sockaddr_in){AF_INET, htons(port), .sin_addr = {htonl(INADDR_LOOPBACK)}};
}

// Until either end hangs up.
static void carry(int near, int far) {
    static Parcel parcels[MOST_UNDER_WAY];
    struct pollfd ends[] = {{near, POLLIN, 0}, {far, POLLIN, 0}};
    for (size_t first = 0, end = 0;;) {
        clock_poll_until(ends, 2, first < end ? parcels[first % MOST_UNDER_WAY].due : INFINITY);
        for (size_t i = 0; i < 2 && end - first < MOST_UNDER_WAY; i++) {
            if (!ends[i].revents)
                continue;
            Parcel *parcel = &parcels[end++ % MOST_UNDER_WAY];
            parcel->due = clock_now() + DELAY;
            parcel->to = ends[1 - i].fd;
            if ((parcel->size = read(ends[i].fd, parcel->bytes, sizeof parcel->bytes)) <= 0)
                return;
        }
        for (; first < end && parcels[first % MOST_UNDER_WAY].due <= clock_now(); first++) {
            const Parcel *parcel = &parcels[first % MOST_UNDER_WAY];
            send(parcel->to, parcel->bytes, (size_t)parcel->size, MSG_NOSIGNAL);
        }
    }
}

static void run_ocean(const void *listener) {
    struct sockaddr_in server = loopback(SERVER_PORT);
    for (int near; (near = accept(*(const int *)listener, NULL, NULL)) >= 0; close(near)) {
        int far = socket(AF_INET, SOCK_STREAM, 0);
        require(far >= 0 && connect(far, (struct sockaddr *)&server, sizeof server) == 0,
                "reaching the server");
        setsockopt(near, IPPROTO_TCP, TCP_NODELAY, &(int){1}, sizeof(int));
        setsockopt(far, IPPROTO_TCP, TCP_NODELAY, &(int){1}, sizeof(int));
        carry(near, far);
        close(far);
    }
}

static void start_ocean(void) {
    struct sockaddr_in own = loopback(OCEAN_PORT);
    int listener = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
    require(listener >= 0 &&
                setsockopt(listener, SOL_SOCKET, SO_REUSEADDR, &(int){1}, sizeof(int)) == 0 &&
                bind(listener, (struct sockaddr *)&own, sizeof own) == 0 &&
                listen(listener, 4) == 0,
            "listening for the bridge");
    start_function(run_ocean, &listener);
    close(listener);
}

static void compare(bool pinned) {
    char server[32], ocean[32];
    snprintf(server, sizeof server, "tcp://127.0.0.1:%d", SERVER_PORT);
    snprintf(ocean, sizeof ocean, "tcp://127.0.0.1:%d", OCEAN_PORT);
    pin_to_one_core(pinned);
    start_ocean();
    start_ghostpool((const char *[]){"serve", "--state", "afar", "--listen", server, NULL});
    if (pinned)
        run_ghostpool(
            (const char *[]){"world", "create", "w", "afar.yaml", "--as", "afar/admin.key", NULL});
    start_ghostpool((const char *[]){"bridge", "afar.yaml", "--link", "pty:own", NULL});
    start_ghostpool((const char *[]){"bridge", "--as", "afar/admin.key", "--world", "w", "--server",
                                     ocean, "--local", "--link", "pty:local", NULL});
    Robot robots[] = {{.descriptor = open_pty("own")}, {.descriptor = open_pty("local")}};
    Contender contenders[] = {
        {.name = "bridge with its own world", robot_round_trip, &robots[0]},
        {.name = "bridge --local, 150 ms each way from its world", robot_round_trip, &robots[1]}};
    race(pinned ? "Eight ranges from a replica, on one core"
                : "Eight ranges from a replica, unpinned",
         contenders, COUNT_OF(contenders), 10000);
    require(robots[1].virtual_readings > robots[1].readings / 10 &&
                robots[1].stale_readings < robots[1].readings / 100,
            "the readings were fused");
    judge("against its own world", contenders[1].median / contenders[0].median, 1.2, "x");
    stop_children();
}

BENCH_CASE(afar, "afar") {
    write_ring_scene("afar.yaml", 0, 1);
    compare(true);
    compare(false);
}
