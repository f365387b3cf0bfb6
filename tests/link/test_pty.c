#include "link/harness.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <termios.h>
#include <unistd.h>

static int open_as_program(const char *path) {
    int descriptor = open(path, O_RDWR | O_NOCTTY);
    ck_assert_int_ge(descriptor, 0);
    return descriptor;
}

static const char *open_pty(Harness *pty) {
    const char *path = scratch_path("robot");
    harness_open(pty, "pty:%s", path);
    return path;
}

TEST(a_pty_is_raw_and_its_symlink_goes_with_it) {
    Harness pty;
    const char *path = open_pty(&pty);
    int program = open_as_program(path);
    send_text(program, "a\r\n\x03\x11");
    RUN_UNTIL_EQUAL(&pty, pty.received[0], "a\r\n\x03\x11");
    link_write(pty.link, 0, "b\r\n\x03\x13", 5);
    assert_reads(program, "b\r\n\x03\x13");
    harness_run_for(&pty, 1);
    ck_assert_uint_eq(link_counters(pty.link)->bytes_in, 5);
    ck_assert_str_eq(pty.events, "+0");
    link_close(pty.link);
    struct stat status;
    ck_assert_int_ne(lstat(path, &status), 0);
}

TEST(programs_come_and_go_and_never_get_old_replies) {
    Harness pty;
    const char *path = open_pty(&pty);
    for (int round = 0; round < 3; round++) {
        harness_run_for(&pty, 1);
        ck_assert(!link_write(pty.link, 0, "to nobody", 9));
        int program = open_as_program(path);
        assert_nothing_to_read(program);
        RUN_UNTIL(&pty, link_has_peer(pty.link, 0));
        while (link_write(pty.link, 0, "never read", 10))
            continue;
        close(program);
        RUN_UNTIL(&pty, !link_has_peer(pty.link, 0));
    }
    ck_assert_str_eq(pty.events, "+0-0+0-0+0-0");
    ck_assert_uint_gt(link_counters(pty.link)->drops[LINK_DROP_PEER_LOST], 0);
    link_close(pty.link);
}

TEST(a_program_replaced_between_two_polls_is_noticed) {
    Harness pty;
    const char *path = open_pty(&pty);
    int program = open_as_program(path);
    RUN_UNTIL_EQUAL(&pty, pty.events, "+0");
    link_write(pty.link, 0, "old", 3);
    close(program);
    program = open_as_program(path);
    send_text(program, "hello");
    RUN_UNTIL_EQUAL(&pty, pty.received[0], "hello");
    ck_assert_str_eq(pty.events, "+0-0+0");
    link_write(pty.link, 0, "new", 3);
    assert_reads(program, "new");
    link_close(pty.link);
}

TEST(a_reader_is_not_disturbed_by_writers_that_come_and_go) {
    Harness pty;
    const char *path = open_pty(&pty);
    int reader = open_as_program(path);
    for (int round = 0; round < 2; round++) {
        for (int i = 0; i < 2; i++) {
            int writer = open_as_program(path);
            send_text(writer, "w");
            close(writer);
        }
        harness_run_for(&pty, 1);
        link_write(pty.link, 0, "r", 1);
    }
    assert_reads(reader, "rr");
    ck_assert_str_eq(pty.events, "+0");
    link_close(pty.link);
}

TEST(a_program_that_writes_and_leaves_at_once_is_heard) {
    Harness pty;
    int program = open_as_program(open_pty(&pty));
    send_text(program, "note");
    close(program);
    RUN_UNTIL_EQUAL(&pty, pty.events, "+0-0");
    ck_assert_str_eq(pty.received[0], "note");
    link_close(pty.link);
}

TEST(a_crashed_programs_settings_and_claim_do_not_outlive_it) {
    give_up_root();
    char folder[] = "/tmp/ghostpool-pty-XXXXXX", path[64];
    ck_assert_ptr_nonnull(mkdtemp(folder));
    snprintf(path, sizeof path, "%s/robot", folder);
    Harness pty;
    harness_open(&pty, "pty:%s", path);
    for (int claims = 0; claims < 2; claims++) {
        int program = open_as_program(path);
        RUN_UNTIL(&pty, link_has_peer(pty.link, 0));
        struct termios settings;
        tcgetattr(program, &settings);
        settings.c_lflag |= ECHO | ICANON;
        tcsetattr(program, TCSANOW, &settings);
        ioctl(program, claims ? TIOCEXCL : TIOCNXCL);
        close(program);
        harness_run_for(&pty, 1);

        program = open_as_program(path);
        RUN_UNTIL(&pty, link_has_peer(pty.link, 0));
        link_write(pty.link, 0, "no newline", 10);
        assert_reads(program, "no newline");
        close(program);
        harness_run_for(&pty, 1);
    }
    link_close(pty.link);
    ck_assert_int_eq(rmdir(folder), 0);
    take_back_root();
}

TEST(only_a_stale_symlink_is_replaced) {
    Harness pty;
    const char *file = scratch_text("notes", "keep"), *path = scratch_path("robot");
    assert_open_fails("something else is at that path", "pty:%s", file);
    ck_assert_int_eq(symlink(file, path), 0);
    assert_open_fails("something else is at that path", "pty:%s", path);
    assert_reads(open(path, O_RDONLY), "keep");

    make_pty(path); // as when a killed bridge's number has gone to another terminal
    open_pty(&pty);
    assert_open_fails("in use by a running bridge", "pty:%s", scratch_path("./robot"));
    send_text(open_as_program(path), "still mine");
    RUN_UNTIL_EQUAL(&pty, pty.received[0], "still mine");
    link_close(pty.link);

    ck_assert_int_eq(symlink("nowhere", path), 0);
    open_pty(&pty);
    link_close(pty.link);
    assert_open_fails("No such file or directory", "pty:%s", scratch_path("missing/robot"));
}
