#include "simulation/rules.h"

// Half a millimetre of rounding on the link, and what ghost_range is unsure of.
static const double TOLERANCE = 0.002;

static void object(const Reading *reading, const char *rule, double ghost) {
    const Layout *layout = &reading->site->layout;
    violation("%s: in `%s`, sensor %td measured %.3f and got %.3f (%s); ghost %.4f, pool %.4f, "
              "last hit %.3f, guard %.2f",
              rule, FUSION_MODE_NAMES[layout->mode], reading->ranger - layout->rangers,
              reading->real, reading->answer.range, SOURCE_NAMES[reading->answer.source], ghost,
              pool_range(layout, reading->line), reading->last_hit, reading->guard.least);
}

static bool same(double a, double b) {
    return a == b || (isnan(a) && isnan(b));
}

static bool is_untouched(const Reading *reading, Source source) {
    return reading->answer.source == source && same(reading->answer.range, reading->real);
}

static bool is_the_ghosts(const Reading *reading, double ghost) {
    double range = reading->answer.range;
    return reading->answer.source == SOURCE_VIRTUAL &&
           (range == ghost || fabs(range - ghost) < TOLERANCE);
}

typedef enum { HIT_NONE, HIT_WALL, HIT_BESIDE_WALL, HIT_UNEXPLAINED } HitKind;

// The product's own tolerance lies between the two that are used here.
static HitKind hit_kind(const Reading *reading) {
    const Layout *layout = &reading->site->layout;
    double real = reading->real, pool = pool_range(layout, reading->line);
    if (!reading_is_hit(real))
        return HIT_NONE;
    if (fabs(real - pool) < 0.07 && pool < reading->ranger->max - TOLERANCE)
        return HIT_WALL;
    double left = pool_range(layout, sightline_turned(reading->line, -0.5 * DEGREE));
    double right = pool_range(layout, sightline_turned(reading->line, 0.5 * DEGREE));
    return real < 0.98 * fmin(pool, fmin(left, right)) - 0.1 ||
                   real > 1.02 * fmax(pool, fmax(left, right)) + 0.1
               ? HIT_UNEXPLAINED
               : HIT_BESIDE_WALL;
}

static double pool_limit(const Reading *reading) {
    const Layout *layout = &reading->site->layout;
    return layout->pool.z > 0 ? pool_range(layout, reading->line) : INFINITY;
}

// What the ghost's hit must be nearer than.
static Bracket limit_of(const Reading *reading) {
    if (!isnan(reading->real))
        return (Bracket){reading->real, reading->real};
    return (Bracket){fmin(pool_limit(reading), reading->recent_hit.least),
                     fmin(pool_limit(reading), reading->recent_hit.most)};
}

// These hold whatever the world says, and wherever the bridge thinks that the robot is.
static void judge_safety(const Reading *reading) {
    FusionMode mode = reading->site->layout.mode;
    double real = reading->real, answer = reading->answer.range;
    bool hidden = reading_is_hit(real) && !(answer <= real);
    if (mode == FUSION_MIN && hidden)
        object(reading, "`min` reports farther than a real hit", NAN);
    if (mode == FUSION_OPEN && hidden && real <= reading->guard.least)
        object(reading, "the guard does not hold", NAN);
    if (mode != FUSION_VIRTUAL && isnan(real) &&
        (answer == READING_CLEAR || answer > reading->recent_hit.most))
        object(reading, "a blind sensor becomes a confident far", NAN);
}

static void judge_unfused(const Reading *reading) {
    bool off = reading->site->fusion_off;
    bool on_bench =
        !off && reading->site->layout.mode == FUSION_VIRTUAL && reading->real == READING_CLEAR;
    if (on_bench ? !isnan(reading->answer.range)
                 : !is_untouched(reading, off ? SOURCE_REAL : SOURCE_STALE))
        object(reading, off ? "fusion is off, but not for this" : "a stale reading is not the real",
               NAN);
    if (off || on_bench)
        count(off ? ANSWER_FUSION_OFF : ANSWER_STALE_ON_BENCH);
}

