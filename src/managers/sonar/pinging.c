#include "managers/sonar/pinging.h"

#include "base/memory.h"
#include "base/random.h"
#include "managers/sonar/finder.h"
#include "managers/sonar/imaging.h"
#include "ocean/absorption.h"

void pinging_begin(Pinging *pinging, const World *world, const Ghost *ghost, const Device *device,
                   const SonarPing *ping) {
    const SonarSpec *sonar = device->settings;
    Pose eye = pose_compose(ping->pose, device->mount);
    Water water = sea_water(world->sea, eye.position, world_time(world));
    AbsorbingWater absorbing = {water.temperature, water.salinity, greater(0, eye.position.z),
                                SEAWATER_PH};
    uint64_t seed =
        random_mix_text(random_mix_text(world->scene->seed, ghost->spec.name), device->name);
    *pinging = (Pinging){sonar,
                         *ping,
                         eye,
                         outlook_take(world, world_surroundings(world, ghost), ghost->pool),
                         random_mix(seed, ping->number),
                         absorption_francois_garrison(sonar->kilohertz, absorbing) / 1000};
}

void pinging_end(Pinging *pinging) {
    outlook_release(&pinging->outlook);
}

Pose pinging_beam(const Pinging *pinging, size_t beam) {
    Vec3 turn = {0, -pinging->sonar->tilt, pinging->ping.layout.bearings[beam]};
    return (Pose){pinging->eye.position, quat_multiply(pinging->eye.attitude, quat_from_rpy(turn))};
}

double pinging_reflectivity(const Pinging *pinging, uint32_t id) {
    const Obstacle *obstacle = view_obstacle(pinging->outlook.view, id);
    return obstacle ? obstacle->reflectivity : DEFAULT_REFLECTIVITY;
}

// Sound spreads by 40 log(range) there and back, but the surface that a ray covers grows by 20.
double pinging_gain(const Pinging *pinging, double range) {
    const SonarSpec *sonar = pinging->sonar;
    return sonar->gain + (sonar->tvg - 20) * log10(greater(range, 1e-3)) -
           2 * pinging->absorption * range;
}

uint8_t pinging_level(const Pinging *pinging, double range, double power) {
    double decibels = 10 * log10(power) + pinging_gain(pinging, range);
    return (uint8_t)clamp(255.5 + 255 * decibels / pinging->sonar->dynamic_range, 0, 255);
}

typedef struct {
    const Pinging *pinging;
    SonarEcho *echo;
} Sounding;

static void sound_beam(void *context, size_t index, size_t hand) {
    (void)hand;
    const Sounding *sounding = context;
    const Pinging *pinging = sounding->pinging;
    const SonarSpec *sonar = pinging->sonar;
    const SonarPing *ping = &pinging->ping;
    Finder finder = {&pinging->outlook.surroundings,
                     pinging->outlook.pool,
                     ping->fusion,
                     ping->doubt,
                     sonar->min,
                     &sonar->noise};
    Beam beam = {pinging_beam(pinging, index), sonar->width, sonar->height, ping->layout.end, 0};
    Echo heard;
    GhostReading reading = finder_read(&finder, beam, random_mix(pinging->seed, index), &heard);
    SonarEcho *echo = sounding->echo;
    echo->ranges[index] = reading.ghost;
    echo->pool[index] = reading.pool;
    if (echo->explained)
        echo->explained[index] = (PoolEchoes){.wall_near = (float)reading.wall.near,
                                              .wall_far = (float)reading.wall.far};
    if (reading_is_hit(reading.ghost))
        echo->levels[index] =
            pinging_level(pinging, reading.ghost,
                          pinging_reflectivity(pinging, heard.id) * fabs(heard.incidence));
}

SonarEcho pinging_listen(const Pinging *pinging, Crew *crew) {
    const SonarPing *ping = &pinging->ping;
    size_t beams = ping->layout.beams, samples = beams * ping->layout.bins;
    SonarEcho echo = {0};
    if (ping->fusion == FUSION_OPEN)
        echo.explained = memory_new(beams, sizeof *echo.explained);
    if (sonar_gives_pictures(pinging->sonar->kind)) {
        echo.levels = memory_new(samples, 1);
        echo.shade = ping->fusion == FUSION_VIRTUAL ? NULL : memory_new(samples, 1);
        imaging_listen(pinging, crew, &echo);
    } else {
        echo.levels = memory_new(beams, 1);
        echo.ranges = memory_new(beams, sizeof *echo.ranges);
        echo.pool = memory_new(beams, sizeof *echo.pool);
        crew_run(crew, beams, sound_beam, &(Sounding){pinging, &echo});
    }
    return echo;
}

void sonar_echo_clear(SonarEcho *echo) {
    free(echo->levels);
    free(echo->shade);
    free(echo->ranges);
    free(echo->pool);
    free(echo->explained);
    *echo = (SonarEcho){0};
}
