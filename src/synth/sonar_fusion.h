// Fuses a real sonar's ping with its ghost's: ranges by the fusion table, and pictures by echo and
// shadow. docs/imaging-sonars.md has the rules. Nothing here allocates.
#ifndef GHOSTPOOL_SYNTH_SONAR_FUSION_H
#define GHOSTPOOL_SYNTH_SONAR_FUSION_H

#include "base/sample.h"
#include "base/sonar.h"

// `fused` has room for each beam.
void sonar_fuse_ranges(const SonarPing *ping, const SonarReal *real, const SonarEcho *echo,
                       bool has_pool, Fused *fused);

// `fused` has room for the picture, and is not the real one. That may be NULL in `virtual` fusion.
void sonar_fuse_picture(const SonarPing *ping, const SonarReal *real, const SonarEcho *echo,
                        uint8_t *fused);

// What a sonar has lately heard in each of the scene's beams. Times are the robot's.
typedef struct {
    double time;
    struct {
        double heard;         // when it last gave a valid reading
        double hit, hit_time; // its last hit
        double hit_stamp;     // its time as it was given, whatever the clock has done since
    } beams[MOST_BEAMS];
} SonarMemory;

void sonar_memory_start(SonarMemory *memory);

// How the guard widens: metres, metres a second and seconds.
typedef struct {
    double least, speed, latency;
} SonarGuard;

// Notes a real ping, and sets its `recent_hits` and `guards`. `usual` is the scene's layout.
void sonar_memory_note(SonarMemory *memory, const SonarLayout *usual, const SonarPing *ping,
                       SonarGuard guard, SonarReal *real);

#endif
