#include "bench/robot.h"

#include "base/maths.h"
#include "bench/bench.h"
#include "protocols/native.h"
#include "scene/scene.h"

#include <stdio.h>
#include <string.h>
#include <unistd.h>
#include <zmq.h>

enum { SENSORS = 8 };

void write_ring_scene(const char *path, int beam, int robots) {
    const char *demo = scene_built_in("demo");
    FILE *file = fopen(path, "we");
    require(file, path);
    fprintf(file, "%.*srobots:\n", (int)(strstr(demo, "robots:") - demo), demo);
    for (int robot = 0; robot < robots; robot++) {
        fputs("  - sensors:\n", file);
        for (int i = 0; i < SENSORS; i++)
            fprintf(file, "    - {rpy: [0, 0, %d], beam: %d, max: 20}\n", 45 * i, beam);
    }
    fclose(file);
}

// It weaves between the obstacles and back, turning as it goes.
void robot_send(Robot *robot, size_t turn) {
    double x = 4 * sin((double)turn / 200), yaw = fmod((double)turn, 360);
    Vec3 position = {x, 0.85 * cos((x - 0.5) * 1.26) - 0.3, 0.75};
    char message[256];
    size_t size = 0;
    if (robot->text) {
        size = (size_t)snprintf(message, sizeof message,
                                "%.1f,%.3f,%.3f,0.75,0,0,%.0f,9.1,9.1,9.1,9.1,9.1,9.1,9.1,9.1\n",
                                (double)turn / 10, position.x, position.y, yaw);
    } else {
        gpfw_pose pose =
            native_from_pose((Pose){position, quat_from_rpy((Vec3){0, 0, yaw * DEGREE})});
        const uint32_t ranges[SENSORS] = {9100, 9100, 9100, 9100, 9100, 9100, 9100, 9100};
        gpfw_report report = {(uint16_t)turn, 0xff, (uint32_t)turn * 100};
        size = gpfw_encode_report(&report, &pose, ranges, (uint8_t *)message);
    }
    require(write(robot->descriptor, message, size) == (ssize_t)size, "writing to the pty");
}

static void count_source(Robot *robot, char letter) {
    robot->readings++;
    robot->virtual_readings += letter == 'v';
    robot->stale_readings += letter == 's';
}

void robot_receive(Robot *robot) {
    uint8_t reply[1024];
    size_t size = 0;
    while (size < 2 || reply[size - 1] != (robot->text ? '\n' : 0)) {
        ssize_t got = read(robot->descriptor, reply + size, sizeof reply - size);
        require(got > 0, "reading from the pty");
        size += (size_t)got;
    }
    gpfw_deframer deframer = {0};
    gpfw_frame frame;
    for (size_t i = 0; i < size; i++) {
        if (robot->text && i + 1 < size && i + 1 + SENSORS >= size)
            count_source(robot, (char)reply[i]);
        if (!robot->text && gpfw_deframe(&deframer, reply[i], &frame) == GPFW_OK && !robot->echoed)
            for (int sensor = 0; sensor < SENSORS; sensor++)
                count_source(robot, "rvs"[gpfw_reply_reading(&frame, (uint8_t)sensor).source]);
    }
}

void robot_round_trip(void *robot, size_t turn) {
    robot_send(robot, turn);
    robot_receive(robot);
}

void robot_require_fused(const Robot *robot) {
    require(robot->virtual_readings > robot->readings / 10, "the readings were fused");
}

void run_bare_bridge(const void *bare_bridge) {
    const BareBridge *setup = bare_bridge;
    void *socket = zmq_socket(zmq_ctx_new(), ZMQ_DEALER);
    setup->connect(socket);
    char bytes[1024];
    for (ssize_t size; (size = read(setup->pty, bytes, sizeof bytes)) > 0;) {
        zmq_send(socket, bytes, (size_t)size, 0);
        size = zmq_recv(socket, bytes, sizeof bytes, 0);
        require(write(setup->pty, bytes, (size_t)size) == size, "the bare bridge's write");
    }
}

void run_bare_world(const void *address) {
    void *socket = zmq_socket(zmq_ctx_new(), ZMQ_ROUTER);
    require(zmq_bind(socket, address) == 0, address);
    zmq_msg_t part;
    zmq_msg_init(&part);
    while (zmq_msg_recv(&part, socket, 0) >= 0)
        zmq_msg_send(&part, socket, zmq_msg_more(&part) ? ZMQ_SNDMORE : 0);
}
