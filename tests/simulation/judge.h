// Watches the robot's cable for one run of a bridge. Every report that the bridge is given must get
// one reply, in order and in time, from the right pose; rules.h then judges each reading in it.
#ifndef GHOSTPOOL_TESTS_SIMULATION_JUDGE_H
#define GHOSTPOOL_TESTS_SIMULATION_JUDGE_H

#include "simulation/cast.h"

typedef struct Judge Judge;

Judge *judge_new(Site *site);
void judge_end(const Judge *judge);

// The context of each is the site.
void judge_report_given(void *context, const Message *message);
void judge_pose_given(void *context, const Message *message);
void judge_reply_written(void *context, const uint8_t *bytes, size_t size);
// Comes just after the reply. Only the pose is read from it, and only for a report that had none.
void judge_result(void *context, const Result *result);

// At the end of the run.
void judge_liveness(const Site *site);

#endif
