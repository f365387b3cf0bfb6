#include "link/fake_port.h"
#include "link/harness.h"
#include "link/serial_port.h"

#include <stdlib.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <termios.h>
#include <unistd.h>

static void check_unplugging(int (*plug_in)(const char *path)) {
    Harness serial;
    const char *path = scratch_path("usb-0:2:1.0");
    int device = plug_in(path);
    harness_open(&serial, "serial:%s:9600", path);
    ASSERT_NEAR(link_seconds_per_byte(serial.link), 1.0 / 960, 1e-12);
    send_text(device, "a\r\n\x03\x13");
    RUN_UNTIL_EQUAL(&serial, serial.received[0], "a\r\n\x03\x13");
    link_write(serial.link, 0, "b\n", 2);
    assert_reads(device, "b\n");

    unlink(path);
    close(device);
    serial.turns = 0;
    harness_run_for(&serial, 5);
    ck_assert_int_lt(serial.turns, 30);
    ck_assert_str_eq(serial.events, "+0-0");
    ck_assert(!link_write(serial.link, 0, "lost", 4));
    ck_assert(!link_send_break(serial.link));

    make_pty(scratch_path("other")); // takes the old number, so the port returns under a new one
    device = plug_in(path);
    RUN_UNTIL_EQUAL(&serial, serial.events, "+0-0+0");
    link_write(serial.link, 0, "back", 4);
    assert_reads(device, "back");
    ck_assert_uint_eq(link_counters(serial.link)->reopenings, 1);
    ck_assert_int_eq(harness_times_said(&serial, "disconnected"), 1);
    ck_assert_int_eq(harness_times_said(&serial, "no such port"), 1);
    ck_assert_int_eq(harness_times_said(&serial, "reopened"), 1);

    link_reconnect(serial.link);
    RUN_UNTIL_EQUAL(&serial, serial.events, "+0-0+0-0+0");
    link_close(serial.link);
}

TEST(a_closed_pty_is_reopened_by_its_path) {
    check_unplugging(make_pty);
}

TEST(an_unplugged_port_is_reopened_by_its_path) {
    check_unplugging(fake_port_plug_in);
}

TEST(a_real_port_is_set_to_8n1_with_dtr_on) {
    Harness serial;
    int device = fake_port_plug_in(scratch_path("port"));
    struct termios settings;
    tcgetattr(device, &settings);
    settings.c_cflag |= CSTOPB | CRTSCTS;
    tcsetattr(device, TCSANOW, &settings);
    harness_open(&serial, "serial:%s:115200", scratch_path("port"));
    tcgetattr(device, &settings);
    ck_assert_uint_eq(cfgetospeed(&settings), B115200);
    ck_assert_uint_eq(settings.c_cflag & (CSIZE | PARENB | CSTOPB | CRTSCTS), CS8);
    ck_assert_uint_eq(settings.c_iflag & (IXON | IXOFF), 0);
    ck_assert_int_eq(fake_port.modem_lines, TIOCM_DTR | TIOCM_RTS);
    link_close(serial.link);
}

TEST(a_break_waits_for_earlier_bytes_and_holds_back_later_ones) {
    Harness serial;
    int device = fake_port_plug_in(scratch_path("port"));
    harness_open(&serial, "serial:%s:115200", scratch_path("port"));
    link_write(serial.link, 0, "before", 6);
    fake_port.unsent = 6;
    ck_assert(link_send_break(serial.link));
    link_write(serial.link, 0, "between", 7);
    ck_assert(link_send_break(serial.link));
    link_write(serial.link, 0, "after", 5);
    ck_assert_uint_eq(link_bytes_waiting(serial.link, 0), 6 + 10 + 7 + 10 + 5);
    harness_run_for(&serial, 0.01);
    ck_assert_int_eq(fake_port.breaks, 0);
    assert_reads(device, "before");

    fake_port.unsent = 0;
    RUN_UNTIL(&serial, fake_port.in_break);
    double start = serial.now;
    RUN_UNTIL(&serial, !fake_port.in_break);
    ASSERT_NEAR(serial.now - start, 0.010, 1e-9);
    assert_nothing_to_read(device);
    RUN_UNTIL(&serial, fake_port.breaks == 2);
    assert_reads(device, "UUUUUUUUUUbetween");
    RUN_UNTIL(&serial, link_bytes_waiting(serial.link, 0) == 0);
    assert_reads(device, "UUUUUUUUUUafter");
    link_close(serial.link);
}

TEST(on_a_pty_a_break_is_only_its_training_bytes) {
    Harness serial;
    int device = make_pty(scratch_path("port"));
    harness_open(&serial, "serial:%s:9600", scratch_path("port"));
    link_send_break(serial.link);
    link_write(serial.link, 0, "BR", 2);
    harness_run_for(&serial, 1);
    assert_reads(device, "UUUUUUUUUUBR");
    link_close(serial.link);
}

static void check_refusals(int (*plug_in)(const char *path)) {
    Harness serial;
    const char *path = scratch_path("port"), *device = ptsname(plug_in(path));
    harness_open(&serial, "serial:%s:9600", path);
    assert_open_fails("in use", "serial:%s:9600", path);
    link_close(serial.link);
    ck_assert_int_eq(chmod(device, 0), 0);
    give_up_root();
    assert_open_fails("Permission denied; join the dialout group", "serial:%s:9600", device);
    take_back_root();
}

TEST(a_busy_or_forbidden_pty_says_why) {
    check_refusals(make_pty);
}

TEST(a_busy_or_forbidden_port_says_why) {
    check_refusals(fake_port_plug_in);
}

TEST(a_path_that_is_no_port_says_so) {
    assert_open_fails("no such port", "serial:%s:9600", scratch_path("ttyUSB7"));
    assert_open_fails("not a serial port", "serial:%s:9600", scratch_text("notes", ""));
    assert_open_fails("not a serial port", "serial:/dev/null:9600");
}

TEST(ports_are_listed_with_descriptions) {
    fake_port_plug_in(scratch_path("port"));
    SerialPortInfo *ports = NULL;
    size_t count = 0;
    Error error;
    ck_assert(serial_port_list(&ports, &count, &error));
    ck_assert_uint_eq(count, 1);
    ck_assert_str_eq(ports[0].path, "/dev/ttyUSB0");
    ASSERT_CONTAINS(ports[0].description, "FT230X");
    ASSERT_CONTAINS(ports[0].description, "(FTDI, USB 0403:6015, serial DK0AB1)");
    free(ports);
}
