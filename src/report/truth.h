// An independent track, such as motion capture's, read from a CSV in step with a recording. Its
// columns are `t`, on the robot's clock, and `x`, `y` and `z`, in the scene's frame.
#ifndef GHOSTPOOL_REPORT_TRUTH_H
#define GHOSTPOOL_REPORT_TRUTH_H

#include "base/frame.h"
#include "protocols/csv.h"

typedef struct {
    double time;
    Vec3 position; // NED
} TruthPoint;

typedef struct {
    Csv *csv;
    Frame frame;
    double offset;            // added to its times
    TruthPoint before, after; // a time is -INFINITY before the first row, INFINITY after the last
} Truth;

// Failures are as in csv.h. Call truth_close whatever happens.
bool truth_open(Truth *truth, const char *path, Frame frame, double offset, Error *error);
void truth_close(Truth *truth);

// Moves on by a row, passing over those with no position.
bool truth_step(Truth *truth, Error *error);

// Whether `before` and `after` are too far apart to tell the way between.
bool truth_has_hole(const Truth *truth);

// For a time from `before` to `after`. False if the track has a hole there.
bool truth_at(const Truth *truth, double time, Vec3 *position);

#endif
