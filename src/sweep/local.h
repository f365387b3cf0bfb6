// Makes a sweep's runs on this machine, each in a process of its own.
#ifndef GHOSTPOOL_SWEEP_LOCAL_H
#define GHOSTPOOL_SWEEP_LOCAL_H

#include "sweep/sweep.h"

// Keeps `jobs` going until all of `runs` have a stored result, or `signals` (see signals_open) says
// to stop. A run that crashes or hangs is a result too. Fails if an input changes, or if a result
// cannot be stored.
bool local_run(Sweep *sweep, const size_t *runs, size_t count, size_t jobs, int signals,
               Error *error);

#endif
