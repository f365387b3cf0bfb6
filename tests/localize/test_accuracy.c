// Every run starts 0.5 m and 15 degrees off, and every moment of it counts, lost or not.
#include "localize/trial.h"
#include "support/suite.h"

#define TEN_MINUTES 600.0

typedef struct {
    double position, heading, radius;     // RMS errors
    double position_ratio, heading_ratio; // RMS of each error over its stated deviation
    double lost, surprised;               // shares of the time; the second beyond 4 deviations
    double largest_leap;                  // of the error in one step, while not lost
    Fix last;
} Score;

static double radius_of(Pose pose) {
    return hypot(pose.position.x, pose.position.y);
}

static Score run(const Pool *pool, Outfit outfit, uint64_t seed, double seconds) {
    static Trial trial;
    static Localizer localizer;
    trial_start(&trial, pool, outfit, seed);
    localizer_start(&localizer, pool, (LocalizerStart){.uncertainty = ROUGH_START});
    Score sum = {0};
    Vec3 previous = {0, 0, 0};
    while (trial.report.time < seconds) {
        trial_step(&trial);
        Fix fix = sum.last = trial_localize(&trial, &localizer);
        double position = position_error(fix.pose, trial.truth);
        double heading = heading_error(fix.pose, trial.truth);
        sum.position += pow(position, 2);
        sum.heading += pow(heading, 2);
        sum.radius += pow(radius_of(fix.pose) - radius_of(trial.truth), 2);
        sum.position_ratio += pow(position / fix.uncertainty.position, 2);
        sum.heading_ratio += pow(heading / fix.uncertainty.heading, 2);
        sum.lost += fix.lost != LOST_NOT;
        sum.surprised +=
            position > 4 * fix.uncertainty.position || heading > 4 * fix.uncertainty.heading;
        Vec3 off = vec_sub(fix.pose.position, trial.truth.position);
        if (!fix.jumped)
            sum.largest_leap =
                greater(sum.largest_leap, hypot(off.x - previous.x, off.y - previous.y));
        previous = off;
    }
    double steps = (double)trial.steps;
    return (Score){sqrt(sum.position / steps),
                   sqrt(sum.heading / steps),
                   sqrt(sum.radius / steps),
                   sqrt(sum.position_ratio / steps),
                   sqrt(sum.heading_ratio / steps),
                   sum.lost / steps,
                   sum.surprised / steps,
                   sum.largest_leap,
                   sum.last};
}

#define ASSERT_SEED(value, low, high)                                                              \
    ck_assert_msg((value) >= (low) && (value) < (high), "seed %d: %s is %g", seed, #value, value)

static void check_ring(Pool *pool) {
    for (int seed = 1; seed <= SEEDS; seed++) {
        Score score = run(pool, RANGE_RING, (uint64_t)seed, TEN_MINUTES);
        ASSERT_SEED(score.position, 0, 0.05);
        ASSERT_SEED(score.heading / DEGREE, 0, 1);
        ASSERT_SEED(score.position_ratio, 0.5, M_SQRT2); // the error has two dimensions
        ASSERT_SEED(score.heading_ratio, 0.4, 1.2);
        ASSERT_SEED(score.surprised, 0, 0.005);
        ASSERT_SEED(score.lost, 0, 0.02);
        ASSERT_SEED(score.largest_leap, 0, 0.065);
        ck_assert(!score.last.rotation_unobservable);
    }
    pool_release(pool);
}

TEST(eight_ranges_hold_the_ghost_in_a_box_pool) {
    check_ring(box_pool());
}

TEST(eight_ranges_hold_the_ghost_in_a_mesh_pool) {
    check_ring(irregular_pool());
}

TEST(a_round_pool_holds_the_distance_from_its_centre_and_admits_the_rest) {
    Pool *pool = round_pool();
    for (int seed = 1; seed <= SEEDS; seed++) {
        Score score = run(pool, RANGE_RING, (uint64_t)seed, TEN_MINUTES);
        ASSERT_SEED(score.radius, 0, 0.05);
        ASSERT_SEED(score.lost, 0, 0.02);
        ASSERT_SEED(score.heading_ratio, 0, 3);
        ASSERT_SEED(score.last.uncertainty.heading / DEGREE, 5, 30);
        ck_assert(score.last.rotation_unobservable);
    }
    pool_release(pool);
}

// Returns the RMS error of all the runs together. At least `good_runs` are within 30 cm alone.
static double check_ping360(Pool *pool, int good_runs) {
    double squares = 0, position_ratio = 0, heading_ratio = 0, surprised = 0;
    int within = 0;
    for (int seed = 1; seed <= SEEDS; seed++) {
        Score score = run(pool, PING360_ONLY, (uint64_t)seed, TEN_MINUTES);
        squares += pow(score.position, 2) / SEEDS;
        within += score.position < 0.3;
        position_ratio += score.position_ratio / SEEDS;
        heading_ratio += score.heading_ratio / SEEDS;
        surprised += score.surprised / SEEDS;
        ASSERT_SEED(score.lost, 0, 0.2);
        ASSERT_SEED(score.largest_leap, 0, 0.05);
    }
    ck_assert_int_ge(within, good_runs);
    ASSERT_NEAR(position_ratio, 0.9, 0.5);
    ASSERT_NEAR(heading_ratio, 0.8, 0.4);
    ck_assert_double_lt(surprised, 0.02);
    pool_release(pool);
    return sqrt(squares);
}

TEST(a_ping360_alone_holds_the_ghost_in_a_box_pool) {
    ck_assert_double_lt(check_ping360(box_pool(), SEEDS - 1), 0.3);
}

// Walls that meet at blunt corners say little of the heading, so with the compass off as well, some
// runs stray by metres for a turn or two. All the runs together are not within 30 cm here.
TEST(a_ping360_alone_mostly_holds_the_ghost_in_a_mesh_pool) {
    ck_assert_double_lt(check_ping360(irregular_pool(), SEEDS * 7 / 10), 0.6);
}
