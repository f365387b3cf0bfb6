// A recorded run, gone through and judged: all that its page is drawn from.
#ifndef GHOSTPOOL_REPORT_REVIEW_H
#define GHOSTPOOL_REPORT_REVIEW_H

#include "host/rerun.h"
#include "report/company.h"
#include "report/talk.h"
#include "report/trace.h"
#include "trial/trial.h"

enum { MOST_EVENTS_LISTED = 1000 };

typedef struct {
    Recording *recording; // borrowed, as is the scene
    const Scene *scene;
    size_t robot;
    const char *truth;   // a CSV to judge in place of the ghost's track, or NULL
    double truth_offset; // seconds to add to its times
    double from, to; // the part that is judged, in seconds since the robot's first sample; a `to`
                     // of 0 is the end
} ReviewSetup;

typedef struct {
    double time; // on the traces' clock
    char kind[16];
    char *text;
} ListedEvent;

// It must not move while it is open. Times are seconds since the robot's first sample.
typedef struct {
    ReviewSetup setup;
    Rerun rerun; // its world is as the run left it
    Trial trial;
    Trace trace, truth;
    Company company;
    double duration;
    double squared_errors; // of the ghost against the truth
    uint64_t compared;
    size_t event_count, events_left_out;
    ListedEvent events[MOST_EVENTS_LISTED];
    Talk talk;
} Review;

// Fails with ERROR_INPUT. Call review_close whatever happens.
bool review_open(Review *review, const ReviewSetup *setup, Error *error);
void review_close(Review *review);

#endif
