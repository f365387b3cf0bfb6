#include "simulation/kernel.h"

#include "simulation/weather.h"

#include <signal.h>
#include <stdalign.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <ucontext.h>

enum {
    FIRST_DESCRIPTOR = 1 << 24,
    MOST_LANES = 4096,
    MOST_TASKS = 64,
    MOST_TURNS = 400000,
    MOST_GLANCES = 20000, // at the clock, in one turn
    STACK_SIZE = 1 << 20,
    GUARD_SIZE = 1 << 16,
};
// A turn takes time, or rounding could wake a task just before the moment that it waits for.
static const double TURN = 1e-6;

// AddressSanitizer must be told when the stack changes.
void __sanitizer_start_switch_fiber(void **fake_stack, const void *bottom, size_t size)
    __attribute__((weak));
void __sanitizer_finish_switch_fiber(void *fake_stack, const void **bottom, size_t *size)
    __attribute__((weak));

typedef struct {
    Task *task; // NULL if it is free
    void (*main)(void *context);
    void *context;
    ucontext_t registers;
    const void *stack;
    size_t stack_size;
    // What it waits for.
    struct pollfd *polls;
    size_t poll_count;
    double when;
    bool on_true_clock;
} Fibre;

typedef struct Block {
    struct Block *next;
    alignas(max_align_t) uint8_t bytes[];
} Block;

static struct {
    double now;
    unsigned glances;
    Random random;
    Block *blocks;
    size_t lane_count, fibre_count;
    Lane *lanes[MOST_LANES];
    Fibre fibres[MOST_TASKS], scheduler, *running;
} kernel;

double true_time(void) {
    return kernel.now;
}

double between(double low, double high) {
    return random_between(&kernel.random, low, high);
}

bool chance(double share) {
    return between(0, 1) < share;
}

size_t pick(size_t count) {
    return random_bits(&kernel.random) % count;
}

void *run_memory(size_t size) {
    Block *block = memory_new(1, sizeof *block + size);
    block->next = kernel.blocks;
    kernel.blocks = block;
    return block->bytes;
}

_Noreturn static void panic(const char *why) {
    fprintf(stderr, "the simulation cannot go on at %.6f s: %s\n", kernel.now, why);
    abort();
}

Lane *lane_new(void *owner) {
    if (kernel.lane_count == MOST_LANES)
        panic("too many descriptors");
    Lane *lane = kernel.lanes[kernel.lane_count] = RUN_NEW(Lane);
    *lane = (Lane){.descriptor = FIRST_DESCRIPTOR + (int)kernel.lane_count++, .owner = owner};
    return lane;
}

Lane *lane_of(int descriptor) {
    if (descriptor < FIRST_DESCRIPTOR)
        panic("a real descriptor is used; what opened it needs a STAND_IN");
    return kernel.lanes[descriptor - FIRST_DESCRIPTOR];
}

Message *lane_post(Lane *lane, double due, void *subject, uint64_t number, const void *bytes,
                   size_t size) {
    if (lane->closed)
        return NULL;
    Message **place = &lane->first, *message = memory_new(1, sizeof *message + size);
    while (*place && (*place)->due <= due)
        place = &(*place)->next;
    *message = (Message){*place, due, subject, number, false, size};
    if (size > 0)
        memcpy(message->bytes, bytes, size);
    return *place = message;
}

Message *lane_take(Lane *lane) {
    Message *message = lane->first;
    if (!message || message->due > kernel.now)
        return NULL;
    lane->first = message->next;
    return message;
}

void lane_clear(Lane *lane) {
    while (lane->first) {
        Message *message = lane->first;
        lane->first = message->next;
        free(message);
    }
}

double lane_due(const Lane *lane) {
    double due = lane->first ? lane->first->due : INFINITY;
    for (const Lane *each = lane->watched; each; each = each->next_watched)
        due = lesser(due, each->first ? each->first->due : INFINITY);
    return due;
}

static void arrive(void *fake_stack) {
    if (__sanitizer_finish_switch_fiber)
        __sanitizer_finish_switch_fiber(fake_stack, kernel.running ? &kernel.scheduler.stack : NULL,
                                        kernel.running ? &kernel.scheduler.stack_size : NULL);
}

static void pass(Fibre *from, Fibre *to, bool for_ever) {
    void *fake_stack = NULL;
    kernel.running = to == &kernel.scheduler ? NULL : to;
    if (__sanitizer_start_switch_fiber)
        __sanitizer_start_switch_fiber(for_ever ? NULL : &fake_stack, to->stack, to->stack_size);
    swapcontext(&from->registers, &to->registers);
    arrive(fake_stack);
}

static void live(void) {
    arrive(NULL);
    Fibre *fibre = kernel.running;
    fibre->main(fibre->context);
    fibre->task->ended = true;
    lane_post(fibre->task->exit, kernel.now, NULL, 0, NULL, 0);
    fibre->task = NULL;
    pass(fibre, &kernel.scheduler, true);
}

