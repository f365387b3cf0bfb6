#include "localize/hypothesis.h"

#define RECORD_LENGTH 8.0 // observations of full weight

bool hypothesis_observe(Hypothesis *hypothesis, const Walls *walls, const Report *now,
                        const Heard *heard, double weight) {
    Verdict verdict = pose_filter_observe(&hypothesis->filter, walls, now, heard);
    hypothesis->evidence += verdict.evidence * sqrt(weight); // neighbouring pings say much the same
    if (hypot(verdict.normal.x, verdict.normal.y) < 0.5 || (verdict.masked && verdict.match < 0.5))
        return false;
    double half_turns = atan2(verdict.normal.y, verdict.normal.x) / PI + 1;
    long bearing = lround(half_turns * WALL_BEARINGS) % WALL_BEARINGS;
    double *expected = &hypothesis->expected[bearing], *matched = &hypothesis->matched[bearing];
    *expected += weight * (1 - *expected / RECORD_LENGTH);
    *matched += weight * (verdict.match - *matched / RECORD_LENGTH);
    return verdict.match > 0.5;
}

double hypothesis_agreement(const Hypothesis *hypothesis) {
    const double benefit = 1; // of the doubt, so that one stray echo condemns nothing
    double least = 1;
    for (size_t i = 0; i < WALL_BEARINGS; i++)
        least =
            lesser(least, (hypothesis->matched[i] + benefit) / (hypothesis->expected[i] + benefit));
    return least;
}

double hypothesis_spread(const Hypothesis *hypothesis, const Walls *walls) {
    return walls->symmetry.round ? pose_filter_spread_given_heading(&hypothesis->filter)
                                 : pose_filter_uncertainty(&hypothesis->filter).position;
}
