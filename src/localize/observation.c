#include "localize/observation.h"

// No real sensor in a real pool is better than this, whatever its scene says.
#define LEAST_RANGE_SIGMA 0.02

#define PING_WIDTH (2 * DEGREE)
#define PING_HEIGHT (25 * DEGREE)
#define PING_SIGMA 0.04

static Quat turn_by(double yaw) {
    return (Quat){cos(yaw / 2), 0, 0, sin(yaw / 2)};
}

Observation observation_of_range(double time, Pose reported, const SensorSpec *sensor,
                                 double reading) {
    double sigma = hypot(sensor->noise.sigma, sensor->noise.resolution / sqrt(12));
    return (Observation){
        .kind = OBSERVATION_RANGE,
        .time = time,
        .reported = reported,
        .mount = sensor->mount,
        .width = sensor->width,
        .height = sensor->height,
        .sigma = greater(sigma, LEAST_RANGE_SIGMA),
        .echoes = {reading > sensor->min && reading < sensor->max, {reading}},
    };
}

Observation observation_of_ping(double time, Pose reported, Pose mount, double bearing,
                                Echoes echoes) {
    return (Observation){
        .kind = OBSERVATION_PING,
        .time = time,
        .reported = reported,
        .mount = {mount.position, quat_multiply(mount.attitude, turn_by(bearing))},
        .width = PING_WIDTH,
        .height = PING_HEIGHT,
        .sigma = PING_SIGMA,
        .echoes = echoes,
    };
}

Observation observation_of_beam(double time, const SensorSpec *sensor, const SenseBeam *beam) {
    time -= beam->age;
    if (sensor->type == SENSOR_PING360)
        return observation_of_ping(time, beam->pose, sensor->mount, beam->aim.bearing, beam->heard);
    Observation observation = observation_of_range(
        time, beam->pose, sensor, beam->heard.count > 0 ? beam->heard.ranges[0] : READING_INVALID);
    observation.mount = sensor_beam_mount(sensor, beam->aim.bearing);
    if (beam->aim.width > 0)
        observation.width = beam->aim.width;
    return observation;
}

Pose correction_apply(Correction correction, Pose reported) {
    return pose_compose((Pose){{correction.x, correction.y, 0}, turn_by(correction.yaw)}, reported);
}

Correction correction_between(Vec3 from, Vec3 to, double yaw) {
    Vec3 shift = vec_sub(to, quat_rotate(turn_by(yaw), from));
    return (Correction){shift.x, shift.y, angle_wrap(yaw)};
}
