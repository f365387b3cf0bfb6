#include "link/harness.h"

#include <netinet/in.h>
#include <sys/socket.h>
#include <unistd.h>

TEST(udpin_answers_one_peer_or_all) {
    Harness udp;
    int port = free_port(SOCK_DGRAM);
    harness_open(&udp, "udpin:localhost:%d", port);
    ck_assert(!link_write(udp.link, LINK_ALL_PEERS, "lost", 4));
    int first = connected_socket(SOCK_DGRAM, port), second = connected_socket(SOCK_DGRAM, port);
    send_text(first, "one");
    send_text(second, "two");
    send_text(first, "");
    RUN_UNTIL_EQUAL(&udp, udp.events, "+0d0+1d1d0");
    ck_assert_str_eq(udp.received[0], "one");
    ck_assert_str_eq(udp.received[1], "two");

    ck_assert(link_write(udp.link, 1, "you", 3));
    ck_assert(link_write(udp.link, LINK_ALL_PEERS, "", 0));
    assert_reads(second, "you");
    assert_reads(second, "");
    assert_reads(first, "");
    const LinkCounters *counters = link_counters(udp.link);
    ck_assert_uint_eq(counters->bytes_in, 6);
    ck_assert_uint_eq(counters->bytes_out, 3);
    ck_assert_uint_eq(counters->drops[LINK_DROP_NO_PEER], 1);
    ck_assert_int_eq(counters->peers, 2);
    ck_assert_double_eq(link_seconds_per_byte(udp.link), 0);
    ck_assert(!link_send_break(udp.link));
    link_close(udp.link);
}

TEST(the_peer_silent_longest_makes_way) {
    Harness udp;
    int port = free_port(SOCK_DGRAM), clients[LINK_MOST_PEERS];
    harness_open(&udp, "udpin:127.0.0.1:%d", port);
    for (int i = 0; i < LINK_MOST_PEERS; i++)
        send_text(clients[i] = connected_socket(SOCK_DGRAM, port), "a");
    send_text(clients[0], "b");
    send_text(connected_socket(SOCK_DGRAM, port), "new");
    RUN_UNTIL_EQUAL(&udp, udp.received[1], "anew");
    ASSERT_CONTAINS(udp.events, "d0-1+1d1");
    link_close(udp.link);
}

TEST(a_closed_udp_client_goes_and_costs_the_others_nothing) {
    Harness udp;
    int port = free_port(SOCK_DGRAM);
    harness_open(&udp, "udpin:127.0.0.1:%d", port);
    int leaver = connected_socket(SOCK_DGRAM, port), stayer = connected_socket(SOCK_DGRAM, port);
    send_text(leaver, "a");
    send_text(stayer, "b");
    RUN_UNTIL_EQUAL(&udp, udp.events, "+0d0+1d1");
    close(leaver);
    link_write(udp.link, LINK_ALL_PEERS, "news", 4);
    assert_reads(stayer, "news");
    harness_run_for(&udp, 1000);
    ck_assert_str_eq(udp.events, "+0d0+1d1-0");
    link_close(udp.link);
}

TEST(a_sender_with_a_new_socket_each_time_does_not_flood_the_terminal) {
    Harness udp;
    int port = free_port(SOCK_DGRAM);
    harness_open(&udp, "udpin:127.0.0.1:%d", port);
    for (uint64_t sent = 1; sent <= 100; sent++) {
        send_text(connected_socket(SOCK_DGRAM, port), "a");
        RUN_UNTIL(&udp, link_counters(udp.link)->bytes_in == sent);
    }
    ck_assert_int_eq(harness_times_said(&udp, "\n"), 32);
    link_close(udp.link);
}

TEST(udpout_outlasts_a_peer_that_is_not_up) {
    Harness udp;
    int port = free_port(SOCK_DGRAM);
    harness_open(&udp, "udpout:127.0.0.1:%d", port);
    for (int i = 0; i < 3; i++) {
        link_write(udp.link, 0, "early", 5);
        harness_run_for(&udp, 1);
    }
    link_write(udp.link, 0, "early", 5); // its refusal is still pending at the next write
    int device = bound_socket(SOCK_DGRAM, &port);
    ck_assert(link_write(udp.link, 0, "hello", 5));
    ck_assert_uint_eq(link_counters(udp.link)->drops[LINK_DROP_REFUSED], 4);
    ck_assert_int_eq(harness_times_said(&udp, "nothing is listening"), 1);

    char text[8] = "";
    struct sockaddr_in from;
    socklen_t size = sizeof from;
    ck_assert_int_eq(recvfrom(device, text, 7, 0, (struct sockaddr *)&from, &size), 5);
    ck_assert_str_eq(text, "hello");
    sendto(device, "", 0, 0, (struct sockaddr *)&from, size);
    RUN_UNTIL_EQUAL(&udp, udp.events, "+0d0");
    ck_assert_int_eq(harness_times_said(&udp, "answering"), 1);
    link_close(udp.link);
}

TEST(an_oversized_datagram_is_dropped_and_counted) {
    static char large[LINK_LARGEST_MESSAGE + 1];
    Harness udp;
    int port = 0;
    bound_socket(SOCK_DGRAM, &port);
    harness_open(&udp, "udpout:127.0.0.1:%d", port);
    ck_assert(!link_write(udp.link, 0, large, sizeof large));
    ck_assert(!link_write(udp.link, 0, large, sizeof large - 1));
    ck_assert_uint_eq(link_counters(udp.link)->drops[LINK_DROP_TOO_LARGE], 2);
    ck_assert_str_eq(link_drop_name(LINK_DROP_TOO_LARGE), "too large");
    link_close(udp.link);
}

TEST(ipv6_works_where_the_computer_has_it) {
    struct sockaddr_in6 loopback = {.sin6_family = AF_INET6, .sin6_addr = IN6ADDR_LOOPBACK_INIT};
    if (bind(socket(AF_INET6, SOCK_DGRAM, 0), (struct sockaddr *)&loopback, sizeof loopback) != 0)
        return;
    Harness in, out;
    int port = free_port(SOCK_DGRAM);
    harness_open(&in, "udpin:[::1]:%d", port);
    harness_open(&out, "udpout:[::1]:%d", port);
    link_write(out.link, 0, "ping", 4);
    RUN_UNTIL_EQUAL(&in, in.received[0], "ping");
    link_write(in.link, 0, "pong", 4);
    RUN_UNTIL_EQUAL(&out, out.received[0], "pong");
    link_close(in.link);
    link_close(out.link);
}

TEST(a_udp_port_in_use_is_named) {
    int port = 0;
    bound_socket(SOCK_DGRAM, &port);
    assert_open_fails("is in use", "udpin:127.0.0.1:%d", port);
}
