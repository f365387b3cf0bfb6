#include "sweep/local.h"

#include "base/clock.h"
#include "base/maths.h"
#include "base/memory.h"
#include "base/process.h"
#include "base/text.h"
#include "sweep/inputs.h"
#include "sweep/results.h"

#include <errno.h>
#include <signal.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

typedef struct {
    Process process; // not running while the slot is free
    size_t run;
    int printed; // a file in memory, for its standard output
    double deadline;
    bool hung, cut_short;
    char last_words[1024];
} Slot;

static void hear(void *context, const char *line) {
    static const char OWN_NAME[] = "ghostpool: ", STOPPED[] = "stopped after ";
    Slot *slot = context;
    // A run that is told to end gives a verdict, but on only a part of its time.
    slot->cut_short |= strncmp(line, STOPPED, strlen(STOPPED)) == 0;
    line += strncmp(line, OWN_NAME, strlen(OWN_NAME)) == 0 ? strlen(OWN_NAME) : 0;
    snprintf(slot->last_words, sizeof slot->last_words, "%s", line);
}

static bool begin(const Sweep *sweep, Slot *slot, size_t run, Error *error) {
    const char *words[MOST_RUN_WORDS];
    sweep_run_words(sweep, run, words);
    *slot = (Slot){.run = run,
                   .printed = memfd_create("verdict", MFD_CLOEXEC),
                   .deadline = clock_now() + sweep->timeout};
    if (slot->printed < 0)
        return FAIL(error, ERROR_LINK, "cannot start a run: %s; give fewer --jobs",
                    strerror(errno));
    if (process_start_printing(&slot->process, words, slot->printed, error))
        return true;
    close(slot->printed);
    return false;
}

static void explain(const Sweep *sweep, const Slot *slot, char *why, size_t size) {
    if (slot->hung)
        snprintf(why, size, "it had not ended after %g s, and was killed; see --timeout",
                 sweep->timeout);
    else if (slot->cut_short)
        snprintf(why, size, "it was stopped early by a signal");
    else if (slot->process.status > ERROR_TRIAL && slot->last_words[0])
        snprintf(why, size, "%s", slot->last_words);
    else if (slot->process.status == 0)
        snprintf(why, size, "with these values the scene has no checks");
    else
        process_describe_end(&slot->process, why, size);
}

static bool finish(Sweep *sweep, Slot *slot, Error *error) {
    lseek(slot->printed, 0, SEEK_SET);
    json_t *verdict = json_loadfd(slot->printed, 0, NULL);
    close(slot->printed);
    int status = slot->process.status;
    bool judged = (status == 0 || status == ERROR_TRIAL) && !slot->cut_short &&
                  json_is_string(json_object_get(verdict, "verdict"));
    char why[sizeof slot->last_words];
    explain(sweep, slot, why, sizeof why);
    bool stored =
        inputs_check_untouched(sweep, error) &&
        (judged ? results_put(sweep, slot->run, json_pack("{sO}", "verdict", verdict), error)
                : results_put_error(sweep, slot->run, why, error));
    json_decref(verdict);
    return stored;
}

static bool attend(Sweep *sweep, Slot *slot, bool readable, Error *error) {
    if (readable && !process_read(&slot->process, &(Notifier){hear, slot}))
        return finish(sweep, slot, error);
    if (slot->process.id && clock_now() >= slot->deadline) {
        slot->hung = true;
        slot->deadline = INFINITY;
        process_kill(&slot->process);
    }
    return true;
}

bool local_run(Sweep *sweep, const size_t *runs, size_t count, size_t jobs, int signals,
               Error *error) {
    jobs = jobs < count ? jobs : count;
    Slot *slots = memory_new(jobs, sizeof *slots);
    struct pollfd *waits = memory_new(jobs + 1, sizeof *waits);
    bool well = true;
    for (size_t next = 0; well;) {
        double until = clock_now() + 1;
        bool busy = false;
        for (size_t i = 0; well && i < jobs; i++) {
            if (!slots[i].process.id && next < count)
                well = begin(sweep, &slots[i], runs[next++], error);
            bool running = slots[i].process.id;
            waits[i] = (struct pollfd){running ? slots[i].process.output : -1, POLLIN, 0};
            until = running ? lesser(until, slots[i].deadline) : until;
            busy |= running;
        }
        if (!well || !busy)
            break;
        waits[jobs] = (struct pollfd){signals, POLLIN, 0};
        clock_poll_until(waits, jobs + 1, until);
        if (waits[jobs].revents && signals_read(signals) != SIGUSR1)
            break;
        for (size_t i = 0; well && i < jobs; i++)
            well = attend(sweep, &slots[i], waits[i].revents, error);
        sweep_tell_progress(sweep, clock_now(), "");
    }
    for (Slot *slot = slots; slot < slots + jobs; slot++) {
        if (slot->process.id)
            close(slot->printed);
        process_stop(&slot->process);
    }
    free(waits);
    free(slots);
    return well;
}
