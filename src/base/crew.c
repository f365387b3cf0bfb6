#include "base/crew.h"

#include "base/memory.h"

#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>

enum { MOST_HANDS = 64 };

struct Crew {
    size_t size, started, named; // hands wanted, threads running, and threads that have a number
    pthread_t threads[MOST_HANDS];
    pthread_mutex_t lock;
    pthread_cond_t offered, finished;
    bool closing;
    size_t busy;    // threads inside take_parts
    CrewWork *work; // NULL between runs
    void *context;
    size_t parts;
    atomic_size_t next;
};

static void take_parts(Crew *crew, CrewWork *work, size_t hand) {
    for (size_t part; (part = atomic_fetch_add(&crew->next, 1)) < crew->parts;)
        work(crew->context, part, hand);
}

static void *serve(void *context) {
    Crew *crew = context;
    pthread_mutex_lock(&crew->lock);
    size_t hand = ++crew->named;
    while (!crew->closing) {
        CrewWork *work = crew->work;
        if (!work || crew->next >= crew->parts) {
            pthread_cond_wait(&crew->offered, &crew->lock);
            continue;
        }
        crew->busy++;
        pthread_mutex_unlock(&crew->lock);
        take_parts(crew, work, hand);
        pthread_mutex_lock(&crew->lock);
        if (--crew->busy == 0)
            pthread_cond_signal(&crew->finished);
    }
    pthread_mutex_unlock(&crew->lock);
    return NULL;
}

Crew *crew_new(size_t size) {
    cpu_set_t cores;
    if (size == 0)
        size = sched_getaffinity(0, sizeof cores, &cores) == 0 ? (size_t)CPU_COUNT(&cores) : 1;
    Crew *crew = memory_new(1, sizeof *crew);
    crew->size = size < MOST_HANDS ? size : MOST_HANDS;
    pthread_mutex_init(&crew->lock, NULL);
    pthread_cond_init(&crew->offered, NULL);
    pthread_cond_init(&crew->finished, NULL);
    return crew;
}

void crew_free(Crew *crew) {
    if (!crew)
        return;
    pthread_mutex_lock(&crew->lock);
    crew->closing = true;
    pthread_cond_broadcast(&crew->offered);
    pthread_mutex_unlock(&crew->lock);
    for (size_t i = 0; i < crew->started; i++)
        pthread_join(crew->threads[i], NULL);
    free(crew);
}

size_t crew_size(const Crew *crew) {
    return crew ? crew->size : 1;
}

void crew_run(Crew *crew, size_t parts, CrewWork *work, void *context) {
    if (crew_size(crew) == 1 || parts < 2) {
        for (size_t part = 0; part < parts; part++)
            work(context, part, 0);
        return;
    }
    // The caller does the parts of a thread that cannot start.
    while (crew->started + 1 < crew->size &&
           pthread_create(&crew->threads[crew->started], NULL, serve, crew) == 0)
        crew->started++;
    pthread_mutex_lock(&crew->lock);
    crew->work = work;
    crew->context = context;
    crew->parts = parts;
    crew->next = 0;
    pthread_cond_broadcast(&crew->offered);
    pthread_mutex_unlock(&crew->lock);
    take_parts(crew, work, 0);
    pthread_mutex_lock(&crew->lock);
    crew->work = NULL;
    while (crew->busy > 0)
        pthread_cond_wait(&crew->finished, &crew->lock);
    pthread_mutex_unlock(&crew->lock);
}
