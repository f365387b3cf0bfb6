// Runs the controller on a POSIX computer: course PORT [--lockstep]. PORT is a pty, or a serial
// port whose speed is already set.
#include "controller.h"
#include "gpfw_robot.h"

#include <fcntl.h>
#include <poll.h>
#include <stdio.h>
#include <string.h>
#include <termios.h>
#include <unistd.h>

enum { PERIOD_MS = 100, PATIENCE_MS = 10000, MOST_PERIODS = 3000 };

typedef struct {
    int port;
    gpfw_robot robot;
    gpfw_sensor sensors[RANGES];
    gpfw_motion motion;
    uint16_t sequence;
} Link;

static bool has_motion(Link *link) {
    return link->motion.sequence == link->sequence;
}

static bool has_ranges(Link *link) {
    return gpfw_robot_answered(&link->robot);
}

// Its own clock is the count of periods, so that lockstep needs nothing special.
static uint32_t now_ms(const Link *link) {
    return link->sequence * (uint32_t)PERIOD_MS;
}

static bool exchange(Link *link, const uint8_t *wire, size_t size, bool (*done)(Link *link)) {
    if (write(link->port, wire, size) != (ssize_t)size)
        return false;
    while (!done(link)) {
        uint8_t bytes[256];
        struct pollfd readable = {link->port, POLLIN, 0};
        ssize_t got =
            poll(&readable, 1, PATIENCE_MS) > 0 ? read(link->port, bytes, sizeof bytes) : 0;
        if (got <= 0)
            return false;
        gpfw_frame frame;
        for (ssize_t i = 0; i < got; i++)
            if (gpfw_robot_take(&link->robot, now_ms(link), bytes[i], &frame))
                gpfw_decode_motion(&frame, &link->motion);
    }
    return true;
}

static bool drive(Link *link, const int16_t commands[THRUSTERS], bool lockstep) {
    uint8_t wire[GPFW_DRIVE_BYTES(THRUSTERS)];
    gpfw_drive asked = {++link->sequence, lockstep ? PERIOD_MS : 0, THRUSTERS};
    return exchange(link, wire, gpfw_encode_drive(&asked, commands, wire), has_motion);
}

// This computer has no range finders of its own, so it reports each as invalid.
static bool sense(Link *link, uint32_t ranges_mm[RANGES]) {
    static const uint32_t none[RANGES] = {GPFW_RANGE_INVALID};
    uint8_t wire[GPFW_REPORT_BYTES(RANGES)];
    size_t size =
        gpfw_robot_report(&link->robot, now_ms(link), NULL, (1 << RANGES) - 1, none, wire);
    bool answered = exchange(link, wire, size, has_ranges);
    for (int i = 0; i < RANGES; i++)
        ranges_mm[i] = gpfw_robot_reading(&link->robot, now_ms(link), (uint8_t)i).range_mm;
    return answered;
}

static int open_port(const char *path) {
    int port = open(path, O_RDWR | O_NOCTTY);
    struct termios settings;
    if (port >= 0 && tcgetattr(port, &settings) == 0) {
        cfmakeraw(&settings);
        tcsetattr(port, TCSANOW, &settings);
    }
    return port;
}

int main(int count, char **words) {
    bool lockstep = count == 3 && strcmp(words[2], "--lockstep") == 0;
    if (count != 2 && !lockstep) {
        fputs("usage: course PORT [--lockstep]\n", stderr);
        return 2;
    }
    Link link = {.port = open_port(words[1])};
    if (link.port < 0) {
        perror(words[1]);
        return 3;
    }
    gpfw_robot_init(&link.robot, link.sensors, RANGES);
    link.robot.mode = GPFW_MODE_TRUST_BRIDGE;
    Controller controller = {0};
    int16_t commands[THRUSTERS] = {0};
    for (int period = 0; period < MOST_PERIODS; period++) {
        uint32_t ranges_mm[RANGES];
        if (!sense(&link, ranges_mm))
            break;
        // It has no motion to steer by until its first drive is answered.
        bool arrived =
            period > 0 && controller_steer(&controller, &link.motion, ranges_mm, commands);
        if (!drive(&link, commands, lockstep))
            break;
        if (arrived) {
            printf("arrived after %.1f s\n", now_ms(&link) / 1000.0);
            return 0;
        }
        if (!lockstep)
            poll(NULL, 0, PERIOD_MS);
    }
    fputs("it did not arrive\n", stderr);
    return 1;
}
