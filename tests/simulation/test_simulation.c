// The fault simulation, for SEEDS runs from FIRST_SEED. With TRACE set it prints all that happens.
#include "simulation/simulation.h"
#include "support/suite.h"

#include <inttypes.h>
#include <malloc.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum { USUAL_SEEDS = 300, SANITIZED_SEEDS = 40, SEEDS_FOR_EVERY_CASE = 300, MOST_FAILURES = 10 };

void __sanitizer_set_death_callback(void (*callback)(void)) __attribute__((weak));

static char replay[128]; // "" between runs

static void tell_replay(void) {
    if (write(STDERR_FILENO, replay, strlen(replay)) < 0)
        _exit(EXIT_FAILURE);
}

static void tell_replay_and_die(int number) {
    tell_replay();
    raise(number);
}

static void tell_replay_at_a_crash(void) {
    static char stack[1 << 16];
    struct sigaction action = {.sa_handler = tell_replay_and_die,
                               .sa_flags = (int)(SA_RESETHAND | SA_ONSTACK)};
    sigaction(SIGABRT, &action, NULL);
    if (__sanitizer_set_death_callback) {
        __sanitizer_set_death_callback(tell_replay);
    } else {
        sigaltstack(&(stack_t){.ss_sp = stack, .ss_size = sizeof stack}, NULL);
        sigaction(SIGSEGV, &action, NULL);
    }
}

static bool passes(uint64_t seed, Tally *tally) {
    snprintf(replay, sizeof replay,
             "seed %" PRIu64 " fails; to replay it: make simulate FIRST_SEED=%" PRIu64
             " SEEDS=1 TRACE=1\n",
             seed, seed);
    simulate(seed, scratch_path("state"), tally);
    if (tally->violation[0])
        fprintf(stderr, "%s  %s\n", replay, tally->violation);
    replay[0] = '\0';
    return !tally->violation[0];
}

static uint64_t setting(const char *name, uint64_t usual) {
    const char *text = getenv(name);
    return text && text[0] ? strtoull(text, NULL, 10) : usual;
}

TEST(the_rules_hold_through_every_storm) {
    uint64_t usual = __sanitizer_set_death_callback ? SANITIZED_SEEDS : USUAL_SEEDS;
    uint64_t first = setting("FIRST_SEED", 1), seeds = setting("SEEDS", usual), failures = 0;
    // Or each bridge's megabytes are cleared by hand, where the kernel would give only those used.
    mallopt(M_MMAP_THRESHOLD, 1 << 20);
    mallopt(M_TRIM_THRESHOLD, 1 << 26);
    Tally tally = {.traces = setting("TRACE", 0)};
    setvbuf(stdout, NULL, _IOLBF, 0);
    tell_replay_at_a_crash();
    for (uint64_t i = 0; i < seeds && failures < MOST_FAILURES; i++)
        failures += !passes(first + i, &tally);
    ck_assert_msg(failures == 0, "%" PRIu64 " seeds fail", failures);
    for (size_t i = 0; getenv("SEEDS") && i < OCCURRENCE_KINDS; i++)
        printf("%10" PRIu64 "  %s\n", tally.counts[i], OCCURRENCE_NAMES[i]);
    for (size_t i = 0; seeds >= SEEDS_FOR_EVERY_CASE && i < OCCURRENCE_KINDS; i++)
        ck_assert_msg(tally.counts[i] > 0, "this never occurred: %s", OCCURRENCE_NAMES[i]);
    ck_assert_uint_le(tally.counts[TOO_FINE_TO_JUDGE], 10 + tally.counts[RECOVERED] / 5);
}
