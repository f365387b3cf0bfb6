#include "localize/pose_search.h"

#include "localize/spread.h"

#define SHORTEST_ROUND 24.0 // by weight: three rings of eight ranges, or most of a Ping360's turn
#define LONGEST_ROUND 96.0
#define FOUND_AGREEMENT 0.6
#define CLEAR_LEAD 5.0 // in evidence
#define FARTHEST_TURN (40 * DEGREE)

static PoseFilter new_rival(const PoseSearch *search, const Walls *walls, size_t index,
                            double depth) {
    const PoseFilter *anchor = &search->anchor;
    Uncertainty doubt = pose_filter_uncertainty(anchor);
    Bounds area = walls->pool->bounds;
    Vec3 position = {anchor->mean[FILTER_X], anchor->mean[FILTER_Y], depth};
    bool nearby = search->round == 0 && doubt.position > FOUND_SPREAD;
    if (nearby || index == 1) {
        double reach = index == 1 ? 0 : 1.5 * doubt.position;
        Vec3 middle = vec_min(vec_max(position, area.low), area.high), corner = {reach, reach, 0};
        area = (Bounds){vec_max(area.low, vec_sub(middle, corner)),
                        vec_min(area.high, vec_add(middle, corner))};
    }
    Vec3 size = bounds_size(area), point;
    unsigned number = search->round * SEARCH_RIVALS + (unsigned)index, tries = 0;
    do {
        point = spread_point(number + 1000 * tries);
        position = (Vec3){area.low.x + size.x * point.x, area.low.y + size.y * point.y, depth};
    } while (++tries < 4 && pool_clearance(walls->pool, position) < 0);
    double turn = anchor->mean[FILTER_TURN];
    // A round pool could never undo a guess at the heading, nor make up for forgetting its doubt.
    if (!walls->symmetry.round) {
        bool trust_heading = index == 1 || (!nearby && index % 2 == search->round % 2);
        turn += trust_heading ? 0 : (2 * point.z - 1) * 25 * DEGREE;
        doubt.heading = 10 * DEGREE;
    }
    doubt.position = nearby ? lesser(doubt.position, 1) : 1;
    return pose_filter_start(position, turn, doubt, search->swing);
}

static void start_round(PoseSearch *search, const Walls *walls, double depth) {
    search->listened = 0;
    search->rivals[0] = (Hypothesis){.filter = search->anchor}; // perhaps a diver was in the way
    bool walled = walls->pool->side_count > 0;
    for (size_t i = 1; i < SEARCH_RIVALS; i++)
        search->rivals[i] =
            (Hypothesis){.filter = walled ? new_rival(search, walls, i, depth) : search->anchor};
}

void pose_search_start(PoseSearch *search, const Walls *walls, const PoseFilter *belief,
                       double depth, double swing) {
    search->anchor = *belief;
    search->swing = swing;
    search->round = 0;
    start_round(search, walls, depth);
}

void pose_search_move(PoseSearch *search, const Report *from, const Report *to, double swing) {
    search->swing = swing;
    pose_filter_move(&search->anchor, from, to, swing);
    for (size_t i = 0; i < SEARCH_RIVALS; i++)
        pose_filter_move(&search->rivals[i].filter, from, to, swing);
}

void pose_search_observe(PoseSearch *search, const Walls *walls, const Report *now,
                         const Heard *heard, double weight) {
    search->listened += weight;
    for (size_t i = 0; i < SEARCH_RIVALS; i++)
        hypothesis_observe(&search->rivals[i], walls, now, heard, weight);
}

static bool is_plausible(const PoseSearch *search, const Hypothesis *rival) {
    double turned = rival->filter.mean[FILTER_TURN] - search->anchor.mean[FILTER_TURN];
    double doubt = sqrt(search->anchor.covariance[FILTER_TURN][FILTER_TURN]);
    return fabs(angle_wrap(turned)) < greater(FARTHEST_TURN, 3 * doubt);
}

// The position as it would be at one agreed heading, where the walls cannot tell headings apart.
static Vec3 telling_position(const Hypothesis *rival, const Walls *walls) {
    Vec3 position = {rival->filter.mean[FILTER_X], rival->filter.mean[FILTER_Y], 0};
    double turn = walls->symmetry.round ? pose_filter_turn(&rival->filter) : 0;
    return quat_rotate(quat_from_rpy((Vec3){0, 0, -turn}),
                       vec_sub(position, walls->symmetry.centre));
}

static bool is_contested(const PoseSearch *search, const Walls *walls, const Hypothesis *best) {
    for (size_t i = 0; i < SEARCH_RIVALS; i++) {
        const Hypothesis *rival = &search->rivals[i];
        if (is_plausible(search, rival) && rival->evidence > best->evidence - CLEAR_LEAD &&
            vec_distance(telling_position(rival, walls), telling_position(best, walls)) >
                2 * FOUND_SPREAD)
            return true;
    }
    return false;
}

bool pose_search_judge(PoseSearch *search, const Walls *walls, double depth, Hypothesis *guess) {
    const Hypothesis *best = NULL;
    for (size_t i = 0; i < SEARCH_RIVALS; i++) {
        const Hypothesis *rival = &search->rivals[i];
        if (is_plausible(search, rival) && (!best || rival->evidence > best->evidence))
            best = rival;
    }
    // Until another has a clear lead, the one that stayed nearest to the old belief is the best
    // bet.
    const Hypothesis *cautious = &search->rivals[1];
    *guess = best && best->evidence > cautious->evidence + CLEAR_LEAD ? *best : *cautious;
    if (search->listened < SHORTEST_ROUND)
        return false;
    bool borne_out = best && hypothesis_agreement(best) > FOUND_AGREEMENT;
    if (borne_out && hypothesis_spread(best, walls) < FOUND_SPREAD &&
        !is_contested(search, walls, best)) {
        *guess = *best;
        return true;
    }
    if (!borne_out || search->listened > LONGEST_ROUND) {
        search->round++;
        start_round(search, walls, depth);
    }
    return false;
}
