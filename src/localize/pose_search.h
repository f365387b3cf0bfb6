// Finds a robot that is lost, or only roughly placed. Rival hypotheses hear the same observations
// for a round; if none is borne out, the next round tries others. Heading is sought only near the
// last one believed, because most pools look the same from the other end.
#ifndef GHOSTPOOL_LOCALIZE_POSE_SEARCH_H
#define GHOSTPOOL_LOCALIZE_POSE_SEARCH_H

#include "localize/hypothesis.h"

enum { SEARCH_RIVALS = 16 };

// A position is not found until its deviation is below this, in metres.
#define FOUND_SPREAD 0.3

typedef struct {
    Hypothesis rivals[SEARCH_RIVALS];
    PoseFilter anchor; // the last belief, moved only by dead reckoning
    double swing;      // as for pose_filter_start
    unsigned round;
    double listened; // the weight of this round's observations
} PoseSearch;

// `depth` is the robot's.
void pose_search_start(PoseSearch *search, const Walls *walls, const PoseFilter *belief,
                       double depth, double swing);
void pose_search_move(PoseSearch *search, const Report *from, const Report *to, double swing);

// As hypothesis_observe, for every rival.
void pose_search_observe(PoseSearch *search, const Walls *walls, const Report *now,
                         const Heard *heard, double weight);

// Sets `guess` to the best so far, and returns whether that has won.
bool pose_search_judge(PoseSearch *search, const Walls *walls, double depth, Hypothesis *guess);

#endif
