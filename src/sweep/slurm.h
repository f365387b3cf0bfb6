// Makes a sweep's runs as Slurm job arrays, one task a run. The nodes must see the program, the
// scene and the sweep's folder at the same paths as this machine does.
#ifndef GHOSTPOOL_SWEEP_SLURM_H
#define GHOSTPOOL_SWEEP_SLURM_H

#include "sweep/sweep.h"

typedef struct {
    // The words after `ghostpool` that make the same Sweep in a task, and a NULL. The path of the
    // array's batch is put after the first, as `--batch PATH`.
    const char *const *task;
    const char *options; // more for sbatch, between spaces; may be NULL
    size_t jobs;         // the most tasks at once, or 0
} SlurmSetup;

// As local_run. It first waits for jobs that an earlier sweep of this folder left. A signal cancels
// the jobs, except for a hang-up. Also fails with ERROR_LINK if Slurm refuses or stops answering.
bool slurm_run(Sweep *sweep, const size_t *runs, size_t count, const SlurmSetup *setup, int signals,
               Error *error);

// In a task: makes the one run of the batch that is its own. The sweep has only its options and
// parameters.
bool slurm_run_task(Sweep *sweep, const char *batch_path, int signals, Error *error);

#endif
