// A sweep's folder. sweep.json says what its results were made from, and runs/ has a file for each,
// named after the seed and settings, so a sweep that grows keeps what it has. A file appears whole
// or not at all, and other machines may add theirs. Everything here fails with ERROR_INPUT.
#ifndef GHOSTPOOL_SWEEP_RESULTS_H
#define GHOSTPOOL_SWEEP_RESULTS_H

#include "sweep/sweep.h"

// Makes the folder if need be, and keeps other sweeps out until the descriptor is closed; or -1.
int results_lock(const Sweep *sweep, Error *error);

// Sets the sweep's id and takes in the verdicts that are there; a run that gave none is forgotten.
// Results of other `inputs` are refused. With `afresh`, all are removed.
bool results_open(Sweep *sweep, json_t *inputs, bool afresh, Error *error);

// Takes in the results that have arrived for these runs.
void results_gather(Sweep *sweep, const size_t *runs, size_t count);

// Stores a result, as sweep_take reads it, takes it in, and releases it.
bool results_put(Sweep *sweep, size_t run, json_t *result, Error *error);
bool results_put_error(Sweep *sweep, size_t run, const char *why, Error *error);

// Writes a JSON file in one step, and releases the value.
bool results_write_json(const char *path, json_t *value, Error *error);

#endif
