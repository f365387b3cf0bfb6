#include "sweep/sweep.h"
#include "base/clock.h"
#include "base/file.h"
#include "base/memory.h"
#include "base/process.h"
#include "cli/command.h"
#include "report/sweep_report.h"
#include "sweep/inputs.h"
#include "sweep/local.h"
#include "sweep/results.h"
#include "sweep/slurm.h"

#include <math.h>
#include <sched.h>
#include <string.h>
#include <unistd.h>

static const double LONGEST_RUN = 1e8, USUAL_TIMEOUT = 600; // seconds

// Those that a task of Slurm's needs too.
// clang-format off
#define RUN_OPTIONS                                                                             \
    {"duration", "SECONDS", "of each run, on the world's clock"},                               \
    {"out", "DIR", "for the results; the same command goes on from what is there (sweep)"},  \
    {"step", "SECONDS", "the world's fixed step (0.02)"},                                       \
    {"robot", "NAME", "the vehicle or group to judge (that of the checks, or all)"},            \
    {"timeout", "SECONDS", "kills a run that takes longer (600, or the duration if longer)"}
// clang-format on

static bool read_sweep(Sweep *sweep, const Arguments *arguments, Error *error) {
    const char *out = option_text(arguments, "out");
    *sweep = (Sweep){.scene = arguments->operands[0],
                     .folder = out ? out : "sweep",
                     .robot = option_text(arguments, "robot"),
                     .notifier = NOTIFY_STDERR};
    double duration = 0, step = 0;
    if (!option_text(arguments, "duration"))
        return FAIL(error, ERROR_INPUT, "say how long each run is, as in --duration 60");
    if (!option_seconds(arguments, "duration", LONGEST_RUN, &duration, error) ||
        !option_seconds(arguments, "step", 10, &step, error))
        return false;
    snprintf(sweep->duration, sizeof sweep->duration, "%.15g", duration);
    if (step > 0)
        snprintf(sweep->step, sizeof sweep->step, "%.15g", step);
    sweep->timeout = fmax(USUAL_TIMEOUT, duration);
    for (size_t i = 1; i < arguments->count; i++)
        if (!design_add_parameter(&sweep->design, arguments->operands[i], error))
            return false;
    return option_seconds(arguments, "timeout", LONGEST_RUN, &sweep->timeout, error);
}

static bool run_on_slurm(Sweep *sweep, const Arguments *arguments, const size_t *runs, size_t jobs,
                         int signals, Error *error) {
    const Option shared[] = {RUN_OPTIONS};
    const char *task[3 + COUNT_OF(shared) + MOST_OPERANDS] = {SWEEP_TASK_COMMAND.name};
    char *options[COUNT_OF(shared)] = {0};
    size_t count = 1;
    for (size_t i = 0; i < COUNT_OF(shared); i++) {
        const char *value = option_text(arguments, shared[i].name);
        if (value)
            task[count++] = options[i] = string_format("--%s=%s", shared[i].name, value);
    }
    task[count++] = "--";
    memcpy(task + count, arguments->operands, arguments->count * sizeof *task);
    SlurmSetup setup = {task, option_text(arguments, "sbatch"), jobs};
    bool done = slurm_run(sweep, runs, sweep->tally[RUN_WAITING], &setup, signals, error);
    for (size_t i = 0; i < COUNT_OF(options); i++)
        free(options[i]);
    return done;
}

static size_t count_cores(void) {
    cpu_set_t allowed;
    return sched_getaffinity(0, sizeof allowed, &allowed) == 0
               ? (size_t)CPU_COUNT(&allowed)
               : (size_t)sysconf(_SC_NPROCESSORS_ONLN);
}

static bool run_what_waits(Sweep *sweep, const Arguments *arguments, size_t jobs, Error *error) {
    size_t total = design_run_count(&sweep->design), count = 0;
    size_t *runs = memory_new(total, sizeof *runs);
    // Seed by seed, so that a sweep which is stopped early has seen every combination.
    size_t seeds = sweep->design.axes[sweep->design.count].count;
    for (size_t seed = 0; seed < seeds; seed++)
        for (size_t run = seed; run < total; run += seeds)
            if (sweep->rows[run].state == RUN_WAITING)
                runs[count++] = run;
    bool slurm = option_text(arguments, "slurm");
    jobs = jobs || slurm ? jobs : count_cores();
    char where[48] = "on Slurm";
    if (!slurm)
        snprintf(where, sizeof where, "%zu at a time", jobs);
    int signals = signals_open();
    notify(&NOTIFY_STDERR, "ready: %zu to run, %s; %zu done before", count, where, sweep->kept);
    sweep->began = clock_now();
    bool done = count == 0 || (slurm ? run_on_slurm(sweep, arguments, runs, jobs, signals, error)
                                     : local_run(sweep, runs, count, jobs, signals, error));
    close(signals);
    free(runs);
    return done;
}

