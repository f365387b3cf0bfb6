#include "record/recorder.h"
#include "report/review.h"
#include "support/suite.h"

// Of 20 s at 10 Hz, with no world from sample `first` to just before `end`.
static uint64_t stale_readings_judged(int first, int end, double from) {
    Error error;
    Scene *scene =
        scene_parse("s.yaml", "format: 1\nrobots: [{name: a, sensors: [{name: fore}]}]", &error);
    RecorderSetup setup = {scratch_path("run.mcap"), .overwrite = true, .origin = "test",
                           .waits = true};
    Recorder *recorder = recorder_open(&setup, scene, (Notifier){0}, 0, &error);
    size_t track = recorder_add_robot(recorder, scene->robots);
    static Result result = {.placed = true, .pose.attitude.w = 1, .count = 1};
    for (int i = 0; i < 200; i++) {
        result.time = i / 10.0;
        result.stale = i >= first && i < end ? STALE_NO_WORLD : STALE_NOT;
        result.readings[0].fused.source = result.stale ? SOURCE_STALE : SOURCE_REAL;
        recorder_sample(recorder, track, &result);
    }
    ck_assert(recorder_close(recorder));
    Recording *recording = recording_open(setup.path, &(Notifier){0}, &error);
    ck_assert_ptr_nonnull(recording);
    static Review review;
    memset(&review, 0, sizeof review);
    ck_assert(review_open(&review, &(ReviewSetup){recording, scene, .from = from}, &error));
    uint64_t stale = review.trial.stale;
    review_close(&review);
    recording_close(recording);
    scene_free(scene);
    return stale;
}

TEST(an_outage_at_the_start_of_the_judged_part_is_excused_only_if_the_run_starts_there) {
    ck_assert_uint_eq(stale_readings_judged(100, 130, 10), 30);
    ck_assert_uint_eq(stale_readings_judged(0, 130, 10), 30);
    ck_assert_uint_eq(stale_readings_judged(0, 30, 1), 0);
}
