#include "support/suite.h"
#include "synth/tracker.h"

static const double POSE_TIMEOUT = 0.5;

// At 10 Hz, from a source whose clock is `behind` ours.
static void report_until(Tracker *tracker, double *now, double until, double behind) {
    while (*now < until) {
        *now += 0.1;
        tracker_report(tracker, &(PoseReport){*now - behind, true, true, POSE_IDENTITY}, *now);
    }
}

TEST(a_short_step_of_the_clock_that_leaves_poses_too_old_is_seen_and_mended_by_placing) {
    Synthesizer *synthesizer = synthesizer_new(&(RobotSpec){.radius = 0.3},
                                               &(SynthesizerSetup){.pose_timeout = POSE_TIMEOUT});
    Tracker tracker;
    tracker_start(&tracker, &(TrackerSetup){.synthesizer = synthesizer,
                                            .mark = POSE_IDENTITY,
                                            .pose_timeout = POSE_TIMEOUT,
                                            .remedy = "place it",
                                            .frame = POSE_IDENTITY});
    double now = 0;
    report_until(&tracker, &now, 5, 0);
    report_until(&tracker, &now, 10, 0.2);
    ck_assert_int_eq(tracker.state, TRACKER_PLACED);
    report_until(&tracker, &now, 15, 0.6);
    ck_assert_int_eq(tracker.state, TRACKER_LOST);
    ck_assert(tracker_place(&tracker, now));
    report_until(&tracker, &now, 16, 0.6);
    ck_assert_int_eq(synthesizer_place(synthesizer, now, now).stale, STALE_NOT);
    synthesizer_free(synthesizer);
}
