// One pass over a recording, which gathers what a seek needs: trails, trials and landmarks.
#ifndef GHOSTPOOL_VIEWER_FEED_SKIM_H
#define GHOSTPOOL_VIEWER_FEED_SKIM_H

#include "trial/trial.h"
#include "viewer/feed/feed.h"

typedef struct {
    double time;
    TrailPoint point;
} Footstep;

typedef struct {
    size_t count, capacity;
    Footstep *steps;
    Trial *trials; // as it stood at each stop
} SkimmedTrack;

// Stop i is at i times `stride` seconds.
typedef struct {
    double stride;
    size_t stop_count, track_count;
    SkimmedTrack *tracks; // by the recording's robots
    size_t landmark_count, landmark_capacity;
    Landmark *landmarks;
    PostTally *tallies; // as it stood at each stop
} Skim;

// It leaves the recording at its end. The trials borrow the scene's checks.
Skim skim_take(Recording *recording, const Scene *scene, double length);
void skim_clear(Skim *skim);

// Gives the robot the trail that it had before `time`.
void skim_lay_trail(const SkimmedTrack *track, double time, Activity *robot);

#endif
