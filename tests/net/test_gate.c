// A real gate on loopback, with a clock of the test's own.
#include "base/clock.h"
#include "net/gate.h"
#include "net/sockets.h"
#include "support/suite.h"

#include <stdio.h>

static void *context, *client;
static Gate *gate;
static bool shook_hands;
static size_t received;

static bool knows(void *doorman, const char *key) {
    (void)doorman, (void)key;
    return shook_hands = true;
}

static void *arrived(void *doorman, const char *key, uint64_t id) {
    (void)key, (void)id;
    return doorman;
}

static void departed(void *doorman, void *who) {
    (void)doorman, (void)who;
}

static void take_turn(double now) {
    gate_service(gate);
    gate_keep(gate, now);
    zmq_msg_t message;
    zmq_msg_init(&message);
    for (void *sender = NULL; gate_receive(gate, &message, &sender);)
        received += sender != NULL;
    zmq_msg_close(&message);
    clock_sleep_until(clock_now() + 0.001);
}

static void connect_client(void) {
    char public_key[KEY_TEXT_SIZE], secret_key[KEY_TEXT_SIZE];
    identity_make_keys(public_key, secret_key);
    context = zmq_ctx_new();
    gate = gate_open(context, "tcp://127.0.0.1:0", secret_key,
                     (Doorman){knows, arrived, departed, &received}, &(Error){0});
    client = zmq_socket(context, ZMQ_DEALER);
    socket_set(client, ZMQ_LINGER, 0);
    socket_set(client, ZMQ_RECONNECT_IVL, 100000);
    zmq_setsockopt(client, ZMQ_CURVE_SERVERKEY, public_key, KEY_TEXT_SIZE);
    zmq_setsockopt(client, ZMQ_CURVE_PUBLICKEY, public_key, KEY_TEXT_SIZE);
    zmq_setsockopt(client, ZMQ_CURVE_SECRETKEY, secret_key, KEY_TEXT_SIZE);
    zmq_connect(client, gate_address(gate));
    while (!shook_hands)
        take_turn(1);
}

static void close_all(void) {
    zmq_close(client);
    gate_close(gate);
    context_close(context);
}

static void send_frames(size_t count, size_t size, int flags) {
    static char zeros[LARGEST_REQUEST];
    for (size_t i = 0; i < count; i++)
        ck_assert_int_ge(zmq_send_const(client, zeros, size, i + 1 < count ? flags : 0), 0);
}

TEST(a_message_of_endless_frames_is_cut_before_it_is_all_in_memory) {
#ifdef EMULATED
    fputs("skipped: qemu-user does not pass on the count of a connection's bytes\n", stderr);
    return;
#endif
    connect_client();
    send_frames(4000, 250000, ZMQ_SNDMORE);
    const uint64_t *drops = gate_drops(gate);
    while (drops[GATE_DROP_ENDLESS] + drops[GATE_DROP_MULTIPART] == 0)
        take_turn(1);
    ck_assert_uint_eq(drops[GATE_DROP_MULTIPART], 0);
    close_all();
}

TEST(the_largest_messages_pass_however_long_they_wait_to_be_received) {
    connect_client();
    send_frames(20, LARGEST_REQUEST - 33, 0); // encryption adds the rest
    for (int i = 0; i < 100; i++) {
        gate_keep(gate, 1);
        clock_sleep_until(clock_now() + 0.001);
    }
    while (received < 20 && gate_drops(gate)[GATE_DROP_ENDLESS] == 0)
        take_turn(1);
    take_turn(100);
    ck_assert_uint_eq(gate_drops(gate)[GATE_DROP_ENDLESS] + gate_drops(gate)[GATE_DROP_MUTE], 0);
    close_all();
}

TEST(a_connection_that_never_speaks_is_cut) {
    connect_client();
    void *monitor = monitor_open(context, client, ZMQ_EVENT_DISCONNECTED);
    take_turn(1 + 14.9);
    ck_assert_uint_eq(gate_drops(gate)[GATE_DROP_MUTE], 0);
    for (int event = 0, value = 0; !monitor_next(monitor, &event, &value);)
        take_turn(1 + 15.1);
    ck_assert_uint_eq(gate_drops(gate)[GATE_DROP_MUTE], 1);
    monitor_close(monitor, client);
    close_all();
}
