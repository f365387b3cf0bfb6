#include "base/worker.h"

#include "base/clock.h"
#include "base/memory.h"

#include <pthread.h>
#include <sys/eventfd.h>
#include <unistd.h>

// One list holds the jobs that are done, and from `waiting` on, those that are not.
struct Worker {
    pthread_t thread;
    pthread_mutex_t lock;
    pthread_cond_t changed;
    Job *first, *waiting, *last;
    bool closing;
    int done;
    size_t backlog;
};

static void *work_through(void *context) {
    Worker *worker = context;
    pthread_mutex_lock(&worker->lock);
    for (bool worked = true; !worker->closing || (worker->waiting && worked);) {
        Job *job = worker->waiting;
        if (!job) {
            pthread_cond_wait(&worker->changed, &worker->lock);
            continue;
        }
        pthread_mutex_unlock(&worker->lock);
        worked = job->work(job);
        if (!worked)
            clock_sleep_until(clock_now() + 1);
        pthread_mutex_lock(&worker->lock);
        if (worked) {
            worker->waiting = job->next;
            eventfd_write(worker->done, 1);
        }
    }
    pthread_mutex_unlock(&worker->lock);
    return NULL;
}

Worker *worker_open(void) {
    Worker *worker = memory_new(1, sizeof *worker);
    pthread_mutex_init(&worker->lock, NULL);
    pthread_cond_init(&worker->changed, NULL);
    worker->done = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);
    pthread_create(&worker->thread, NULL, work_through, worker);
    return worker;
}

void worker_close(Worker *worker) {
    if (!worker)
        return;
    pthread_mutex_lock(&worker->lock);
    worker->closing = true;
    pthread_cond_signal(&worker->changed);
    pthread_mutex_unlock(&worker->lock);
    pthread_join(worker->thread, NULL);
    worker_finish(worker);
    while (worker->first) {
        Job *job = worker->first;
        worker->first = job->next;
        job->finish(job, false);
    }
    close(worker->done);
    free(worker);
}

void worker_add(Worker *worker, Job *job) {
    worker->backlog++;
    job->next = NULL;
    pthread_mutex_lock(&worker->lock);
    *(worker->first ? &worker->last->next : &worker->first) = job;
    worker->last = job;
    if (!worker->waiting)
        worker->waiting = job;
    pthread_cond_signal(&worker->changed);
    pthread_mutex_unlock(&worker->lock);
}

int worker_descriptor(const Worker *worker) {
    return worker->done;
}

void worker_finish(Worker *worker) {
    eventfd_t count = 0;
    eventfd_read(worker->done, &count);
    for (;;) {
        pthread_mutex_lock(&worker->lock);
        Job *job = worker->first == worker->waiting ? NULL : worker->first;
        if (job)
            worker->first = job->next;
        pthread_mutex_unlock(&worker->lock);
        if (!job)
            return;
        worker->backlog--;
        job->finish(job, true);
    }
}

size_t worker_backlog(const Worker *worker) {
    return worker->backlog;
}
