// What a scene's checks make of a trial.
#ifndef GHOSTPOOL_TRIAL_VERDICT_H
#define GHOSTPOOL_TRIAL_VERDICT_H

#include "trial/trial.h"

#include <stdio.h>

enum { VERDICT_FORMAT = 1, MOST_FINDINGS = 5 };

// With more than this share of its readings unfused, a trial says nothing about the robot.
#define MOST_UNFUSED 0.01

typedef enum { OUTCOME_NONE, OUTCOME_PASS, OUTCOME_FAIL, OUTCOME_INCONCLUSIVE } Outcome;
extern const char *const OUTCOME_NAMES[];

typedef struct {
    const char *check; // its key in the scene
    bool passed;
    double value, limit;
    char text[NAME_SIZE + 96];
} Finding;

typedef struct {
    Outcome outcome; // NONE if the scene has no checks
    size_t count;
    Finding findings[MOST_FINDINGS];
    char doubt[192]; // why it could not be a pass whatever the checks found, or ""
} Verdict;

Verdict verdict_of(const Trial *trial);

// A line for the outcome and one for each check; nothing if there is no verdict.
void verdict_tell(const Verdict *verdict, const Notifier *notifier);

// One line. `track` names what was judged: "ghost", "truth", "open loop" or a vehicle.
void verdict_write_json(FILE *output, const Trial *trial, const char *track);

#endif
