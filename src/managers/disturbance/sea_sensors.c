#include "managers/disturbance/sea_sensors.h"

#include "base/random.h"
#include "ocean/seawater.h"
#include "world/fleet.h"

static void sample_water(const Sea *sea, Vec3 at, const double *noise, SeaReading *reading) {
    double *values = reading->values, *anomaly = reading->anomaly;
    values[CTD_DEPTH] = at.z + noise[CTD_DEPTH];
    anomaly[CTD_DEPTH] = 0;
    if (sea_gap(sea, FIELD_TEMPERATURE, at, reading->time) > GAP_TIME ||
        sea_gap(sea, FIELD_SALINITY, at, reading->time) > GAP_TIME)
        return;
    Water water = sea_water(sea, at, reading->time), usual = sea_reference_water(sea);
    double temperature = water.temperature + noise[CTD_TEMPERATURE];
    double salinity = greater(0, water.salinity + noise[CTD_SALINITY]), pressure = water.pressure;
    double speed = seawater_sound_speed(water.temperature, water.salinity, pressure);
    values[CTD_TEMPERATURE] = temperature;
    values[CTD_SALINITY] = salinity;
    values[CTD_CONDUCTIVITY] = seawater_conductivity(temperature, salinity, pressure);
    values[CTD_SOUND_SPEED] =
        water.sound_speed + seawater_sound_speed(temperature, salinity, pressure) - speed;
    anomaly[CTD_TEMPERATURE] = water.temperature - usual.temperature;
    anomaly[CTD_SALINITY] = water.salinity - usual.salinity;
    anomaly[CTD_CONDUCTIVITY] = seawater_conductivity(water.temperature, water.salinity, pressure) -
                                seawater_conductivity(usual.temperature, usual.salinity, pressure);
    anomaly[CTD_SOUND_SPEED] =
        speed - seawater_sound_speed(usual.temperature, usual.salinity, pressure);
}

static void put_field(Vec3 field, double total, double *values) {
    values[MAGNETIC_X] = field.x;
    values[MAGNETIC_Y] = field.y;
    values[MAGNETIC_Z] = field.z;
    values[MAGNETIC_TOTAL] = total;
}

static void sample_field(const Sea *sea, Pose sensor, const double *noise, SeaReading *reading) {
    Quat to_sensor = quat_inverse(sensor.attitude);
    Vec3 earth = quat_rotate(to_sensor, sea_spec(sea)->earth_field);
    Vec3 anomaly = quat_rotate(to_sensor, sea_magnetic_anomaly(sea, sensor.position));
    Vec3 field = vec_add(earth, anomaly);
    put_field(anomaly, vec_length(field) - vec_length(earth), reading->anomaly);
    field = vec_add(field, (Vec3){noise[MAGNETIC_X], noise[MAGNETIC_Y], noise[MAGNETIC_Z]});
    put_field(field, vec_length(field), reading->values);
}

SeaReading sea_sensor_sample(const World *world, const WorldRobot *robot, const Device *device,
                             uint64_t number) {
    SeaReading reading = {(SeaSensorType)device->type, robot->placed ? number : 0,
                          .time = greater(0, world_time(world) - device->latency)};
    const SeaSensorSettings *settings = device->settings;
    Random random = {random_mix(
        random_mix_text(random_mix_text(world->fleet->seed, robot->name), device->name), number)};
    double noise[SEA_VALUES];
    for (size_t i = 0; i < SEA_VALUES; i++) {
        reading.values[i] = reading.anomaly[i] = NAN;
        noise[i] = settings->noise[i] > 0 ? settings->noise[i] * random_normal(&random) : 0;
    }
    if (reading.number == 0)
        return reading;
    Pose sensor = pose_compose(robot->pose, device->mount);
    sensor.position = vec_along(sensor.position, robot->velocity, -device->latency);
    if (reading.type == SEA_CTD)
        sample_water(world->sea, sensor.position, noise, &reading);
    else
        sample_field(world->sea, sensor, noise, &reading);
    return reading;
}
