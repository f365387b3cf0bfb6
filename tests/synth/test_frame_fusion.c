#include "support/suite.h"
#include "synth/frame_fusion.h"

static bool recalls_at(DepthMemory *memory, double time) {
    VideoFrame frame = {.width = 1, .height = 1};
    ck_assert(depth_memory_note(memory, &frame, time));
    return frame.recalls;
}

TEST(a_depth_image_is_recalled_for_two_seconds_through_a_damaged_time_or_a_reboot) {
    for (int reboot = 0; reboot < 2; reboot++) {
        DepthMemory memory = {0};
        VideoFrame frame = {.width = 1, .height = 1, .metres = &(float){1.5F}, .has_depth = true};
        ck_assert(depth_memory_note(&memory, &frame, 100));
        ck_assert(recalls_at(&memory, 0));
        double since = reboot ? 0 : 100;
        ck_assert(recalls_at(&memory, since + 1.9));
        ck_assert(!recalls_at(&memory, since + 2.1));
        depth_memory_clear(&memory);
    }
}
