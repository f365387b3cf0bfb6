// Slurm's own commands, started with no shell. Everything here fails with ERROR_LINK.
#ifndef GHOSTPOOL_SWEEP_SLURM_CLIENT_H
#define GHOSTPOOL_SWEEP_SLURM_CLIENT_H

#include "base/error.h"

#include <stddef.h>

// The most tasks in one job array, from what `scontrol show config` prints; 0 if arrays are off.
size_t slurm_read_array_limit(const char *configuration);
bool slurm_ask_array_limit(size_t *limit, Error *error);

typedef struct {
    const char *name;           // of the job
    const char *folder;         // where its tasks start, and write their logs
    const char *options;        // more for sbatch, between spaces; may be NULL
    size_t tasks, most_at_once; // 0 at once is no limit
    const char *const *script;  // its path and arguments, and a NULL
} SlurmArray;

bool slurm_submit(const SlurmArray *array, unsigned long *job, Error *error);

enum { MOST_LISTED_ARRAYS = 64 };

// This user's arrays of one name that have not ended.
typedef struct {
    size_t count;
    unsigned long jobs[MOST_LISTED_ARRAYS];
    char held_by[128]; // why they wait, if no task is running; else ""
} SlurmQueue;

bool slurm_ask_queue(const char *name, SlurmQueue *queue, Error *error);
bool slurm_queue_has(const SlurmQueue *queue, unsigned long job);

bool slurm_cancel(const char *name, Error *error);

#endif
