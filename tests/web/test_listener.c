#include "support/suite.h"
#include "web/listener.h"

#include <arpa/inet.h>

// Planning opens no socket.
static bool allowed(WebOptions options, Error *error) {
    return listener_plan(&options, &(WebAddress){0}, error);
}

TEST(plain_http_stays_on_loopback_unless_it_is_asked_for) {
    Error error;
    ck_assert(allowed((WebOptions){.listen = "127.0.0.1:8080"}, &error));
    ck_assert(allowed((WebOptions){.listen = "127.3.2.1:8080"}, &error));
    ck_assert(allowed((WebOptions){.listen = "[::1]:8080"}, &error));
    const char *const beyond[] = {"0.0.0.0:8080", "[::]:8080", "0:8080"};
    for (size_t i = 0; i < 3; i++) {
        ck_assert(!allowed((WebOptions){.listen = beyond[i]}, &error));
        ASSERT_CONTAINS(error.text, "--http-insecure");
        ck_assert(allowed((WebOptions){beyond[i], .insecure = true}, &error));
        ck_assert(allowed((WebOptions){beyond[i], .certificate = "a", .key = "b"}, &error));
    }
}

TEST(a_port_alone_means_loopback) {
    const char *const spellings[] = {"8080", ":8080"};
    for (size_t i = 0; i < 2; i++) {
        WebAddress address = {0};
        ck_assert(listener_plan(&(WebOptions){.listen = spellings[i]}, &address, &(Error){0}));
        const struct sockaddr_in *four = (const struct sockaddr_in *)&address.socket;
        ck_assert_uint_eq(ntohl(four->sin_addr.s_addr), INADDR_LOOPBACK);
        ck_assert_uint_eq(ntohs(four->sin_port), 8080);
    }
}

TEST(what_is_no_address_is_refused) {
    const char *const wrong[] = {"", "127.0.0.1", "127.0.0.1:", "127.0.0.1:65536", "127.0.0.1:-1"};
    for (size_t i = 0; i < 5; i++) {
        Error error;
        ck_assert(!allowed((WebOptions){.listen = wrong[i]}, &error));
        ASSERT_CONTAINS(error.text, "HOST:PORT");
    }
}
