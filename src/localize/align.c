#include "localize/align.h"

#include "base/memory.h"
#include "localize/rigid_fit.h"
#include "localize/spread.h"

enum {
    FEWEST_OBSERVATIONS = 8,
    SEARCHED_OBSERVATIONS = 120,
    NEAR_STARTS = 24,
    STARTS = 160,
    MOST_FITS = STARTS + MOST_SYMMETRY_ORDER,
};

#define LEAST_INLIER_SHARE 0.55
#define ALLOWED_DEVIATIONS 3.5 // from the rough start
#define AS_GOOD 0.1            // the share of the best fit's evidence that another may lack
#define LEVER 2.0              // metres; weighs a turn against a shift
#define SAME_PLACE 0.3
// Errors of sound speed, mounting and dead reckoning do not average out over more than this many.
#define INDEPENDENT_MATCHES 30.0

typedef struct {
    FitLog logged;
    Vec3 rough; // a placement
    Uncertainty doubt;
    size_t count;
    RigidFit fits[MOST_FITS];
} Search;

static Vec3 difference(Vec3 a, Vec3 b) {
    return (Vec3){a.x - b.x, a.y - b.y, angle_wrap(a.z - b.z)};
}

static double deviations(const Search *search, Vec3 placement) {
    Vec3 off = difference(placement, search->rough);
    return hypot(hypot(off.x, off.y) / search->doubt.position, off.z / search->doubt.heading);
}

static Vec3 turned_about(Vec3 placement, Vec3 centre, double angle) {
    Vec3 moved = quat_rotate(quat_from_rpy((Vec3){0, 0, angle}), vec_sub(placement, centre));
    return (Vec3){centre.x + moved.x, centre.y + moved.y, placement.z + angle};
}

static Vec3 start_of(const Search *search, unsigned number) {
    Vec3 point = spread_point(number);
    if (number < NEAR_STARTS) { // the first is the rough start itself
        Vec3 off = vec_scale(vec_sub(point, (Vec3){0.5, 0.5, 0.5}), 3);
        return vec_add(search->rough,
                       (Vec3){off.x * search->doubt.position, off.y * search->doubt.position,
                              off.z * search->doubt.heading});
    }
    Bounds bounds = search->logged.walls->pool->bounds;
    Vec3 size = bounds_size(bounds);
    return (Vec3){bounds.low.x + size.x * point.x, bounds.low.y + size.y * point.y,
                  2 * PI * point.z};
}

// A round pool's fits are all turned to where the rough start makes them likeliest.
static Vec3 turned_to_start(const Search *search, Vec3 placement) {
    Vec3 best = placement;
    for (int step = 1; step < 720; step++) {
        Vec3 turned =
            turned_about(placement, search->logged.walls->symmetry.centre, step * PI / 360);
        if (deviations(search, turned) < deviations(search, best))
            best = turned;
    }
    return best;
}

// Leaves only the fits that are as good as any, the nearest to the rough start first.
static void find_fits(Search *search) {
    const Symmetry *symmetry = &search->logged.walls->symmetry;
    RigidFit *fits = search->fits, best = {.evidence = -INFINITY};
    size_t count = 0;
    for (unsigned i = 0; i < STARTS; i++) {
        fits[count] = rigid_fit(&search->logged, start_of(search, i), 1);
        if (symmetry->round)
            fits[count].placement = turned_to_start(search, fits[count].placement);
        if (fits[count].evidence > best.evidence)
            best = fits[count];
        count++;
    }
    for (int i = 1; i < symmetry->order; i++) {
        fits[count] = best;
        fits[count++].placement =
            turned_about(best.placement, symmetry->centre, 2 * PI * i / symmetry->order);
    }
    for (size_t i = 0; i < count; i++) {
        RigidFit fit = fits[i];
        if (fit.evidence < best.evidence - AS_GOOD * fabs(best.evidence))
            continue;
        size_t place = search->count++;
        double own = deviations(search, fit.placement);
        for (; place > 0 && deviations(search, fits[place - 1].placement) > own; place--)
            fits[place] = fits[place - 1];
        fits[place] = fit;
    }
}

