#include "base/memory.h"
#include "link/link.h"
#include "support/suite.h"

static LinkSpec parsed(const char *text) {
    LinkSpec spec;
    Error error = {0};
    ck_assert_msg(link_spec_parse(text, &spec, &error), "%s", error.text);
    return spec;
}

TEST(a_path_may_hold_colons) {
    LinkSpec spec = parsed("serial:/dev/serial/by-path/pci-0000:00:14.0-usb-0:2:1.0-port0:9600");
    ck_assert_int_eq(spec.kind, LINK_SERIAL);
    ck_assert_str_eq(spec.path, "/dev/serial/by-path/pci-0000:00:14.0-usb-0:2:1.0-port0");
    ck_assert_int_eq(spec.baud, 9600);
    spec = parsed("pty:./a:b");
    ck_assert_int_eq(spec.kind, LINK_PTY);
    ck_assert_str_eq(spec.path, "./a:b");
}

TEST(hosts_are_read_but_not_resolved) {
    LinkSpec spec = parsed("tcpout:dvl.invalid:16171");
    ck_assert_int_eq(spec.kind, LINK_TCPOUT);
    ck_assert_str_eq(spec.host, "dvl.invalid");
    ck_assert_int_eq(spec.port, 16171);
    spec = parsed("udpin:[fe80::1%eth0]:9092");
    ck_assert_int_eq(spec.kind, LINK_UDPIN);
    ck_assert_str_eq(spec.host, "fe80::1%eth0");
    ck_assert_int_eq(parsed("udpout:127.0.0.1:1").kind, LINK_UDPOUT);
    ck_assert_int_eq(parsed("tcpin:0.0.0.0:65535").kind, LINK_TCPIN);
}

TEST(a_bad_spec_says_what_would_be_right) {
    const char *cases[][2] = {
        {"", "use one of: serial, pty"},
        {"seiral:/dev/ttyUSB0:9600", "did you mean 'serial'?"},
        {"UDPIN:127.0.0.1:1", "did you mean 'udpin'?"},
        {"udp:127.0.0.1:14550", "'udpin' to listen or 'udpout' to connect"},
        {"/dev/ttyUSB0", "write serial:PATH:BAUD"},
        {"serial:/dev/ttyUSB0", "baud rate is missing"},
        {"serial:/dev/ttyUSB0:fast", "'fast' is not a baud rate"},
        {"serial:/dev/serial/by-path/usb-0:2:1.0", "'1.0' is not a baud rate"},
        {"serial:/dev/ttyUSB0:99999999999999999999", "not a baud rate"},
        {"serial::9600", "path is missing"},
        {"pty", "write pty:PATH"},
        {"udpin:14550", "write udpin:HOST:PORT"},
        {"udpin::14550", "needs a host and a port"},
        {"udpin:[::1]", "needs a host and a port"},
        {"tcpin:127.0.0.1:0", "'0' is not a port"},
        {"tcpin:127.0.0.1:65536", "from 1 to 65535"},
        {"tcpout:::1:80", "in brackets"},
        {"tcpout:[]:80", "not an IPv6 address"},
        {"tcpout://localhost:80", "leave out slashes"},
        {"udpout:127.0.1:9090", "four numbers"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        LinkSpec spec;
        Error error = {0};
        ck_assert_msg(!link_spec_parse(cases[i][0], &spec, &error), "%s", cases[i][0]);
        ASSERT_CONTAINS(error.text, cases[i][1]);
        ck_assert_int_eq(error.kind, ERROR_INPUT);
    }
}

TEST(an_overlong_path_is_bad_input_when_opening_too) {
    char text[1024] = "pty:";
    memset(text + 4, 'a', 1000);
    Error error = {0};
    ck_assert_ptr_null(link_open(text, NULL, &error));
    ck_assert_int_eq(error.kind, ERROR_INPUT);
    ASSERT_CONTAINS(error.text, "too long");
}
