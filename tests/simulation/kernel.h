// A small operating system on a virtual clock. Each program is a task with a stack of its own, and
// runs until it waits. All that it can wait for is a lane: a queue of messages, each due at a time.
// One seed decides everything, and only one kernel runs at a time.
#ifndef GHOSTPOOL_TESTS_SIMULATION_KERNEL_H
#define GHOSTPOOL_TESTS_SIMULATION_KERNEL_H

#include "base/maths.h"
#include "base/memory.h"
#include "base/random.h"
#include "simulation/tally.h"

#include <poll.h>

// Takes the place of one of the product's functions, or of a library's. The makefile finds these
// and has the linker wrap them. The compiler holds each to the declaration of the real one.
#define STAND_IN(type, name, ...)                                                                  \
    __typeof__(name) __wrap_##name, __real_##name;                                                 \
    type __wrap_##name(__VA_ARGS__)

// Runs `first`, and all that it starts, to their ends.
void kernel_run(uint64_t seed, void (*first)(void *context), void *context);

double true_time(void); // seconds since the run began
double between(double low, double high);
bool chance(double share);
size_t pick(size_t count);

// Zeroed memory that lasts as long as the run.
void *run_memory(size_t size);
#define RUN_NEW(type) ((type *)run_memory(sizeof(type)))

typedef struct Message {
    struct Message *next;
    double due;
    void *subject; // these two mean what its lane says
    uint64_t number;
    bool damaged;
    size_t size;
    uint8_t bytes[];
} Message;

typedef struct Lane {
    int descriptor; // no real one is so high
    Message *first;
    bool closed; // it takes no more
    void *owner;
    struct Lane *watched, *next_watched; // as by epoll
} Lane;

Lane *lane_new(void *owner);
Lane *lane_of(int descriptor);
// The result is the lane's, and NULL if that is closed.
Message *lane_post(Lane *lane, double due, void *subject, uint64_t number, const void *bytes,
                   size_t size);
// The first that is due, for the caller to free, or NULL.
Message *lane_take(Lane *lane);
void lane_clear(Lane *lane);
double lane_due(const Lane *lane); // INFINITY if it is empty

typedef enum { ENDING_NONE, ENDING_ASKED, ENDING_KILLED, ENDING_POWER_CUT } Ending;

typedef struct Task {
    char name[32];
    struct Machine *machine;
    struct Task *parent; // it is killed with this one; may be NULL
    Lane *signals, *keys;
    Lane *exit; // gets a message when it has ended
    Ending ending;
    bool ended;
    double frozen_until;
} Task;

Task *task_start(const char *name, struct Machine *machine, void (*main)(void *context),
                 void *context);
Task *this_task(void); // NULL in the kernel itself

// A task that is killed is also asked to end, so that it frees its memory. Nothing that it does
// from then on reaches anyone, or its disk.
void task_end(Task *task, Ending ending);
bool task_is_dead(const Task *task); // killed or ended; accepts NULL

// As poll, until a time on the task's own machine.
int task_poll(struct pollfd *polls, size_t count, double when);
double task_clock(void);
void task_sleep(double seconds); // of true time, as is the next
void task_sleep_until(double when);
void task_join(Task *task);

#endif
