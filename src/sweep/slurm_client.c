#include "sweep/slurm_client.h"

#include "base/file.h"
#include "base/memory.h"
#include "base/text.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    MOST_PRINTED = 16 << 20,
    MOST_OPTIONS = 64,
    MOST_WORDS = 2 * MOST_OPTIONS,
    USUAL_ARRAY_LIMIT = 1001
};

static const char BLANKS[] = " \t\n";

static char *take_text(int descriptor) {
    char path[64];
    size_t size = 0;
    snprintf(path, sizeof path, "/proc/self/fd/%d", descriptor);
    char *text = file_read(path, MOST_PRINTED, &size, &(Error){0});
    close(descriptor);
    return text ? text : string_copy("");
}

// These would hide our jobs from squeue and scancel, or make sbatch wait or go elsewhere.
static void forget_preferences(void) {
    const char *const names[] = {"SQUEUE_STATES",     "SQUEUE_PARTITION", "SQUEUE_ACCOUNT",
                                 "SQUEUE_QOS",        "SQUEUE_FORMAT2",   "SCANCEL_STATE",
                                 "SCANCEL_PARTITION", "SBATCH_WAIT",      "SCANCEL_INTERACTIVE"};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        unsetenv(names[i]);
}

static int spawn(const char *const *words, int printed, int said, pid_t *child) {
    posix_spawn_file_actions_t streams;
    posix_spawn_file_actions_init(&streams);
    posix_spawn_file_actions_addopen(&streams, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    posix_spawn_file_actions_adddup2(&streams, printed, STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&streams, said, STDERR_FILENO);
    posix_spawnattr_t attributes;
    sigset_t none;
    sigemptyset(&none);
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigmask(&attributes, &none);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK);
    int cause = posix_spawnp(child, words[0], &streams, &attributes, (char *const *)words, environ);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&streams);
    return cause;
}

// What it printed, for the caller to free, or NULL. Slurm's commands give up by themselves.
static char *call(const char *const *words, Error *error) {
    forget_preferences();
    int printed = memfd_create("printed", MFD_CLOEXEC), said = memfd_create("said", MFD_CLOEXEC);
    pid_t child = 0;
    int status = 0, cause = spawn(words, printed, said, &child);
    while (cause == 0 && waitpid(child, &status, 0) < 0 && errno == EINTR)
        continue;
    char *output = take_text(printed), *complaint = take_text(said);
    for (char *end; (end = strchr(complaint, '\n'));)
        *end = ' ';
    if (cause != 0)
        error_set(error, ERROR_LINK,
                  "cannot run %s: %s; use --slurm on a machine that can submit jobs", words[0],
                  strerror(cause));
    else if (status != 0)
        error_set(error, ERROR_LINK, "%s failed: %s", words[0],
                  text_trim(complaint[0] ? complaint : output));
    free(complaint);
    if (cause == 0 && status == 0)
        return output;
    free(output);
    return NULL;
}

static size_t read_limit(const char *configuration, const char *key, size_t fallback) {
    const char *at = strstr(configuration, key);
    if (!at)
        return fallback;
    at += strlen(key);
    return strtoul(at + strspn(at, " ="), NULL, 10);
}

size_t slurm_read_array_limit(const char *configuration) {
    size_t indices = read_limit(configuration, "MaxArraySize", USUAL_ARRAY_LIMIT);
    size_t tasks = read_limit(configuration, "max_array_tasks", indices);
    return tasks < indices ? tasks : indices;
}

bool slurm_ask_array_limit(size_t *limit, Error *error) {
    char *configuration = call((const char *[]){"scontrol", "show", "config", NULL}, error);
    if (!configuration)
        return false;
    *limit = slurm_read_array_limit(configuration);
    free(configuration);
    return *limit > 0 || FAIL(error, ERROR_LINK, "this Slurm allows no job arrays (MaxArraySize)");
}

// Slurm reads the whole path as a pattern, also the part that comes from the working folder.
static char *log_option(const char *folder) {
    char *escaped = memory_new(2 * strlen(folder) + 1, 1), *to = escaped;
    for (; *folder; *to++ = *folder++)
        if (*folder == '%')
            *to++ = '%';
    char *option = string_format("--output=%s/%%A_%%a.log", escaped);
    free(escaped);
    return option;
}

static size_t count_words(const char *text) {
    size_t count = 0;
    for (; text && *(text += strspn(text, BLANKS)); text += strcspn(text, BLANKS))
        count++;
    return count;
}

bool slurm_submit(const SlurmArray *array, unsigned long *job, Error *error) {
    if (strchr(array->folder, '\\'))
        return FAIL(error, ERROR_LINK,
                    "Slurm cannot write logs in %s; give --out a path with no backslash",
                    array->folder);
    if (count_words(array->options) > MOST_OPTIONS)
        return FAIL(error, ERROR_LINK, "--sbatch has too many words; the limit is %d",
                    MOST_OPTIONS);
    char *log = log_option(array->folder);
    char *options = string_copy(array->options ? array->options : ""), *rest = options, tasks[64];
    int length = snprintf(tasks, sizeof tasks, "--array=0-%zu", array->tasks - 1);
    if (array->most_at_once)
        snprintf(tasks + length, sizeof tasks - (size_t)length, "%%%zu", array->most_at_once);
    // The later of two options wins, so the user's may move the log but not rename the job.
    const char *words[MOST_WORDS] = {"sbatch", log};
    const char *ours[] = {"--parsable", tasks, "--job-name", array->name, "--chdir", array->folder};
    size_t count = 2;
    while ((words[count] = strtok_r(NULL, BLANKS, &rest)))
        count++;
    for (size_t i = 0; i < COUNT_OF(ours); i++)
        words[count++] = ours[i];
    for (size_t i = 0; array->script[i] && count + 1 < MOST_WORDS; i++)
        words[count++] = array->script[i];
    char *printed = call(words, error);
    *job = printed ? strtoul(printed, NULL, 10) : 0;
    if (printed && *job == 0)
        error_set(error, ERROR_LINK, "sbatch gave no job's number, but '%s'", text_trim(printed));
    free(printed);
    free(options);
    free(log);
    return *job != 0;
}

bool slurm_queue_has(const SlurmQueue *queue, unsigned long job) {
    for (size_t i = 0; i < queue->count; i++)
        if (queue->jobs[i] == job)
            return true;
    return false;
}

bool slurm_ask_queue(const char *name, SlurmQueue *queue, Error *error) {
    char *printed = call((const char *[]){"squeue", "--me", "--all", "--noheader", "--name", name,
                                          "--format=%F %t %r", NULL},
                         error);
    if (!printed)
        return false;
    *queue = (SlurmQueue){0};
    bool running = false;
    for (char *rest = printed, *line; (line = strtok_r(NULL, "\n", &rest));) {
        unsigned long job = strtoul(line, &line, 10);
        if (job && queue->count < MOST_LISTED_ARRAYS && !slurm_queue_has(queue, job))
            queue->jobs[queue->count++] = job;
        if (strncmp(line, " PD ", 4) != 0)
            running = true;
        else if (!queue->held_by[0] && strcmp(line + 4, "None") != 0)
            snprintf(queue->held_by, sizeof queue->held_by, "Slurm holds them for: %s", line + 4);
    }
    if (running)
        queue->held_by[0] = '\0';
    free(printed);
    return true;
}

bool slurm_cancel(const char *name, Error *error) {
    char user[32];
    snprintf(user, sizeof user, "--user=%u", getuid());
    char *printed = call((const char *[]){"scancel", user, "--name", name, NULL}, error);
    bool cancelled = printed;
    free(printed);
    return cancelled;
}