// Takes the weakest direction out of a covariance, and returns it with its deviation as length.
static Vec3 take_weakest(Matrix *covariance) {
    Vec3 v = {0.53, 0.31, 0.79}, grown = v;
    for (int i = 0; i < 60; i++) {
        v = vec_unit(grown);
        grown =
            (Vec3){vec_dot(covariance->x, v), vec_dot(covariance->y, v), vec_dot(covariance->z, v)};
    }
    covariance->x = vec_along(covariance->x, grown, -v.x);
    covariance->y = vec_along(covariance->y, grown, -v.y);
    covariance->z = vec_along(covariance->z, grown, -v.z);
    return vec_scale(v, sqrt(vec_length(grown)));
}

// A way of moving is open if hardly any inliers resist it: a stray echo or two always can.
static void find_what_is_open(const RigidFit *fit, const Symmetry *symmetry, Alignment *alignment) {
    Matrix s = fit->support;
    const double tiny = 0.01, weakest = 1 / sqrt(2 + 0.005 * fit->matched);
    Matrix covariance =
        matrix_inverse((Matrix){{s.x.x + tiny, s.x.y, s.x.z / LEVER},
                                {s.y.x, s.y.y + tiny, s.y.z / LEVER},
                                {s.z.x / LEVER, s.z.y / LEVER, s.z.z / (LEVER * LEVER) + tiny}});
    Vec3 first = take_weakest(&covariance), second = take_weakest(&covariance);
    double shift = hypot(first.x, first.y), turn = first.z / LEVER;
    if (vec_length(second) > weakest) {
        alignment->open = ALIGN_OPEN_MORE;
    } else if (symmetry->round) {
        alignment->open = ALIGN_OPEN_ROTATION;
        alignment->pivot = symmetry->centre;
    } else if (vec_length(first) > weakest && shift > 20 * fabs(turn)) {
        alignment->open = ALIGN_OPEN_SLIDE;
        alignment->slide = (Vec3){first.x / shift, first.y / shift, 0};
    } else if (vec_length(first) > weakest) {
        alignment->open = ALIGN_OPEN_ROTATION;
        alignment->pivot =
            (Vec3){fit->placement.x - first.y / turn, fit->placement.y + first.x / turn, 0};
    }
}

static Uncertainty uncertainty_of(const RigidFit *fit, Uncertainty doubt, AlignOpen open) {
    double share = lesser(1, INDEPENDENT_MATCHES / fit->matched);
    Matrix known = fit->information;
    known =
        (Matrix){vec_scale(known.x, share), vec_scale(known.y, share), vec_scale(known.z, share)};
    known.x.x += 1 / (doubt.position * doubt.position);
    known.y.y += 1 / (doubt.position * doubt.position);
    known.z.z += 1 / (doubt.heading * doubt.heading);
    Matrix c = matrix_inverse(known);
    Uncertainty result = {sqrt((c.x.x + c.y.y) / 2 + hypot((c.x.x - c.y.y) / 2, c.x.y)),
                          sqrt(c.z.z)};
    if (open != ALIGN_OPEN_NOT) // whatever the stray echoes claim
        result.position = doubt.position;
    if (open != ALIGN_OPEN_NOT && open != ALIGN_OPEN_SLIDE)
        result.heading = doubt.heading;
    return result;
}

static bool is_same_answer(const Alignment *alignment, Vec3 a, Vec3 b) {
    if (alignment->open == ALIGN_OPEN_ROTATION)
        a = turned_about(a, alignment->pivot, b.z - a.z);
    Vec3 off = difference(a, b);
    if (alignment->open == ALIGN_OPEN_SLIDE) { // along walls that have turned with the answer
        Vec3 slide = alignment->slide;
        off = vec_along(off, slide, -vec_dot(off, slide));
    }
    return alignment->open == ALIGN_OPEN_MORE ||
           vec_length((Vec3){off.x, off.y, off.z * LEVER}) < SAME_PLACE;
}

