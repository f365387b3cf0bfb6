// Clocks, signals, the terminal, entropy and the disk, for a program that runs as a task.
#include "base/clock.h"
#include "base/console.h"
#include "base/process.h"
#include "base/worker.h"
#include "bridge/keys.h"
#include "simulation/stand_ins.h"

#include <string.h>
#include <sys/epoll.h>
#include <unistd.h>

STAND_IN(double, clock_now, void) {
    return task_clock();
}

STAND_IN(int, clock_gettime, clockid_t clock, struct timespec *time) {
    if (!this_task())
        return __real_clock_gettime(clock, time);
    double now = task_clock() + (clock == CLOCK_REALTIME ? 1.8e9 : 0);
    *time = (struct timespec){(time_t)now, (long)((now - floor(now)) * 1e9)};
    return 0;
}

STAND_IN(void, clock_sleep_until, double when) {
    task_poll(NULL, 0, when);
}

STAND_IN(int, clock_poll_until, struct pollfd *descriptors, size_t count, double when) {
    return task_poll(descriptors, count, when);
}

STAND_IN(int, getentropy, void *bytes, size_t size) {
    for (size_t i = 0; i < size; i++)
        ((uint8_t *)bytes)[i] = (uint8_t)pick(256);
    return 0;
}

STAND_IN(int, epoll_create1, int flags) {
    (void)flags;
    return lane_new(NULL)->descriptor;
}

STAND_IN(int, epoll_ctl, int set, int operation, int descriptor, struct epoll_event *event) {
    if (operation != EPOLL_CTL_ADD || event->data.fd != descriptor)
        violation("this use of epoll has no stand-in");
    Lane *lane = lane_of(descriptor);
    lane->next_watched = lane_of(set)->watched;
    lane_of(set)->watched = lane;
    return 0;
}

STAND_IN(int, epoll_wait, int set, struct epoll_event *events, int most, int timeout) {
    (void)timeout;
    int ready = 0;
    for (const Lane *lane = lane_of(set)->watched; lane && ready < most; lane = lane->next_watched)
        if (lane_due(lane) <= true_time() &&
            (!task_is_dead(this_task()) || lane == this_task()->signals))
            events[ready++] = (struct epoll_event){EPOLLIN, {.fd = lane->descriptor}};
    return ready;
}

static int take_number(Lane *lane) {
    Message *message = lane_take(lane);
    int number = message ? (int)message->number : 0;
    free(message);
    return number;
}

STAND_IN(int, signals_open, void) {
    return this_task()->signals->descriptor;
}

STAND_IN(int, signals_read, int descriptor) {
    return take_number(lane_of(descriptor));
}

STAND_IN(void, keys_open, Keys *keys) {
    keys->descriptor = this_task()->keys->descriptor;
}

STAND_IN(void, keys_close, Keys *keys) {
    keys->descriptor = -1;
}

STAND_IN(int, keys_read, Keys *keys) {
    Lane *lane = lane_of(keys->descriptor);
    bool *toggled = lane->first ? lane->first->subject : NULL;
    if (toggled)
        *toggled = !*toggled;
    return take_number(lane);
}

void press_key(Task *task, char key, bool *toggled) {
    trace("presses %c at %s", key, task->name);
    lane_post(task->keys, true_time(), toggled, (uint64_t)key, NULL, 0);
}

static void say(void *context, const char *line) {
    (void)context;
    if (!task_is_dead(this_task()))
        trace("\"%s\"", line);
}

const Notifier NOTIFY_TRACE = {say, NULL};

STAND_IN(Console *, console_open, void) {
    return NULL;
}

STAND_IN(void, console_close, Console *console) {
    (void)console;
}

STAND_IN(Notifier, console_notifier, Console *console) {
    (void)console;
    return NOTIFY_TRACE;
}

STAND_IN(bool, console_is_terminal, const Console *console) {
    (void)console;
    return false;
}

STAND_IN(uint64_t, console_dropped, const Console *console) {
    (void)console;
    return 0;
}

// Each job is a message, which is due when the disk has done it.
struct Worker {
    Lane *jobs;
    double last_due;
    size_t backlog;
};

STAND_IN(Worker *, worker_open, void) {
    Worker *worker = RUN_NEW(Worker);
    worker->jobs = lane_new(worker);
    return worker;
}

STAND_IN(void, worker_add, Worker *worker, Job *job) {
    double start = greater(true_time(), worker->last_due);
    if (start < this_task()->machine->disk_stalls_until) {
        start = this_task()->machine->disk_stalls_until;
        count(DISK_STALLED);
    }
    worker->last_due = start + between(0.0005, 0.02);
    worker->backlog++;
    lane_post(worker->jobs, worker->last_due, job, 0, NULL, 0);
}

static void finish_first(Worker *worker, bool works) {
    worker->jobs->first->due = 0;
    Message *message = lane_take(worker->jobs);
    Job *job = message->subject;
    free(message);
    if (works && !job->work(job))
        violation("a job failed on a sound disk");
    worker->backlog--;
    job->finish(job, works);
}

STAND_IN(void, worker_finish, Worker *worker) {
    while (!task_is_dead(this_task()) && lane_due(worker->jobs) <= true_time())
        finish_first(worker, true);
}

// The job that a killed program was doing may or may not have reached the disk.
STAND_IN(void, worker_close, Worker *worker) {
    for (bool first = true; worker && worker->jobs->first; first = false)
        finish_first(worker, !task_is_dead(this_task()) || (first && chance(0.5)));
}

STAND_IN(int, worker_descriptor, const Worker *worker) {
    return worker->jobs->descriptor;
}

STAND_IN(size_t, worker_backlog, const Worker *worker) {
    return worker->backlog;
}

STAND_IN(int, fsync, int descriptor) {
    (void)descriptor;
    return 0;
}

STAND_IN(int, sqlite3_open, const char *path, sqlite3 **database) {
    (void)path;
    return database_open(database);
}

int database_open(sqlite3 **database) {
    return sqlite3_open_v2("/universe", database, SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE,
                           "memdb");
}
