// Keeps a ghost where its robot truly is, by matching real ranges or Ping360 pings to the pool's
// walls. It corrects x, y and heading; depth, roll and pitch are trusted. Metres, radians and
// seconds, in the frame that the Pool is in. It does no I/O, reads no clock and allocates nothing,
// and the same calls give the same bytes.
#ifndef GHOSTPOOL_LOCALIZE_LOCALIZER_H
#define GHOSTPOOL_LOCALIZE_LOCALIZER_H

#include "localize/pose_search.h"

typedef struct {
    // Applied to the first reported pose; zero if that is already the best guess. To carry on
    // after a restart, give the last Fix's correction and uncertainty.
    Correction correction;
    Uncertainty uncertainty; // such as ROUGH_START. Beyond FOUND_SPREAD, it starts as lost
    // The heading comes from a compass that walls may pull aside. Taken as true anyway while no
    // position is reported.
    bool compass;
} LocalizerStart;

typedef enum {
    LOST_NOT,
    LOST_UNCERTAIN,    // the ranges have not yet placed it, or no longer do
    LOST_NO_WALLS,     // none has been heard for a long time
    LOST_CONTRADICTED, // the walls are not where they should be
    LOST_BAD_REPORT,   // this call's time or pose was not sane, and the call was ignored
    LOST_CAUSES,
} LostCause;
extern const char *const LOST_CAUSE_NAMES[];

typedef struct {
    Pose pose;             // the corrected one; while lost, only the best guess
    Correction correction; // takes this call's reported pose to `pose`
    Uncertainty uncertainty;
    LostCause lost;
    bool jumped; // the pose did not swim here: it is lost, or has just been found
    // The pool is round. The distance from its centre holds, but the rotation about it is as wrong
    // as the start was and wanders, which `uncertainty` includes.
    bool rotation_unobservable;
} Fix;

// A plain value of about 12 kB, which may be copied. Its fields are private.
typedef struct {
    Walls walls;
    LocalizerStart start;
    bool begun, scanning;
    Report report; // the latest
    ClutterMap clutter;
    Hypothesis belief;
    PoseSearch search; // runs while it is lost
    LostCause lost;
    double steady_turn; // follows the heading's correction, no faster than a gyro could drift
    double observed_at, matched_at;
    Vec3 lag; // from the belief to what is shown; z is heading
    Fix fix;
} Localizer;

// The pool is borrowed, and must outlive the localizer. Without walls it is always lost. This may
// take some milliseconds for a mesh.
void localizer_start(Localizer *localizer, const Pool *pool, LocalizerStart start);

// Observations may be a little older than the report; those that are not sane are skipped, as are
// any beyond MOST_READINGS. Without a position, the first report's x and y are still the start, and
// later ones need only be finite.
Fix localizer_update(Localizer *localizer, Report report, const Observation *observations,
                     size_t count);

// The corrected pose for one that was reported at `time`, close to the latest update's. Unlike the
// Fix's correction, this allows for the motion of a robot that reports no position.
Pose localizer_place(const Localizer *localizer, Pose reported, double time);

// How well the latest Fix is placed against the walls. In a round pool that leaves out the rotation
// about its centre, which changes no range.
Uncertainty localizer_doubt_of_walls(const Localizer *localizer);

#endif
