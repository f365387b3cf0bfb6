#include "protocols/ardupilot.h"

#include "protocols/bytes.h"

#include <stdio.h>

enum { MAGIC_OF_16 = 18458, MAGIC_OF_32 = 29569, HEADER_SIZE = 8 };

size_t ardupilot_packet_size(const uint8_t bytes[2]) {
    uint32_t magic = get_u16(bytes);
    return magic == MAGIC_OF_16   ? HEADER_SIZE + 2 * 16
           : magic == MAGIC_OF_32 ? HEADER_SIZE + 2 * 32
                                  : 0;
}

Servos ardupilot_read_servos(const uint8_t *packet) {
    Servos servos = {get_u16(packet + 2), get_u32(packet + 4),
                     .count = (ardupilot_packet_size(packet) - HEADER_SIZE) / 2};
    for (size_t i = 0; i < servos.count; i++) {
        double pulse = get_u16(packet + HEADER_SIZE + 2 * i);
        servos.shares[i] = pulse == 0 ? 0 : clamp((pulse - 1500) / 400, -1, 1);
    }
    return servos;
}

// Its parser searches for each key, and wants the value right after the colon. It takes a line only
// between two newlines. Every version reads `attitude`, and the later ones prefer `quaternion`.
size_t ardupilot_write_physics(const Physics *physics, char line[ARDUPILOT_LINE_SIZE]) {
    Vec3 spin = physics->spin, force = physics->force, at = physics->pose.position;
    Vec3 rpy = quat_to_rpy(physics->pose.attitude), v = physics->velocity;
    Quat q = physics->pose.attitude;
    int size = snprintf(line, ARDUPILOT_LINE_SIZE,
                        "\n{\"timestamp\":%.15g,\"imu\":{\"gyro\":[%.7g,%.7g,%.7g],"
                        "\"accel_body\":[%.7g,%.7g,%.7g]},\"position\":[%.11g,%.11g,%.11g],"
                        "\"attitude\":[%.7g,%.7g,%.7g],\"quaternion\":[%.8g,%.8g,%.8g,%.8g],"
                        "\"velocity\":[%.7g,%.7g,%.7g]",
                        physics->time, spin.x, spin.y, spin.z, force.x, force.y, force.z, at.x,
                        at.y, at.z, rpy.x, rpy.y, rpy.z, q.w, q.x, q.y, q.z, v.x, v.y, v.z);
    for (size_t i = 0; i < physics->range_count; i++)
        if (isfinite(physics->ranges[i]))
            size += snprintf(line + size, (size_t)(ARDUPILOT_LINE_SIZE - size), ",\"rng_%zu\":%.7g",
                             i + 1, physics->ranges[i]);
    size += snprintf(line + size, (size_t)(ARDUPILOT_LINE_SIZE - size), "}\n");
    return (size_t)size;
}
