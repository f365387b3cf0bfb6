// A ping as a sonar's screen shows it. Each result is the caller's, and is RGB.
#ifndef GHOSTPOOL_MANAGERS_SONAR_DISPLAY_H
#define GHOSTPOOL_MANAGERS_SONAR_DISPLAY_H

#include "base/picture.h"
#include "managers/sonar/pinging.h"

typedef enum { STAGE_REAL, STAGE_GHOST, STAGE_FUSED, PING_STAGES } PingStage;
extern const char *const PING_STAGE_NAMES[];

// One stage of a ping.
typedef struct {
    const SonarSpec *sonar;
    SonarLayout layout;
    uint8_t *levels;           // a picture, or one for each range
    double ranges[MOST_BEAMS]; // readings, unless it is a picture
    bool is_virtual[MOST_BEAMS];
} Scan;

// `real` is NULL if there is none: that stage is then empty, and the fused one is the ghost's.
// Free the scan's `levels`.
void scan_make(Scan *scan, const Pinging *pinging, const SonarEcho *echo, const SonarReal *real,
               PingStage stage);

// The fan's plane with the sensor's +x up, or down if `downwards`, and rings of range. `size` is
// the longer side, in pixels.
Picture scan_draw_fan(const Scan *scan, size_t size, bool downwards);

// Whether a sonar that is mounted so is best drawn `downwards`.
static inline bool looks_down(Pose mount) {
    return quat_rotate(mount.attitude, (Vec3){1, 0, 0}).z > 0.9;
}

// The spacing of those rings, in metres.
double scan_ring_spacing(const SonarLayout *layout);

// One row of a side-scan's waterfall: port on the left, and the track in the middle.
Picture scan_draw_row(const Scan *scan, size_t width);

#endif