// Stacks are kept from run to run.
static void prepare_stack(Fibre *fibre) {
    if (!fibre->stack) {
        char *pages = mmap(NULL, GUARD_SIZE + STACK_SIZE, PROT_READ | PROT_WRITE,
                           MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
        if (pages == MAP_FAILED || mprotect(pages, GUARD_SIZE, PROT_NONE) != 0)
            panic("no memory for a stack");
        fibre->stack = pages + GUARD_SIZE;
        fibre->stack_size = STACK_SIZE;
    }
    getcontext(&fibre->registers);
    fibre->registers.uc_stack = (stack_t){.ss_sp = (void *)fibre->stack, .ss_size = STACK_SIZE};
    makecontext(&fibre->registers, live, 0);
    fibre->registers.uc_stack = (stack_t){0}; // or the sanitizer forgets the stack at every turn
}

Task *task_start(const char *name, Machine *machine, void (*main)(void *context), void *context) {
    Fibre *fibre = kernel.fibres;
    while (fibre->task)
        if (++fibre == kernel.fibres + MOST_TASKS)
            panic("too many tasks");
    kernel.fibre_count += fibre == kernel.fibres + kernel.fibre_count;
    Task *task = fibre->task = RUN_NEW(Task);
    *task = (Task){.machine = machine,
                   .signals = lane_new(task),
                   .keys = lane_new(task),
                   .exit = lane_new(task)};
    snprintf(task->name, sizeof task->name, "%s", name);
    fibre->main = main;
    fibre->context = context;
    fibre->poll_count = 0;
    fibre->when = kernel.now;
    fibre->on_true_clock = true;
    prepare_stack(fibre);
    return task;
}

Task *this_task(void) {
    return kernel.running ? kernel.running->task : NULL;
}

bool task_is_dead(const Task *task) {
    return !task || task->ended || task->ending >= ENDING_KILLED;
}

void task_end(Task *task, Ending ending) {
    if (task_is_dead(task))
        return;
    task->ending = ending;
    task->frozen_until = 0;
    lane_post(task->signals, kernel.now, NULL, SIGTERM, NULL, 0);
    for (size_t i = 0; ending >= ENDING_KILLED && i < kernel.fibre_count; i++)
        if (kernel.fibres[i].task && kernel.fibres[i].task->parent == task)
            task_end(kernel.fibres[i].task, ending);
}

static int wait_for(struct pollfd *polls, size_t count, double when, bool on_true_clock) {
    Fibre *fibre = kernel.running;
    fibre->polls = polls;
    fibre->poll_count = count;
    fibre->when = when;
    fibre->on_true_clock = on_true_clock;
    pass(fibre, &kernel.scheduler, false);
    int ready = 0;
    for (struct pollfd *each = polls; count > 0; each++, count--) {
        each->revents = each->fd >= 0 && lane_due(lane_of(each->fd)) <= kernel.now ? POLLIN : 0;
        ready += each->revents != 0;
    }
    return ready;
}

int task_poll(struct pollfd *polls, size_t count, double when) {
    return wait_for(polls, count, when, false);
}

double task_clock(void) {
    if (++kernel.glances == MOST_GLANCES)
        panic("a task loops without ever waiting");
    return kernel.now + this_task()->machine->ahead;
}

void task_sleep(double seconds) {
    task_sleep_until(kernel.now + seconds);
}

void task_sleep_until(double when) {
    wait_for(NULL, 0, when, true);
}

void task_join(Task *task) {
    wait_for(&(struct pollfd){task->exit->descriptor, POLLIN, 0}, 1, INFINITY, true);
}

static double fibre_due(const Fibre *fibre) {
    double due = fibre->when - (fibre->on_true_clock ? 0 : fibre->task->machine->ahead);
    for (size_t i = 0; i < fibre->poll_count; i++)
        if (fibre->polls[i].fd >= 0)
            due = lesser(due, lane_due(lane_of(fibre->polls[i].fd)));
    return greater(due, fibre->task->frozen_until);
}

// NULL once all have ended.
static Fibre *next_fibre(double *due) {
    Fibre *next = NULL;
    for (Fibre *fibre = kernel.fibres; fibre < kernel.fibres + kernel.fibre_count; fibre++) {
        double own = fibre->task ? fibre_due(fibre) : INFINITY;
        if (fibre->task && (!next || own < *due)) {
            next = fibre;
            *due = own;
        }
    }
    return next;
}

void kernel_run(uint64_t seed, void (*first)(void *context), void *context) {
    kernel.now = 0;
    kernel.random = (Random){random_mix(seed, 0)};
    task_start("director", machine_new(0), first, context);
    double due = 0;
    Fibre *fibre = NULL;
    for (unsigned turns = 0; (fibre = next_fibre(&due)); turns++) {
        if (due == INFINITY)
            panic("every task waits for ever");
        if (turns == MOST_TURNS) {
            fprintf(stderr, "%s: ", fibre->task->name);
            panic("a task spins, or does not end");
        }
        kernel.now = greater(kernel.now, due) + TURN;
        kernel.glances = 0;
        hash_in(&kernel.now, sizeof kernel.now);
        pass(&kernel.scheduler, fibre, false);
    }
    while (kernel.lane_count > 0)
        lane_clear(kernel.lanes[--kernel.lane_count]);
    while (kernel.blocks) {
        Block *block = kernel.blocks;
        kernel.blocks = block->next;
        free(block);
    }
    kernel.fibre_count = 0;
}