static void list_alternatives(const Search *search, Vec3 answer, Alignment *alignment) {
    Vec3 listed[MOST_ALTERNATIVES + 1] = {answer};
    size_t count = 1;
    alignment->settled_by_start = deviations(search, answer) < ALLOWED_DEVIATIONS;
    for (size_t i = 1; i < search->count && count <= MOST_ALTERNATIVES; i++) {
        Vec3 placement = search->fits[i].placement;
        bool known = false;
        for (size_t j = 0; j < count; j++) {
            Alignment there = *alignment;
            there.slide =
                quat_rotate(quat_from_rpy((Vec3){0, 0, listed[j].z - answer.z}), there.slide);
            known |= is_same_answer(&there, placement, listed[j]);
        }
        if (known)
            continue;
        listed[count++] = placement;
        alignment->alternatives[alignment->alternative_count++] =
            placement_correction(&search->logged, placement);
        alignment->settled_by_start &= deviations(search, placement) > ALLOWED_DEVIATIONS;
    }
}

// The log is sifted twice, so that its first pings are judged with all that the rest teach.
static size_t sift(const Pool *pool, const Observation *observations, size_t count,
                   Correction rough, Heard *heard) {
    ClutterMap clutter = {0};
    size_t kept = 0;
    for (int pass = 0; pass < 2; pass++) {
        kept = 0;
        for (size_t i = 0; i < count; i++) {
            heard[kept] = clutter_sift(&clutter, pool, &observations[i],
                                       correction_apply(rough, observations[i].reported));
            kept += heard[kept].observation.echoes.count > 0;
        }
    }
    return kept;
}

static bool solve(Search *search, Alignment *alignment, Error *error) {
    FitLog *logged = &search->logged;
    // A prime stride does not keep landing on the same few sensors of a ring.
    static const size_t strides[] = {1, 3, 7, 13, 29, 59, 127, 251};
    size_t choice = 0;
    while (choice + 1 < COUNT_OF(strides) &&
           logged->count > strides[choice] * SEARCHED_OBSERVATIONS)
        choice++;
    logged->stride = strides[choice];
    find_fits(search);
    logged->stride = 1;
    RigidFit fit = rigid_fit(logged, search->fits[0].placement, 0.2);
    *alignment = (Alignment){.correction = placement_correction(logged, fit.placement),
                             .residual = fit.residual,
                             .inlier_share = fit.matched / greater(fit.expected, 1)};
    if (alignment->inlier_share < LEAST_INLIER_SHARE || fit.matched < FEWEST_OBSERVATIONS / 2.0)
        return FAIL(error, ERROR_INPUT,
                    "at best %.0f %% of the echoes lie on the pool's walls; check the pool's size "
                    "and the sensors' positions, or use a shorter log",
                    100 * alignment->inlier_share);
    find_what_is_open(&fit, &logged->walls->symmetry, alignment);
    alignment->uncertainty = uncertainty_of(&fit, search->doubt, alignment->open);
    list_alternatives(search, fit.placement, alignment);
    return true;
}

bool align(const Pool *pool, const Observation *observations, size_t count, Correction rough,
           Uncertainty doubt, Alignment *alignment, Error *error) {
    if (pool->side_count == 0)
        return FAIL(error, ERROR_INPUT, "there are no walls to align to; give the robot a 'pool'");
    if (!pose_is_sane(correction_apply(rough, POSE_IDENTITY)) ||
        !(doubt.position > 0 && doubt.position < WORLD_REACH) ||
        !(doubt.heading > 0 && isfinite(doubt.heading)))
        return FAIL(error, ERROR_INPUT,
                    "the rough start is out of range; give finite numbers, with doubts above zero");
    Heard *heard = memory_new(count + 1, sizeof *heard);
    Walls walls = {pool, symmetry_of_pool(pool)};
    Search *search = memory_new(1, sizeof *search);
    search->logged = (FitLog){
        .walls = &walls, .heard = heard, .count = sift(pool, observations, count, rough, heard)};
    bool solved = search->logged.count >= FEWEST_OBSERVATIONS;
    if (solved) {
        search->logged.pivot = heard[0].observation.reported.position;
        search->rough = correction_apply(rough, heard[0].observation.reported).position;
        search->rough.z = rough.yaw;
        search->doubt = doubt;
        solved = solve(search, alignment, error);
    } else {
        error_set(error, ERROR_INPUT,
                  "only %zu readings could be of walls; log at least %d, facing walls that are "
                  "within range",
                  search->logged.count, FEWEST_OBSERVATIONS);
    }
    free(search);
    free(heard);
    return solved;
}