static bool fits_table(const Reading *reading, HitKind hit, double ghost) {
    FusionMode mode = reading->site->layout.mode;
    if (mode == FUSION_VIRTUAL)
        return is_the_ghosts(reading, ghost);
    if (mode == FUSION_OPEN && hit == HIT_WALL && reading->real > reading->guard.most)
        return is_the_ghosts(reading, ghost);
    if (mode == FUSION_OPEN && (hit == HIT_WALL || hit == HIT_BESIDE_WALL) &&
        reading->real > reading->guard.least && is_the_ghosts(reading, ghost))
        return true;
    Bracket limit = limit_of(reading);
    if (is_untouched(reading, SOURCE_REAL))
        return !(ghost < limit.least - TOLERANCE);
    bool tie = ghost == reading->ranger->min && ghost == limit.most;
    return is_the_ghosts(reading, ghost) && ghost < limit.most + TOLERANCE && !tie;
}

static Occurrence blind_case(const Reading *reading, double ghost) {
    if (reading->answer.source == SOURCE_VIRTUAL)
        return ghost > reading->last_hit ? BLIND_HIT_FORGOTTEN : BLIND_TOLD;
    return ghost > pool_limit(reading) ? BLIND_KEPT_BY_POOL : BLIND_KEPT_BY_HIT;
}

static Occurrence case_of(const Reading *reading, HitKind hit, double ghost) {
    const Site *site = reading->site;
    double real = reading->real;
    bool open = site->layout.mode == FUSION_OPEN && real < ghost;
    if (site->layout.mode == FUSION_VIRTUAL)
        return GHOST_ALONE;
    if (open && reading->answer.source == SOURCE_VIRTUAL)
        return WALL_OPENED;
    if (open && hit == HIT_WALL && real <= reading->guard.least)
        return real <= site->guard ? WALL_GUARDED : WALL_GUARDED_BY_SPEED;
    if (open && hit == HIT_UNEXPLAINED && real > reading->guard.most)
        return DIVER_KEPT;
    if (ghost == READING_CLEAR)
        return GHOST_CLEAR;
    if (isnan(real))
        return blind_case(reading, ghost);
    return real == READING_CLEAR           ? GHOST_IN_CLEAR
           : real == ghost                 ? TIE
           : ghost == reading->ranger->min ? GHOST_TOO_CLOSE
           : ghost < real                  ? GHOST_NEARER
                                           : REAL_NEARER;
}

// It must fit its own team's scene, with one of the buoys that the world may have had meanwhile.
static void judge_geometry(const Reading *reading) {
    const Site *site = reading->site;
    const Layout *layout = &site->layout;
    HitKind hit = hit_kind(reading);
    double ghost = NAN;
    bool unsure = false;
    for (const Version *each = site->versions; each < site->versions + site->version_count;
         each++) {
        if (each->replaced < reading->given)
            continue;
        ghost = ghost_range(layout, &each->buoy, reading->ranger, reading->line);
        unsure |= isnan(ghost);
        if (isnan(ghost) || !fits_table(reading, hit, ghost))
            continue;
        count(case_of(reading, hit, ghost));
        if (each > site->versions &&
            !fits_table(reading, hit,
                        ghost_range(layout, &layout->buoy, reading->ranger, reading->line)))
            count(EDIT_SENSED);
        return;
    }
    if (unsure)
        count(TOO_FINE_TO_JUDGE);
    else
        object(reading, "the answer does not follow from the geometry", ghost);
}

void rules_judge(const Reading *reading) {
    judge_safety(reading);
    if (reading->site->fusion_off || reading->answer.source == SOURCE_STALE)
        judge_unfused(reading);
    else if (is_in_water(&reading->site->layout, reading->line.from))
        judge_geometry(reading);
}
