#include "sweep/slurm.h"

#include "base/clock.h"
#include "base/file.h"
#include "base/maths.h"
#include "base/memory.h"
#include "base/process.h"
#include "sweep/inputs.h"
#include "sweep/local.h"
#include "sweep/results.h"
#include "sweep/slurm_client.h"

#include <errno.h>
#include <signal.h>
#include <string.h>
#include <unistd.h>

// Four arrays of a thousand keep a cluster busy, and stay under Slurm's usual 10,000 jobs in all.
enum { MOST_ARRAYS = 4, LARGEST_ARRAY = 1001, MOST_TASK_WORDS = 48 };
static const double LONGEST_SILENCE = 300, LONGEST_REFUSAL = 900, LONGEST_PAUSE = 15; // seconds

// Whatever the user wrote reaches it only as arguments.
static const char SCRIPT[] = "#!/bin/sh\ncd \"$1\" && shift && exec \"$@\"\n";

typedef struct {
    unsigned long job;
    size_t count;
    size_t *runs; // by task
    char *batch;
} Array;

typedef struct {
    Sweep *sweep;
    const SlurmSetup *setup;
    const size_t *runs;
    size_t count, next, array_limit;
    char *folder, *script, *program, *working_folder, name[32];
    Array arrays[MOST_ARRAYS];
    size_t array_count;
    bool refused; // until one of ours ends: there may be a limit on the jobs of a user
    SlurmQueue queue;
    double heard_at, emptied_at;
} Submitter;

static bool prepare(Submitter *self, Error *error) {
    char *folder = string_format("%s/slurm", self->sweep->folder), hash[HASH_TEXT_SIZE];
    bool made = folder_make(folder, error) &&
                (((self->folder = realpath(folder, NULL)) &&
                  (self->program = realpath("/proc/self/exe", NULL)) &&
                  (self->working_folder = getcwd(NULL, 0))) ||
                 FAIL(error, ERROR_INPUT, "cannot find the paths for Slurm: %s", strerror(errno)));
    free(folder);
    if (!made)
        return false;
    inputs_stamp_program(self->sweep);
    hash_text(self->folder, hash);
    snprintf(self->name, sizeof self->name, "ghostpool-%.12s", hash);
    self->script = string_format("%s/task.sh", self->folder);
    return file_replace(self->script, SCRIPT, strlen(SCRIPT), 0777, error) &&
           slurm_ask_array_limit(&self->array_limit, error) &&
           slurm_ask_queue(self->name, &self->queue, error);
}

// Each entry is a run's number among the combinations of parameters, and its seed.
static bool write_batch(const Submitter *self, const Array *array, Error *error) {
    const Design *design = &self->sweep->design;
    json_t *tasks = json_array();
    for (size_t i = 0; i < array->count; i++) {
        size_t combination = array->runs[i] / design->axes[design->count].count;
        json_array_append_new(tasks,
                              json_pack("[Is]", (json_int_t)combination,
                                        design_value(design, design->count, array->runs[i])->text));
    }
    return results_write_json(array->batch,
                              json_pack("{sisssOso}", "format", SWEEP_FORMAT, "id", self->sweep->id,
                                        "stamps", self->sweep->stamps, "tasks", tasks),
                              error);
}

static bool submit(const Submitter *self, Array *array, Error *error) {
    const char *const *task = self->setup->task;
    const char *words[MOST_TASK_WORDS] = {
        self->script, self->working_folder, self->program, *task++, "--batch", array->batch};
    for (size_t count = 6; *task && count + 1 < MOST_TASK_WORDS;)
        words[count++] = *task++;
    SlurmArray request = {self->name,   self->folder,      self->setup->options,
                          array->count, self->setup->jobs, words};
    return write_batch(self, array, error) && slurm_submit(&request, &array->job, error);
}

static void release(Array *array) {
    free(array->batch);
    free(array->runs);
}

static bool submit_more(Submitter *self, Error *error) {
    // Slurm limits the tasks at once in each array, not across them.
    size_t most_arrays = self->setup->jobs ? 1 : MOST_ARRAYS;
    size_t most_tasks = self->array_limit < LARGEST_ARRAY ? self->array_limit : LARGEST_ARRAY;
    while (self->next < self->count && self->array_count < most_arrays && !self->refused) {
        Array array = {.runs = memory_new(most_tasks, sizeof(size_t))};
        size_t next = self->next;
        for (; next < self->count && array.count < most_tasks; next++)
            if (self->sweep->rows[self->runs[next]].state == RUN_WAITING)
                array.runs[array.count++] = self->runs[next];
        array.batch = string_format("%s/batch-%d-%zu.json", self->folder, getpid(), self->next);
        self->refused = array.count > 0 && !submit(self, &array, error);
        if (array.job) {
            notify(&self->sweep->notifier, "submitted job array %lu: %zu task%s", array.job,
                   array.count, array.count == 1 ? "" : "s");
            self->arrays[self->array_count++] = array;
        } else {
            unlink(array.batch);
            release(&array);
        }
        self->next = self->refused ? self->next : next;
    }
    if (!self->refused || self->array_count > 0)
        return true;
    // Jobs that have ended still fill the controller's table for a few minutes.
    self->refused = false;
    return strstr(error->text, "temporarily") && clock_now() - self->emptied_at < LONGEST_REFUSAL;
}

