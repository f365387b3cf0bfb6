// The demo's robot, as a process of its own on the far end of a link.
#include "agents/stand_in.h"
#include "base/clock.h"
#include "cli/command.h"
#include "link/link.h"
#include "world/load.h"

static void take_bytes(void *stand_in, int peer, const uint8_t *bytes, size_t size, bool datagram) {
    (void)peer, (void)datagram;
    stand_in_receive(stand_in, bytes, size);
}

// In real time it goes on when the step is up, answered or not. When fast, it goes on as soon as it
// is answered.
static bool swim(StandIn *stand_in, Link *link, bool fast, Error *error) {
    const double patience = 10;
    double step_ends = clock_now();
    do {
        uint8_t report[GPFW_MAX_WIRE_BYTES];
        link_write(link, LINK_ALL_PEERS, report, stand_in_report(stand_in, report));
        step_ends = fast ? clock_now() + patience : step_ends + STAND_IN_STEP;
        while (clock_now() < step_ends && !(fast && stand_in_answered(stand_in))) {
            struct pollfd polls[LINK_MOST_POLLS];
            double wake_at = step_ends;
            size_t count = link_prepare(link, polls, &wake_at);
            clock_poll_until(polls, count, wake_at);
            link_service(link, polls, clock_now(), &(LinkHandler){take_bytes, NULL, stand_in});
        }
        if (fast && !stand_in_answered(stand_in))
            return FAIL(error, ERROR_LINK, "the stand-in robot got no answer from the bridge");
    } while (stand_in_swim(stand_in));
    return true;
}

static bool run(const Arguments *arguments, Error *error) {
    uint64_t seed = 1;
    Scene *scene = scene_parse("demo", scene_built_in("demo"), error);
    Pool *pool = scene ? load_pool(scene, &NOTIFY_STDERR, error) : NULL;
    Link *link = pool && option_whole(arguments, "seed", &seed, error)
                     ? link_open(arguments->operands[0], NULL, error)
                     : NULL;
    bool done = link;
    if (link) {
        StandIn *stand_in = stand_in_new(&scene->robots[0], pool, seed);
        done = swim(stand_in, link, option_text(arguments, "fast"), error);
        stand_in_free(stand_in);
    }
    link_close(link);
    pool_release(pool);
    scene_free(scene);
    return done;
}

const Command STAND_IN_COMMAND = {
    "stand-in", "LINK", 1, 1, NULL, {{"seed", "N", "as for demo"}, {"fast", NULL, "as for demo"}},
    run};
