#include "gpfw_modem.h"
#include "support/suite.h"

typedef struct {
    gpfw_modem modem;
    gpfw_deframer deframer;
    gpfw_frame frame; // the last that it sent
} Bench;

// The type of the frame that it sends now, or 0.
static int poll_at(Bench *bench, uint32_t now_ms) {
    uint8_t wire[GPFW_MODEM_WIRE_BYTES];
    size_t size = gpfw_modem_poll(&bench->modem, now_ms, wire);
    for (size_t i = 0; i < size; i++)
        if (gpfw_deframe(&bench->deframer, wire[i], &bench->frame) == GPFW_OK)
            return bench->frame.type;
    return 0;
}

static void judge(Bench *bench, uint16_t sequence, gpfw_verdict verdict) {
    uint8_t wire[GPFW_MODEM_WIRE_BYTES];
    gpfw_framer framer;
    gpfw_framer_begin(&framer, wire, GPFW_TYPE_VERDICT, sequence);
    gpfw_framer_put(&framer, verdict, 1);
    gpfw_modem_receive(&bench->modem, wire, gpfw_framer_end(&framer));
}

static void deliver(Bench *bench, uint16_t sequence, gpfw_message message) {
    uint8_t wire[GPFW_MODEM_WIRE_BYTES];
    gpfw_modem_receive(&bench->modem, wire,
                       gpfw_encode_message(GPFW_TYPE_MESSAGE, sequence, &message, wire));
}

TEST(a_post_is_repeated_until_it_is_judged) {
    Bench bench = {0};
    const uint8_t bytes[GPFW_MODEM_MAX_BYTES + 1] = {0, 7};
    const uint32_t start = UINT32_MAX - 100; // the clock wraps
    gpfw_modem_init(&bench.modem);
    ck_assert_int_eq(gpfw_modem_send(&bench.modem, 2, bytes, sizeof bytes), GPFW_POST_REFUSED);
    ck_assert_int_eq(gpfw_modem_send(&bench.modem, 258, bytes, sizeof bytes - 1),
                     GPFW_POST_PENDING);
    ck_assert_int_eq(gpfw_modem_locate(&bench.modem, 2), GPFW_POST_BUSY);
    ck_assert_int_eq(poll_at(&bench, start), GPFW_TYPE_POST);
    ck_assert_uint_eq(bench.frame.body_size, 67);
    ck_assert_mem_eq(bench.frame.body, "\0\2\1\0\7", 5);
    ck_assert_int_eq(poll_at(&bench, start), GPFW_TYPE_TAKEN);
    ck_assert_int_eq(poll_at(&bench, start + 249), 0);
    ck_assert_int_eq(poll_at(&bench, start + 250), GPFW_TYPE_POST);
    judge(&bench, (uint16_t)(bench.frame.sequence - 1), GPFW_POST_QUEUED);
    ck_assert_int_eq(gpfw_modem_verdict(&bench.modem), GPFW_POST_PENDING);
    judge(&bench, bench.frame.sequence, GPFW_POST_QUEUE_FULL);
    ck_assert_int_eq(gpfw_modem_verdict(&bench.modem), GPFW_POST_QUEUE_FULL);
    ck_assert_int_eq(poll_at(&bench, start + 600), 0);
}

TEST(a_post_that_nobody_judges_is_given_up) {
    Bench bench = {0};
    gpfw_modem_init(&bench.modem);
    gpfw_modem_locate(&bench.modem, GPFW_EVERYONE);
    int posts = 0;
    for (uint32_t now = 0; now < 10000; now += 10)
        posts += poll_at(&bench, now) == GPFW_TYPE_POST;
    ck_assert_int_eq(posts, GPFW_MODEM_TRIES);
    ck_assert_int_eq(gpfw_modem_verdict(&bench.modem), GPFW_POST_NO_ANSWER);
}

TEST(each_message_is_taken_once) {
    Bench bench = {0};
    const gpfw_message first = {3, GPFW_MESSAGE_DATA, 2, "hi"};
    const gpfw_message second = {0, GPFW_MESSAGE_FIX, 20, {0xff, 0xff, 0xff, 0xff, [15] = 0x80, 9}};
    gpfw_fix fix = {0};
    gpfw_modem_init(&bench.modem);
    deliver(&bench, 1, first);
    deliver(&bench, 2, second);
    ck_assert(memcmp(gpfw_modem_message(&bench.modem), &first, 6) == 0);
    ck_assert(!gpfw_message_fix(gpfw_modem_message(&bench.modem), &fix));
    gpfw_modem_next(&bench.modem);
    for (int i = 0; i < 2; i++) { // a repeat shows that the bridge missed the word
        ck_assert_int_eq(poll_at(&bench, 5), GPFW_TYPE_TAKEN);
        ck_assert_uint_eq(bench.frame.sequence, 1);
        deliver(&bench, 1, first);
        ck_assert_ptr_null(gpfw_modem_message(&bench.modem));
    }
    deliver(&bench, 2, second);
    ck_assert(gpfw_message_fix(gpfw_modem_message(&bench.modem), &fix));
    ck_assert(fix.position_mm[0] == -1 && fix.range_mm == GPFW_NOT_KNOWN && fix.age_ms == 9);
}
