// A scene, run many times by `ghostpool run`, and what each run has come to.
#ifndef GHOSTPOOL_SWEEP_SWEEP_H
#define GHOSTPOOL_SWEEP_SWEEP_H

#include "base/hash.h"
#include "base/robot_spec.h"
#include "sweep/design.h"

#include <jansson.h>

enum { SWEEP_FORMAT = 1, MOST_RUN_WORDS = 16 + MOST_PARAMETERS };

// The first three are verdicts.
typedef enum { RUN_PASS, RUN_FAIL, RUN_INCONCLUSIVE, RUN_ERROR, RUN_WAITING, RUN_STATES } RunState;
extern const char *const RUN_STATE_NAMES[];

typedef struct {
    size_t which; // of the sweep's figures
    double value; // NaN where there is none
} Measured;

// A text that there is none of is NULL.
typedef struct {
    RunState state;
    char *robot, *missed, *note; // who was judged; the checks that it missed; why
    size_t count;
    Measured *figures;
} Row;

typedef struct {
    // Borrowed, and as they were typed. `robot` may be NULL.
    const char *scene, *folder, *robot;
    char duration[32], step[32]; // seconds
    double timeout;              // seconds, for each run
    Design design;
    Notifier notifier;

    char name[NAME_SIZE];
    char id[HASH_TEXT_SIZE]; // of what the folder holds; a fresh start has a new one
    json_t *stamps;          // the inputs' sizes and times, by name
    Row *rows;
    json_t *figures; // their names
    size_t tally[RUN_STATES], errors_told;
    double began, tell_at;
    size_t kept; // runs that were done before
} Sweep;

// Makes the rows, all waiting, once the design is whole.
void sweep_start(Sweep *sweep);
void sweep_clear(Sweep *sweep);

// Fills in the words after `ghostpool` that make a run, and a NULL. They are borrowed.
void sweep_run_words(const Sweep *sweep, size_t run, const char *words[MOST_RUN_WORDS]);

// Takes a run's result into its row. It holds `verdict`, as `run --json` prints it, or `error`.
// False if it has neither.
bool sweep_take(Sweep *sweep, size_t run, const json_t *result);

const char *sweep_figure_name(const Sweep *sweep, size_t figure);
// NaN if the run has none.
double sweep_figure(const Sweep *sweep, size_t run, size_t figure);

// Such as "7 pass, 2 fail".
void sweep_describe_tally(const Sweep *sweep, char *text, size_t size);

// Tells how far it has come, less often as time goes on. `remark` may be "".
void sweep_tell_progress(Sweep *sweep, double now, const char *remark);

#endif
