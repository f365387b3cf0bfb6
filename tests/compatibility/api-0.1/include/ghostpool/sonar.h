// libghostpool's multibeam, imaging, side-scan and profiling sonars. Include ghostpool.h.
//
// A ping is placed by the poses that you give to gpool_fuse or gpool_submit, at its own time less
// the sonar's latency. It is fused in the mode, and with the guard, that you joined with.
#ifndef GHOSTPOOL_SONAR_H
#define GHOSTPOOL_SONAR_H

#include "../ghostpool.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct gpool_sonar gpool_sonar;

#define GPOOL_SONAR_DEADLINE 0.1

// After gpool_join. `name` is NULL for the robot's first sonar, and `deadline` is how long a ping
// may wait for the world. The sonar lasts until the client is closed.
gpool_status gpool_sonar_open(gpool_client *client, const char *name, double deadline,
                              double timeout, gpool_sonar **sonar);

// As the scene has it.
typedef struct {
    const char *name;
    const char *type;       // "multibeam", "imaging", "sidescan" or "profiler"
    size_t beams, bins;     // no bins for a sonar that gives ranges
    const double *bearings; // of each beam, about the sensor's z and clockwise from its +x
    double min, max, rate;
    uint64_t pings, stale; // so far
} gpool_sonar_info;

const gpool_sonar_info *gpool_sonar_describe(const gpool_sonar *sonar);

// What the real sonar heard. The layout may change with every ping; what is 0 is the scene's.
typedef struct {
    size_t size; // set by GPOOL_SONAR_PING_DEFAULTS
    double time; // on the clock of your poses
    size_t beams, bins;
    const double *bearings; // for each beam; NULL spreads them evenly over the scene's fan
    double start, end;      // the ranges that the bins span; for ranges, `end` is the greatest

    // A range for each beam, as for gpool_fuse; or a picture: each beam's bins in turn. With NULL
    // there is no real sonar, and you get the ghost's ping, pool included.
    const void *data;
    size_t data_size; // in bytes
    unsigned bits;    // of a picture's samples: 8, or 16 in the machine's byte order
    bool by_range;    // the picture has each range's beams in turn instead
} gpool_sonar_ping;

#define GPOOL_SONAR_PING_DEFAULTS                                                                  \
    { sizeof(gpool_sonar_ping), 0, 0, 0, NULL, 0, 0, NULL, 0, 8, false }

typedef struct {
    double time; // the ping's
    size_t beams, bins;
    // NULL, or why the world had no part in this. The data is then the real data.
    const char *stale;
    uint64_t revision; // of the scene that was sensed; 0 if stale
    // A picture, laid out as the real one; NULL if it is stale and there was no real one.
    const void *picture;
    size_t picture_size;
    // Or, for each beam, a range as in gpool_result and its source.
    const double *ranges;
    const gpool_source *sources;
    // The ghost's levels alone: each beam's bins in turn, or one for each range. NULL if stale.
    const uint8_t *ghost;
} gpool_sonar_result;

// Waits no longer than the deadline. Returns NULL only if the ping is wrong: see gpool_error. The
// result lasts until the next ping of this sonar. One that was not yet collected is dropped.
const gpool_sonar_result *gpool_sonar_fuse(gpool_sonar *sonar, const gpool_sonar_ping *ping);

// The same from your own poll loop, as with gpool_submit. The data is copied. A sonar has one ping
// at a time, so it is GPOOL_BAD_INPUT to submit before the last result has been collected.
gpool_status gpool_sonar_submit(gpool_sonar *sonar, const gpool_sonar_ping *ping);
const gpool_sonar_result *gpool_sonar_next_result(gpool_sonar *sonar); // NULL until it is ready

#ifdef __cplusplus
}
#endif

#endif
