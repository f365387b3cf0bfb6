// Sonars with many beams: what one is, what is asked of a world, and what the ghost hears.
// Metres, seconds and radians. A level runs from 0 to 255 in equal steps of decibels, and a picture
// of levels holds each beam's bins in turn, nearest first.
#ifndef GHOSTPOOL_BASE_SONAR_H
#define GHOSTPOOL_BASE_SONAR_H

#include "base/error.h"
#include "base/sense.h"

enum { MOST_BEAMS = 1024, MOST_BINS = 8192, MOST_SONAR_SAMPLES = 1 << 22 };

// These have the same numbers on the wire.
typedef enum {
    SONAR_MULTIBEAM,
    SONAR_IMAGING,
    SONAR_SIDESCAN,
    SONAR_PROFILER,
    SONAR_KINDS
} SonarKind;
extern const char *const SONAR_KIND_NAMES[];

static inline bool sonar_gives_pictures(SonarKind kind) {
    return kind == SONAR_IMAGING || kind == SONAR_SIDESCAN;
}

// Where a ping's beams and samples lie.
typedef struct {
    size_t beams;
    size_t bins;       // 0 for a sonar that gives ranges
    double start, end; // of the bins; for ranges, `end` is the greatest
    // About the sensor's z, clockwise from its +x.
    float bearings[MOST_BEAMS];
} SonarLayout;

// Shares out `fov` among the beams, from port to starboard.
void sonar_layout_spread(SonarLayout *layout, double fov);

// The reverse, for two beams or more.
double sonar_layout_fov(const SonarLayout *layout);

// Fails with ERROR_INPUT, naming what a sonar of this kind cannot have.
bool sonar_layout_check(const SonarLayout *layout, SonarKind kind, Error *error);

// The bin that holds a range: 0 before the first, and `bins` after the last.
size_t sonar_bin_at(const SonarLayout *layout, double range);

// The beam whose bearing is nearest.
size_t sonar_beam_at(const SonarLayout *layout, double bearing);

typedef struct {
    SonarKind kind;
    SonarLayout layout;
    double kilohertz;     // sets the absorption
    double width, height; // of a beam at half power: along the fan, and across it
    double tilt;          // of every beam, towards the sensor's +z
    double min;           // nearer things are heard at this range
    size_t rays;          // across each beam's height, for a picture
    // Decibels. An echo gains `gain` + `tvg` log(range); 0 is then level 255, and level 0 is
    // `dynamic_range` below.
    double gain, tvg, dynamic_range;
    double speckle; // from 0 for none to 1 for fully developed
    Noise noise;    // of ranges
} SonarSpec;

typedef struct {
    double time;     // on the robot's clock
    uint64_t number; // how many pings the sonar gave before; it seeds the noise
    Pose pose;       // the body's, when it was measured
    FusionMode fusion;
    Uncertainty doubt; // of the pose
    SonarLayout layout;
} SonarPing;

// The real sonar's side of a ping.
typedef struct {
    const uint8_t *levels; // borrowed; NULL for ranges
    // For each beam. The first two are only for ranges, as in base/sense.h and FusionRules.
    double ranges[MOST_BEAMS], recent_hits[MOST_BEAMS], guards[MOST_BEAMS];
} SonarReal;

// The real echoes in one beam that the pool accounts for. A stretch of zeros holds none.
typedef struct {
    float wall_near, wall_far;
    float floor_near, floor_far; // of the floor and the surface; only in a picture
} PoolEchoes;

// What the ghost hears. Whoever made it owns the arrays.
typedef struct {
    uint8_t *levels;       // a picture, or one for each range
    uint8_t *shade;        // what shadows take from a real picture; NULL in `virtual` fusion
    double *ranges, *pool; // as in GhostReading; NULL for a picture
    PoolEchoes *explained; // for each beam; NULL unless fusion is `open`
} SonarEcho;

#endif
