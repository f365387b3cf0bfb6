// A bridge's page on one end of a pair of sockets. A zero byte in the input ends a chunk.
#include "fuzz/support/fuzz.h"
#include "fuzz/universe/parts.h"
#include "web/front.h"

#include <netinet/in.h>
#include <string.h>
#include <unistd.h>

#define TOKEN "gp1_AAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA"

typedef struct {
    Front front;
    struct MHD_Daemon *daemon;
    int browser;
    size_t heard_size;
    char heard[1 << 18];
} Visit;

static void take_turns(Visit *visit) {
    for (int i = 0; i < 3; i++) {
        visit->front.now += 0.1;
        judge_visitors(&visit->front);
        wake_exchanges(&visit->front);
        MHD_run(visit->daemon);
        ssize_t got = read(visit->browser, visit->heard + visit->heard_size,
                           sizeof visit->heard - visit->heard_size);
        visit->heard_size += got > 0 ? (size_t)got : 0;
    }
}

static void connect_browser(Visit *visit) {
    visit->daemon = MHD_start_daemon(
        MHD_USE_NO_LISTEN_SOCKET | MHD_ALLOW_SUSPEND_RESUME, 0, NULL, NULL, route_request,
        &visit->front, MHD_OPTION_NOTIFY_COMPLETED, conclude_request, &visit->front,
        MHD_OPTION_NOTIFY_CONNECTION, note_connection, &visit->front, MHD_OPTION_END);
    int ends[2];
    REQUIRE(visit->daemon && socketpair(AF_UNIX, SOCK_STREAM | SOCK_NONBLOCK, 0, ends) == 0);
    struct sockaddr_in6 address = {.sin6_family = AF_INET6, .sin6_addr = IN6ADDR_LOOPBACK_INIT};
    REQUIRE(MHD_add_connection(visit->daemon, ends[1], (struct sockaddr *)&address,
                               sizeof address) == MHD_YES);
    visit->browser = ends[0];
}

void fuzz_page(const uint8_t *data, size_t size) {
    static Visit visit;
    static Handover handover = {.source = {SITE_OF_BRIDGE, .world = "w", .robot = "secret"}};
    snprintf(handover.token_file, PATH_MAX, "%s", fuzz_file("token", TOKEN, strlen(TOKEN)));
    Front *front = &visit.front;
    *front = (Front){.handover = &handover, .now = 1000, .reported = 1000};
    TAILQ_INIT(&front->idle_callers);
    visit.heard_size = 0;
    Feed feed = {.world = "w", .input = -1}; // so that none is started
    LIST_INSERT_HEAD(&front->feeds, &feed, link);
    value_publish(front, &feed.values[0], "frame", "\"secret\"");
    connect_browser(&visit);
    for (size_t at = 0, chunks = 0; at < size && chunks < 16; chunks++) {
        size_t length = strnlen((const char *)data + at, size - at);
        send(visit.browser, data + at, length, MSG_NOSIGNAL);
        take_turns(&visit);
        at += length + 1;
    }
    shutdown(visit.browser, SHUT_RDWR);
    for (int i = 0; i < 100 && !LIST_EMPTY(&front->exchanges); i++)
        take_turns(&visit);
    REQUIRE(LIST_EMPTY(&front->exchanges) && LIST_EMPTY(&front->visitors) && feed.browsers == 0);
    MHD_stop_daemon(visit.daemon);
    REQUIRE(front->idle_count == 0 && front->stream_count == 0);
    close(visit.browser);
    value_release(feed.values[0]);
    if (memmem(visit.heard, visit.heard_size, "secret", 6))
        REQUIRE(front->familiar_count == 1 && strcmp(front->familiar[0], TOKEN) == 0);
}
