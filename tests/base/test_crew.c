#include "base/crew.h"
#include "support/suite.h"

#include <stdatomic.h>

enum { PARTS = 1000, HANDS = 4, RUNS = 200 };

typedef struct {
    int done[PARTS];
    atomic_int inside[HANDS], overlaps;
} Tally;

static void count(void *context, size_t part, size_t hand) {
    Tally *tally = context;
    tally->overlaps += tally->inside[hand]++;
    tally->done[part]++;
    tally->inside[hand]--;
}

TEST(each_part_is_done_once_a_run_and_no_hand_does_two_at_once) {
    static Tally tally;
    Crew *crew = crew_new(HANDS);
    for (int run = 0; run < RUNS; run++)
        crew_run(crew, PARTS, count, &tally);
    crew_free(crew);
    for (size_t part = 0; part < PARTS; part++)
        ck_assert_int_eq(tally.done[part], RUNS);
    ck_assert_int_eq(tally.overlaps, 0);
}