static bool publish(const Sweep *sweep, const char *name, void (*write)(FILE *, const Sweep *),
                    Error *error) {
    char *text = NULL, *path = string_format("%s/%s", sweep->folder, name);
    size_t size = 0;
    FILE *output = memory_checked(open_memstream(&text, &size));
    write(output, sweep);
    fclose(output);
    bool written = file_replace(path, text, size, 0666, error);
    if (written)
        puts(path);
    free(path);
    free(text);
    return written;
}

static bool conclude(const Sweep *sweep, Error *error) {
    const size_t *tally = sweep->tally;
    if (tally[RUN_WAITING] > 0)
        return FAIL(error, ERROR_LINK, "stopped early; the same command goes on from here");
    if (tally[RUN_ERROR] > 0)
        return FAIL(error, ERROR_LINK,
                    "%zu run%s gave no verdict; the table says why, and the same command tries "
                    "again",
                    tally[RUN_ERROR], tally[RUN_ERROR] == 1 ? "" : "s");
    *error = (Error){.kind = ERROR_TRIAL};
    return tally[RUN_FAIL] + tally[RUN_INCONCLUSIVE] == 0;
}

// The table and the page are written whatever happens to the runs.
static bool run_and_report(Sweep *sweep, const Arguments *arguments, size_t jobs, Error *error) {
    bool ran = run_what_waits(sweep, arguments, jobs, error);
    char tally[128];
    sweep_describe_tally(sweep, tally, sizeof tally);
    puts(tally);
    Error later;
    bool published = publish(sweep, "results.csv", sweep_write_table, ran ? error : &later) &&
                     publish(sweep, "results.html", sweep_write_page, ran ? error : &later);
    fflush(stdout);
    return ran && published && conclude(sweep, error);
}

static bool sweep_scene(const Arguments *arguments, Error *error) {
    if (option_text(arguments, "sbatch") && !option_text(arguments, "slurm"))
        return FAIL(error, ERROR_INPUT, "--sbatch is for a sweep with --slurm; add that");
    const char *seeds = option_text(arguments, "seeds");
    Sweep sweep;
    uint64_t jobs = 0;
    json_t *inputs = NULL;
    int lock = -1;
    bool done =
        read_sweep(&sweep, arguments, error) && option_whole(arguments, "jobs", &jobs, error) &&
        (!seeds || design_set_seeds(&sweep.design, seeds, error)) &&
        (inputs = inputs_survey(&sweep, error)) && (lock = results_lock(&sweep, error)) >= 0;
    if (done) {
        sweep_start(&sweep);
        done = results_open(&sweep, inputs, option_text(arguments, "overwrite"), error) &&
               run_and_report(&sweep, arguments, jobs, error);
        close(lock);
    }
    json_decref(inputs);
    sweep_clear(&sweep);
    return done;
}

const Command SWEEP_COMMAND = {
    "sweep",
    "SCENE [PATH=VALUES...]",
    1,
    1 + MOST_PARAMETERS,
    "Runs a scene over seeds and values, such as water.current.y=0..0.4:0.1",
    {RUN_OPTIONS,
     {"seeds", "SEEDS", "how many, or which: 20, 101..120 or 3,7 (the scene's own)"},
     {"jobs", "N", "the most runs at once (one for each core, or as Slurm likes)"},
     {"overwrite", NULL, "discards the results that are already in the folder"},
     {"slurm", NULL, "runs them as Slurm job arrays"},
     {"sbatch", "OPTIONS", "more for sbatch, as in '--partition=short --time=10'"}},
    sweep_scene};

static bool run_task(const Arguments *arguments, Error *error) {
    const char *batch = option_text(arguments, "batch");
    Sweep sweep;
    int signals = signals_open();
    bool done = read_sweep(&sweep, arguments, error) &&
                slurm_run_task(&sweep, batch ? batch : "", signals, error);
    sweep_clear(&sweep);
    close(signals);
    return done;
}

const Command SWEEP_TASK_COMMAND = {"sweep-task",
                                    "SCENE [PATH=VALUES...]",
                                    1,
                                    1 + MOST_PARAMETERS,
                                    NULL,
                                    {RUN_OPTIONS, {"batch", "FILE", "the runs of this job array"}},
                                    run_task};