static bool close_array(const Submitter *self, Array *array, Error *error) {
    bool stored = true;
    for (size_t task = 0; task < array->count; task++) {
        char log[64], why[160];
        snprintf(log, sizeof log, "%lu_%zu.log", array->job, task);
        snprintf(why, sizeof why, "Slurm's task ended with no result; see slurm/%s", log);
        if (self->sweep->rows[array->runs[task]].state == RUN_WAITING) {
            stored = stored && results_put_error(self->sweep, array->runs[task], why, error);
        } else {
            char *path = string_format("%s/%s", self->folder, log);
            unlink(path);
            free(path);
        }
    }
    unlink(array->batch);
    release(array);
    return stored;
}

// The queue is asked first, so that a task which has left it has written all that it will.
static bool look(Submitter *self, Error *error) {
    if (!slurm_ask_queue(self->name, &self->queue, error)) {
        snprintf(self->queue.held_by, sizeof self->queue.held_by, "Slurm does not answer");
        return clock_now() - self->heard_at < LONGEST_SILENCE;
    }
    self->heard_at = clock_now();
    bool well = inputs_check_untouched(self->sweep, error);
    for (size_t i = self->array_count; well && i-- > 0;) {
        Array *array = &self->arrays[i];
        results_gather(self->sweep, array->runs, array->count);
        if (!slurm_queue_has(&self->queue, array->job)) {
            well = close_array(self, array, error);
            *array = self->arrays[--self->array_count];
            self->refused = false;
            self->emptied_at = clock_now();
        }
    }
    return well;
}

// Asks often at first, and then spares the controller. Gives the signal that ended the wait, or 0.
static int pause_for(const Submitter *self, int signals) {
    double now = clock_now();
    sweep_tell_progress(self->sweep, now, self->queue.held_by);
    struct pollfd signalled = {signals, POLLIN, 0};
    clock_poll_until(&signalled, 1,
                     now + lesser(0.25 + (now - self->sweep->began) / 10, LONGEST_PAUSE));
    int number = signals_read(signals);
    return number == SIGUSR1 ? 0 : number;
}

static bool follow(Submitter *self, int signals, int *ended_by, Error *error) {
    if (self->queue.count > 0)
        notify(&self->sweep->notifier, "waiting for the jobs that are still in Slurm's queue as %s",
               self->name);
    do {
        if (self->queue.count > 0 && ((*ended_by = pause_for(self, signals)) || !look(self, error)))
            return *ended_by != 0;
        results_gather(self->sweep, self->runs, self->count);
    } while (self->queue.count > 0);
    self->emptied_at = clock_now();
    while (submit_more(self, error)) {
        bool finished = self->array_count == 0 && self->next == self->count;
        if (finished || (*ended_by = pause_for(self, signals)))
            return true;
        if (!look(self, error))
            break;
    }
    return false;
}

bool slurm_run(Sweep *sweep, const size_t *runs, size_t count, const SlurmSetup *setup, int signals,
               Error *error) {
    Submitter self = {sweep, setup, runs, count, .heard_at = clock_now()};
    int ended_by = 0;
    bool well = prepare(&self, error) && follow(&self, signals, &ended_by, error);
    bool queued = self.array_count > 0 || (ended_by && self.queue.count > 0);
    Error trouble = {0};
    if (queued && ended_by != SIGHUP && slurm_cancel(self.name, &trouble))
        notify(&sweep->notifier, "cancelled the jobs in Slurm's queue");
    else if (queued)
        notify(&sweep->notifier, "the jobs go on; `scancel --name %s` ends them", self.name);
    for (size_t i = 0; i < self.array_count; i++) {
        results_gather(sweep, self.arrays[i].runs, self.arrays[i].count);
        release(&self.arrays[i]);
    }
    free(self.folder);
    free(self.script);
    free(self.program);
    free(self.working_folder);
    return well;
}

bool slurm_run_task(Sweep *sweep, const char *batch_path, int signals, Error *error) {
    const char *task = getenv("SLURM_ARRAY_TASK_ID"), *id = "", *seed = "";
    json_t *batch = json_load_file(batch_path, 0, NULL), *tasks = NULL;
    json_int_t combination = 0;
    int format = 0;
    bool ready = task &&
                 json_unpack(batch, "{sisssOso}", "format", &format, "id", &id, "stamps",
                             &sweep->stamps, "tasks", &tasks) == 0 &&
                 format == SWEEP_FORMAT &&
                 json_unpack(json_array_get(tasks, strtoul(task, NULL, 10)), "[Is]", &combination,
                             &seed) == 0;
    char seeds[32];
    snprintf(seeds, sizeof seeds, "%s,", seed);
    snprintf(sweep->id, sizeof sweep->id, "%s", id);
    json_decref(batch);
    size_t run = (size_t)combination;
    if (!ready || !design_set_seeds(&sweep->design, seeds, error) ||
        run >= design_run_count(&sweep->design))
        return FAIL(error, ERROR_INPUT, "%s has no run for this task", batch_path);
    sweep_start(sweep);
    sweep->tell_at = INFINITY;
    return local_run(sweep, &run, 1, 1, signals, error);
}
