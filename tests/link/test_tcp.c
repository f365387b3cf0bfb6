#include "link/harness.h"

#include <netinet/in.h>
#include <netinet/tcp.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <unistd.h>

static int open_server(Harness *tcp) {
    int port = free_port(SOCK_STREAM);
    harness_open(tcp, "tcpin:127.0.0.1:%d", port);
    return port;
}

static void assert_first_peer_is_tuned(Link *link) {
    struct pollfd polls[LINK_MOST_POLLS];
    double wake_at = INFINITY;
    int no_delay = 0, keepalive = 0;
    socklen_t size = sizeof(int);
    link_prepare(link, polls, &wake_at);
    getsockopt(polls[0].fd, IPPROTO_TCP, TCP_NODELAY, &no_delay, &size);
    getsockopt(polls[0].fd, SOL_SOCKET, SO_KEEPALIVE, &keepalive, &size);
    ck_assert(no_delay && keepalive);
}

TEST(tcpin_keeps_its_clients_apart) {
    Harness tcp;
    int port = open_server(&tcp);
    int first = connected_socket(SOCK_STREAM, port), second = connected_socket(SOCK_STREAM, port);
    send_text(first, "one");
    send_text(second, "two");
    RUN_UNTIL(&tcp, link_counters(tcp.link)->bytes_in == 6);
    ck_assert_str_eq(tcp.received[0], "one");
    ck_assert_str_eq(tcp.received[1], "two");
    assert_first_peer_is_tuned(tcp.link);
    link_write(tcp.link, 1, "you ", 4);
    link_write(tcp.link, LINK_ALL_PEERS, "all", 3);
    assert_reads(first, "all");
    assert_reads(second, "you all");
    close(first);
    RUN_UNTIL_EQUAL(&tcp, tcp.events, "+0+1-0");
    ck_assert(!link_write(tcp.link, 0, "late", 4));
    link_close(tcp.link);
}

TEST(a_client_that_has_finished_sending_still_gets_its_reply) {
    Harness tcp;
    int client = connected_socket(SOCK_STREAM, open_server(&tcp));
    send_text(client, "ask");
    shutdown(client, SHUT_WR);
    harness_run_for(&tcp, 0.1);
    ck_assert(link_write(tcp.link, 0, "reply", 5));
    assert_reads(client, "reply");
    RUN_UNTIL_EQUAL(&tcp, tcp.events, "+0-0");
    assert_reads(client, "");
    link_close(tcp.link);
}

TEST(writing_to_a_dead_client_raises_no_signal) {
    Harness tcp;
    int client = connected_socket(SOCK_STREAM, open_server(&tcp));
    RUN_UNTIL_EQUAL(&tcp, tcp.events, "+0");
    close(client);
    while (link_write(tcp.link, 0, "x", 1))
        continue;
    ck_assert_uint_eq(link_counters(tcp.link)->drops[LINK_DROP_PEER_LOST], 1);
    RUN_UNTIL_EQUAL(&tcp, tcp.events, "+0-0");
    link_close(tcp.link);
}

TEST(a_full_tcpin_turns_clients_away_until_one_leaves) {
    Harness tcp;
    int port = open_server(&tcp), clients[LINK_MOST_PEERS + 2];
    for (int i = 0; i < LINK_MOST_PEERS + 2; i++)
        clients[i] = connected_socket(SOCK_STREAM, port);
    RUN_UNTIL(&tcp, link_counters(tcp.link)->clients_turned_away == 2);
    assert_reads(clients[LINK_MOST_PEERS], "");
    ck_assert_int_eq(harness_times_said(&tcp, "turning clients away"), 1);
    close(clients[3]);
    harness_run_for(&tcp, 0.1);
    send_text(connected_socket(SOCK_STREAM, port), "new");
    RUN_UNTIL_EQUAL(&tcp, tcp.received[3], "new");
    link_close(tcp.link);
}

TEST(tcpin_does_not_spin_when_descriptors_run_out) {
    Harness tcp;
    int client = connected_socket(SOCK_STREAM, open_server(&tcp));
    struct rlimit usual;
    getrlimit(RLIMIT_NOFILE, &usual);
    setrlimit(RLIMIT_NOFILE, &(struct rlimit){(rlim_t)client + 1, usual.rlim_max});
    harness_run_for(&tcp, 2);
    setrlimit(RLIMIT_NOFILE, &usual);
    ck_assert_int_eq(harness_times_said(&tcp, "cannot take a client"), 1);
    RUN_UNTIL_EQUAL(&tcp, tcp.events, "+0");
    link_close(tcp.link);
}

