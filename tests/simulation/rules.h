// The rules of docs/fusion.md, for one reading.
#ifndef GHOSTPOOL_TESTS_SIMULATION_RULES_H
#define GHOSTPOOL_TESTS_SIMULATION_RULES_H

#include "simulation/cast.h"

// A limit that is known to lie between two values.
typedef struct {
    double least, most;
} Bracket;

typedef struct {
    const Site *site;
    const Ranger *ranger;
    Sightline line;
    double given; // when, to the bridge
    double real;
    Fused answer;
    double last_hit;    // INFINITY if there was none
    Bracket recent_hit; // that, or INFINITY once it is 2 s old
    Bracket guard;      // as widened
} Reading;

void rules_judge(const Reading *reading);

#endif
