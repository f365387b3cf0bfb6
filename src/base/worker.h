// A thread that does slow things, one at a time and in order, so that a loop does not.
#ifndef GHOSTPOOL_BASE_WORKER_H
#define GHOSTPOOL_BASE_WORKER_H

#include <stdbool.h>
#include <stddef.h>

// Put it first in a struct of your own.
typedef struct Job {
    // On the thread. False means that it must be tried again in a second, while the rest wait.
    bool (*work)(struct Job *job);
    // On the loop, which frees the job. `worked` is false only when the worker closes.
    void (*finish)(struct Job *job, bool worked);
    struct Job *next;
} Job;

typedef struct Worker Worker;

Worker *worker_open(void);
// Does and finishes what is queued, up to the first failure.
void worker_close(Worker *worker);

void worker_add(Worker *worker, Job *job);

// When it is readable, call worker_finish.
int worker_descriptor(const Worker *worker);
void worker_finish(Worker *worker);

size_t worker_backlog(const Worker *worker); // jobs added and not yet finished

#endif
