#include "ocean/sea.h"

#include "base/memory.h"
#include "ocean/seawater.h"

#include <stdatomic.h>

struct Sea {
    atomic_int references;
    SeaSpec spec;
    uint64_t seed;
    double density;
};

SeaSpec sea_spec_default(void) {
    return (SeaSpec){.origin = {45 * DEGREE, 0},
                     .temperature = 13,
                     .salinity = 35,
                     .sound_speed = 1500,
                     .density = 1026,
                     .earth_field = {25e-6, 0, 43.30127e-6}};
}

Sea *sea_new(const SeaSpec *spec, uint64_t seed) {
    Sea *sea = memory_new(1, sizeof *sea);
    *sea = (Sea){1, *spec, seed, spec->density};
    if (spec->density == 0)
        sea->density = seawater_density(spec->temperature, spec->salinity, 0);
    return sea;
}

Sea *sea_retain(Sea *sea) {
    sea->references++;
    return sea;
}

void sea_release(Sea *sea) {
    if (sea && --sea->references == 0)
        free(sea);
}

const SeaSpec *sea_spec(const Sea *sea) {
    return &sea->spec;
}

Vec3 sea_current(const Sea *sea, Vec3 at, double time) {
    (void)at, (void)time;
    return sea->spec.current;
}

Water sea_water(const Sea *sea, Vec3 at, double time) {
    (void)time;
    const SeaSpec *spec = &sea->spec;
    Water water = {spec->temperature, spec->salinity, sea->density * 9.81e-5 * greater(at.z, 0),
                   spec->sound_speed, spec->density};
    if (water.sound_speed == 0)
        water.sound_speed = seawater_sound_speed(water.temperature, water.salinity, water.pressure);
    if (water.density == 0)
        water.density = seawater_density(water.temperature, water.salinity, water.pressure);
    return water;
}

double sea_sound_speed(const Sea *sea, Vec3 at, double time) {
    return sea_water(sea, at, time).sound_speed;
}

double sea_density(const Sea *sea, Vec3 at, double time) {
    (void)at, (void)time;
    return sea->density;
}

void sea_sound_profile(const Sea *sea, Vec3 at, double time, double *speeds, size_t count) {
    for (size_t i = 0; i < count; i++)
        speeds[i] =
            sea_sound_speed(sea, (Vec3){at.x, at.y, at.z * (double)i / (double)(count - 1)}, time);
}

double sea_mean_sound_speed(const Sea *sea, Vec3 from, Vec3 to, double time) {
    return sea_sound_speed(sea, vec_between(from, to, 0.5), time);
}

double sea_surface(const Sea *sea, Vec3 at, double time) {
    (void)sea, (void)at, (void)time;
    return 0;
}

Vec3 sea_wind(const Sea *sea, double time) {
    (void)time;
    return sea->spec.wind;
}

Vec3 sea_magnetic_anomaly(const Sea *sea, Vec3 at) {
    (void)sea, (void)at;
    return (Vec3){0, 0, 0};
}

Vec3 sea_magnetic_field(const Sea *sea, Vec3 at) {
    return vec_add(sea->spec.earth_field, sea_magnetic_anomaly(sea, at));
}
