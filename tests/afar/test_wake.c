#include "bridge/afar/wake.h"
#include "support/suite.h"

static struct {
    size_t count;
    double x[WAKE_LENGTH];
    bool jumped[WAKE_LENGTH];
} heard;
static Session far;
static Wake wake;

static bool overhear(void *context, const uint8_t *bytes, size_t size) {
    (void)context;
    Gpool__Request *request = gpool__request__unpack(NULL, size, bytes);
    heard.x[heard.count] = request->sense->pose->x;
    heard.jumped[heard.count++] = request->sense->jumped;
    gpool__request__free_unpacked(request, NULL);
    return true;
}

static void swim(uint64_t x, bool jumped, const SenseReply *reply) {
    SenseRequest request = {.pose = POSE_IDENTITY, .jumped = jumped};
    request.pose.position.x = (double)x;
    wake_add(&wake, x, &request);
    wake_settle(&wake, x, reply ? reply : &(SenseReply){0});
}

static void flush(bool online) {
    session_start(&far, (Outlet){overhear, NULL}, "w", 1, 0);
    Session *session = online ? &far : NULL;
    ck_assert(isinf(wake_advance(&wake, session, wake_advance(&wake, session, 1))));
}

TEST(the_far_ghost_is_not_swept_across_an_outage) {
    swim(1, false, NULL);
    flush(true);
    swim(2, false, NULL);
    flush(false);
    swim(3, false, NULL);
    swim(4, false, NULL);
    flush(true);
    ck_assert_uint_eq(heard.count, 3);
    ck_assert(heard.x[1] == 3 && !heard.jumped[0] && heard.jumped[1] && !heard.jumped[2]);
    ck_assert_uint_eq(wake.unheard, 1);
}

TEST(a_flood_is_thinned_to_its_newest_and_keeps_its_jump) {
    for (uint64_t x = 1; x <= 1000; x++)
        swim(x, x == 5, NULL);
    flush(true);
    ck_assert_uint_eq(heard.count + wake.thinned, 1000);
    ck_assert(heard.count < 1000 && heard.x[heard.count - 1] == 1000);
    ck_assert(heard.jumped[0] && !heard.jumped[1]);
}

TEST(a_pose_goes_as_corrected_and_a_guess_does_not_go) {
    SenseReply reply = {.localized = true, .where = {.pose = POSE_IDENTITY, .lost = true}};
    swim(1, false, &reply);
    reply.where.lost = false;
    reply.where.pose.position.x = 7;
    swim(2, false, &reply);
    flush(true);
    ck_assert(heard.count == 1 && heard.x[0] == 7 && heard.jumped[0]);
}
