// A robot that wanders a pool, always moving and turning, and what its faulty sensors report.
// Ranges come from the exact beam search, which the localizer does not use.
#ifndef GHOSTPOOL_TESTS_LOCALIZE_TRIAL_H
#define GHOSTPOOL_TESTS_LOCALIZE_TRIAL_H

#include "agents/faults.h"
#include "localize/localizer.h"

#if defined SANITIZED || defined EMULATED // there twenty would take minutes
enum { SEEDS = 4 };
#else
enum { SEEDS = 20 };
#endif
enum { RING_SENSORS = 8 };

Pool *box_pool(void);       // 10 x 5 x 2 m
Pool *round_pool(void);     // 8 m across
Pool *irregular_pool(void); // a mesh with slanted walls, a corner that juts in and a sloping floor
Pool *pool_of(PoolShape shape, Vec3 size, const Mesh *mesh);

typedef enum {
    RANGE_RING,   // eight ranges at 1 Hz and dead reckoning at 5 Hz, swimming at 0.3 m/s
    PING360_ONLY, // a turn of 400 pings every 16 s and a disturbed compass, swimming at 0.15 m/s
} Outfit;

typedef struct {
    const Pool *pool;
    Outfit outfit;
    Random random;
    Faults faults;
    double step, speed, beam, fan;
    long steps;
    Vec3 position, carried; // `carried` is how far it has been moved without its knowing
    double heading, turn_rate, phase;
    Correction misplaced; // from dead reckoning to what is reported: 0.5 m and 15 degrees
    Pose previous_report;

    Pose truth;
    Report report;
    size_t count;
    Observation observations[RING_SENSORS];
} Trial;

void trial_start(Trial *trial, const Pool *pool, Outfit outfit, uint64_t seed);
void trial_step(Trial *trial);

// Carries the robot at least 1.5 m, unknown to its dead reckoning.
void trial_kidnap(Trial *trial);

Fix trial_localize(const Trial *trial, Localizer *localizer);

double position_error(Pose pose, Pose truth);
double heading_error(Pose pose, Pose truth);

#endif
