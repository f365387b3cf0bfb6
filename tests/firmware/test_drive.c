#include "firmware/frames.h"
#include "gpfw_drive.h"
#include "gpfw_robot.h"
#include "support/suite.h"

TEST(a_drive_has_the_documented_body) {
    Wire wire;
    wire.size = gpfw_encode_drive(&(gpfw_drive){7, 100, 2}, (int16_t[]){GPFW_FULL, -1}, wire.bytes);
    gpfw_frame frame = frame_of(&wire);
    ck_assert(frame.type == 3 && frame.body_size == 6 && wire.size == GPFW_DRIVE_BYTES(2));
    ck_assert_mem_eq(frame.body, "\x64\x00\x10\x27\xff\xff", 6);
    ck_assert(gpfw_drive_command(&frame, 1) == -1 && gpfw_drive_command(&frame, 2) == 0);
    gpfw_drive drive;
    for (frame.body_size = 0; frame.body_size < 40; frame.body_size++)
        ck_assert_int_eq(gpfw_decode_drive(&frame, &drive) == GPFW_OK,
                         frame.body_size >= 2 && frame.body_size <= 34 && frame.body_size % 2 == 0);
}

TEST(a_robot_passes_on_motion_and_navigation_and_counts_neither_as_bad) {
    uint8_t bytes[2 * GPFW_MAX_WIRE_BYTES];
    gpfw_motion sent = {9,          GPFW_MOTION_CONTACT, 1234, {{1, -2, 3}, {4, -5, 6}},
                        {7, -8, 9}, {0, 1, -1}};
    size_t size = gpfw_encode_navigation(9, &(gpfw_navigation){1, GPFW_PRESSURE, 2, 1200},
                                         (int32_t[]){-5, 150000}, bytes);
    size += gpfw_encode_motion(&sent, bytes + size);
    gpfw_robot robot;
    gpfw_robot_init(&robot, NULL, 0);
    gpfw_motion motion = {0};
    gpfw_navigation navigation = {0};
    for (size_t i = 0; i < size; i++) {
        gpfw_frame frame;
        if (!gpfw_robot_take(&robot, 0, bytes[i], &frame) ||
            gpfw_decode_motion(&frame, &motion) == GPFW_OK)
            continue;
        ck_assert_int_eq(gpfw_decode_navigation(&frame, &navigation), GPFW_OK);
        ck_assert(gpfw_navigation_value(&frame, 0) == -5 && gpfw_navigation_value(&frame, 2) == 0);
    }
    ck_assert(navigation.count == 2 && navigation.clock_ms == 1200 && robot.bad_frames == 0);
    ck_assert(motion.sequence == 9 && motion.flags == 1 && motion.clock_ms == 1234);
    ck_assert(motion.pose.rpy[1] == -5 && motion.velocity[1] == -8 && motion.spin[2] == -1);
}
