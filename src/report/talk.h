// What was said over the command link in a recorded run, and its part of the page.
#ifndef GHOSTPOOL_REPORT_TALK_H
#define GHOSTPOOL_REPORT_TALK_H

#include "base/frame.h"
#include "base/robot_spec.h"
#include "modem.pb-c.h"

#include <stdio.h>

enum { MOST_TALKERS = 16, MOST_UTTERANCES = 2000, MOST_CAUSES = 32 };

// What became of one packet at one robot.
typedef struct {
    double sent, time; // on the page's clock
    int from, to;      // among the talkers
    Gpool__Fate__Kind kind;
    char *text;
} Utterance;

typedef struct {
    uint64_t received, lost;
    double delays; // their sum
} Tally;

// A zeroed one is ready. Only the first talkers and utterances are kept, but all are counted.
typedef struct {
    uint64_t counts[GPOOL__FATE__KIND__NO_FIX + 1], left_out;
    size_t cause_count;
    struct {
        char name[24];
        uint64_t count;
    } causes[MOST_CAUSES];
    int talker_count;
    char talkers[MOST_TALKERS][NAME_SIZE];
    Tally tallies[MOST_TALKERS][MOST_TALKERS];
    size_t count;
    Utterance utterances[MOST_UTTERANCES];
} Talk;

// `time` is when it happened, on the page's clock.
void talk_add(Talk *talk, const Gpool__Fate *fate, Frame frame, double time);
void talk_clear(Talk *talk);

// In lower case; "unknown" for one that only a newer build has.
const char *talk_kind_name(Gpool__Fate__Kind kind);

// Writes nothing if nothing was said.
void talk_write(FILE *page, const Talk *talk, double duration);

#endif
