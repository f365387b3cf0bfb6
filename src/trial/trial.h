// Follows a trial in constant memory, for a scene's checks to judge. It does no I/O and allocates
// nothing, so it can run in the loop that holds a robot's links.
#ifndef GHOSTPOOL_TRIAL_TRIAL_H
#define GHOSTPOOL_TRIAL_TRIAL_H

#include "base/sample.h"
#include "scene/scene.h"

// Seconds since a robot's first time, across its reboots. A zeroed one is ready.
typedef struct {
    bool started;
    double last, zero;
} Stopwatch;

// A time that is not finite counts as the one before.
double stopwatch_read(Stopwatch *watch, double time);

typedef struct {
    const Checks *checks; // borrowed
    uint64_t samples, stale_samples;
    uint64_t readings, stale, unfused; // the unfused are stale, or came with fusion off
    uint64_t steps, collisions;
    double least_clearance;        // metres
    double duration;               // seconds since the first pose
    size_t reached;                // zones
    double reached_at[MOST_ZONES]; // on the same clock
    char gap[160];                 // the first reason why its record is not whole, or ""
    // Private.
    Stopwatch watch, opening;
    bool underway, awaited_world;
    Vec3 position;
    bool touching;
} Trial;

void trial_start(Trial *trial, const Checks *checks);

// For one that begins in mid-run, after what `earlier` counted: the run has only one start.
void trial_continue(Trial *trial, const Trial *earlier);

// A result has two halves: its readings, which are counted, and its pose, which is followed. They
// come apart when an independent track is judged. What a robot sends while the world starts is not
// counted, if the first fused sample comes within 5 s.
void trial_count(Trial *trial, const Result *result);
void trial_follow(Trial *trial, const Result *result);
void trial_add(Trial *trial, const Result *result);

void trial_note_gap(Trial *trial, const char *why);

#endif
