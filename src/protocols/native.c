#include "protocols/native.h"

static const double RADIANS_A_UNIT = 1e-4;

double millisecond_clock_read(MillisecondClock *clock, uint32_t reading) {
    int32_t step = (int32_t)(reading - clock->last);
    // A step far ahead, across the wrap, is a reboot late in the clock's round. A short one back
    // stays short, as when a frame is overtaken after the wrap.
    bool rebooted = reading < clock->last && (step < -600000 || step > 600000);
    clock->milliseconds = clock->started && !rebooted ? clock->milliseconds + step : reading;
    clock->started = true;
    clock->last = reading;
    return (double)clock->milliseconds / 1000;
}

uint32_t native_from_reading(double reading) {
    if (!reading_is_hit(reading))
        return isnan(reading) ? GPFW_RANGE_INVALID : GPFW_RANGE_CLEAR;
    return (uint32_t)clamp(round(reading * 1000), 1, GPFW_RANGE_CLEAR - 1);
}

double native_to_reading(uint32_t range_mm) {
    if (!gpfw_is_hit(range_mm))
        return range_mm == GPFW_RANGE_CLEAR ? READING_CLEAR : READING_INVALID;
    return range_mm / 1000.0;
}

gpfw_pose native_from_pose(Pose pose) {
    Vec3 mm = vec_scale(pose.position, 1000);
    Vec3 rpy = vec_scale(quat_to_rpy(pose.attitude), 1 / RADIANS_A_UNIT);
    return (gpfw_pose){{(int32_t)lround(mm.x), (int32_t)lround(mm.y), (int32_t)lround(mm.z)},
                       {(int32_t)lround(rpy.x), (int32_t)lround(rpy.y), (int32_t)lround(rpy.z)}};
}

static size_t wire_sensors(const RobotSpec *robot, size_t sensors[MOST_SENSORS]) {
    size_t count = robot_range_sensors(robot, sensors);
    return count < GPFW_MAX_SENSORS ? count : GPFW_MAX_SENSORS;
}

unsigned native_read_report(const RobotSpec *robot, const gpfw_frame *frame,
                            const gpfw_report *report, MillisecondClock *clock, Sample *sample) {
    gpfw_pose pose = {0};
    sample->time = millisecond_clock_read(clock, report->clock_ms);
    sample->has_pose = gpfw_report_pose(frame, &pose);
    const int32_t *mm = pose.position_mm, *rpy = pose.rpy;
    sample->pose = (Pose){{mm[0] / 1000.0, mm[1] / 1000.0, mm[2] / 1000.0},
                          quat_from_rpy(vec_scale((Vec3){rpy[0], rpy[1], rpy[2]}, RADIANS_A_UNIT))};
    size_t sensors[MOST_SENSORS], count = wire_sensors(robot, sensors);
    sample->count = 0;
    sample->is_position = false;
    for (size_t i = 0; i < count; i++) {
        double range = native_to_reading(gpfw_report_range(frame, (uint8_t)i));
        if (report->sampled & GPFW_SENSOR_BIT(i))
            sample->readings[sample->count++] =
                (RealReading){.sensor = (uint32_t)sensors[i],
                              .range = reading_from_number(range, &robot->sensors[sensors[i]])};
    }
    return (unsigned)report->sampled >> count << count;
}

size_t native_write_reply(const RobotSpec *robot, const Result *result, uint16_t sequence,
                          uint8_t wire[GPFW_MAX_WIRE_BYTES]) {
    static const gpfw_source sources[] = {GPFW_SOURCE_REAL, GPFW_SOURCE_VIRTUAL, GPFW_SOURCE_STALE};
    gpfw_reply reply = {.sequence = sequence};
    reply.flags = (uint8_t)((result->contact ? GPFW_FLAG_CONTACT : 0) |
                            (result->wall_warning ? GPFW_FLAG_REAL_WALL : 0) |
                            (result->fusion_off ? GPFW_FLAG_FUSION_OFF : 0));
    gpfw_reading readings[GPFW_MAX_SENSORS];
    size_t sensors[MOST_SENSORS], count = wire_sensors(robot, sensors);
    for (size_t i = 0; i < count; i++) {
        const FusedReading *reading = result_reading(result, sensors[i]);
        if (!reading)
            continue;
        reply.sampled |= GPFW_SENSOR_BIT(i);
        readings[i] = (gpfw_reading){native_from_reading(reading->fused.range),
                                     sources[reading->fused.source]};
    }
    return gpfw_encode_reply(&reply, readings, wire);
}
