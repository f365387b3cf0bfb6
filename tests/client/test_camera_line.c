#include "base/memory.h"
#include "client/camera_line.h"
#include "support/suite.h"

static bool swallow(void *context, const uint8_t *bytes, size_t size) {
    (void)context;
    (void)bytes;
    (void)size;
    return true;
}

// Returns whether the frame had to wait. Each has a second to itself.
static bool waits_for_render(CameraLine *line, uint64_t number, double seconds) {
    uint8_t pixel[3] = {0};
    double now = (double)number;
    camera_line_submit(line, &(VideoFrame){1, 1, 3, LAYOUT_RGB, .pixels = pixel}, &(Exposure){0},
                       number, now);
    bool waits = line->waiting;
    double due = camera_line_advance(line, now);
    if (due < now + seconds)
        camera_line_advance(line, due);
    Gpool__Seen seen = GPOOL__SEEN__INIT;
    seen.width = seen.height = 1;
    Gpool__Reply reply = GPOOL__REPLY__INIT;
    reply.id = number;
    reply.body_case = GPOOL__REPLY__BODY_SEEN;
    reply.seen = &seen;
    camera_line_take_reply(line, &reply);
    return waits;
}

TEST(frames_stop_waiting_while_every_render_is_late) {
    static Session session = {.outlet = {.send = swallow}};
    static CameraLine line = {.session = &session, .deadline = 0.1};
    const double renders[] = {0.2, 0.05, 0.2, 0.2, 0.2, 0.2, 0.2, 0.05, 0.05};
    const bool waits[] = {true, true, true, true, true, false, false, false, true};
    for (size_t i = 0; i < COUNT_OF(renders); i++) {
        ck_assert_int_eq(waits_for_render(&line, i + 1, renders[i]), waits[i]);
        ck_assert_int_eq(line.result.stale, waits[i] && renders[i] < 0.1 ? STALE_NOT : STALE_LATE);
    }
    camera_line_clear(&line);
}