TEST(a_slow_reader_loses_whole_messages_and_delays_nobody) {
    enum { SIZE = 1001 };
    Harness tcp;
    int port = open_server(&tcp);
    int slow = connected_socket(SOCK_STREAM, port), quick = connected_socket(SOCK_STREAM, port);
    RUN_UNTIL_EQUAL(&tcp, tcp.events, "+0+1");
    uint8_t message[SIZE];
    size_t accepted = 0, arrived = 0;
    for (int round = 0; round < 3; round++) {
        for (;; accepted++) {
            memset(message, (int)(accepted % 251), SIZE);
            if (!link_write(tcp.link, 0, message, SIZE))
                break;
        }
        ck_assert_uint_gt(link_bytes_waiting(tcp.link, LINK_ALL_PEERS), 60000);
        ck_assert_uint_eq(link_bytes_waiting(tcp.link, 1), 0);
        link_write(tcp.link, 1, "prompt", 6);
        assert_reads(quick, "prompt");
        while (arrived < accepted * SIZE) {
            ssize_t size = recv(slow, message, SIZE, MSG_DONTWAIT);
            for (ssize_t i = 0; i < size; i++, arrived++)
                if (message[i] != arrived / SIZE % 251)
                    ck_abort_msg("byte %zu is wrong", arrived);
            if (size < 0)
                harness_turn(&tcp);
        }
    }
    assert_nothing_to_read(slow);
    ck_assert_uint_eq(link_counters(tcp.link)->drops[LINK_DROP_QUEUE_FULL], 3);
    link_close(tcp.link);
}

TEST(tcpout_waits_for_its_peer_and_reconnects) {
    Harness tcp;
    int port = 0, listener = bound_socket(SOCK_STREAM, &port);
    harness_open(&tcp, "tcpout:127.0.0.1:%d", port);
    harness_run_for(&tcp, 3);
    ck_assert_int_lt(tcp.turns, 40);
    ck_assert_int_eq(harness_times_said(&tcp, "Connection refused"), 1);
    ck_assert(!link_write(tcp.link, 0, "early", 5));

    listen(listener, 4);
    RUN_UNTIL_EQUAL(&tcp, tcp.events, "+0");
    assert_first_peer_is_tuned(tcp.link);
    int device = accept(listener, NULL, NULL);
    send_text(device, "last words");
    close(device);
    RUN_UNTIL_EQUAL(&tcp, tcp.events, "+0-0+0");
    ck_assert_str_eq(tcp.received[0], "last words");
    ck_assert_uint_eq(link_counters(tcp.link)->reopenings, 1);
    link_write(tcp.link, 0, "again", 5);
    assert_reads(accept(listener, NULL, NULL), "again");
    link_close(tcp.link);
}

TEST(a_silent_device_can_be_reconnected) {
    Harness tcp;
    int port = 0, listener = bound_socket(SOCK_STREAM, &port);
    listen(listener, 4);
    harness_open(&tcp, "tcpout:localhost:%d", port);
    RUN_UNTIL_EQUAL(&tcp, tcp.events, "+0");
    link_reconnect(tcp.link);
    RUN_UNTIL_EQUAL(&tcp, tcp.events, "+0-0+0");
    assert_reads(accept(listener, NULL, NULL), "");
    send_text(accept(listener, NULL, NULL), "awake");
    RUN_UNTIL_EQUAL(&tcp, tcp.received[0], "awake");
    link_close(tcp.link);
}

TEST(a_tcp_port_is_in_use_only_while_it_is_open) {
    Harness tcp;
    int port = open_server(&tcp);
    connected_socket(SOCK_STREAM, port);
    RUN_UNTIL_EQUAL(&tcp, tcp.events, "+0");
    assert_open_fails("is in use", "tcpin:127.0.0.1:%d", port);
    link_close(tcp.link);
    harness_open(&tcp, "tcpin:127.0.0.1:%d", port);
    link_close(tcp.link);
}
