#include "bench/bench.h"

#include "base/clock.h"
#include "base/maths.h"
#include "base/memory.h"
#include "base/text.h"

#include <fcntl.h>
#include <ftw.h>
#include <pty.h>
#include <sched.h>
#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

static struct {
    const char *name;
    void (*run)(void);
} cases[64];
static size_t case_count;

static const char *program;
static pid_t children[1024];
static size_t child_count;
static cpu_set_t all_cores;
static int misses;

void require(bool condition, const char *what) {
    if (condition)
        return;
    fprintf(stderr, "bench: failed: %s\n", what);
    exit(2);
}

void write_text(const char *path, const char *format, ...) {
    FILE *file = fopen(path, "we");
    require(file, path);
    va_list arguments;
    va_start(arguments, format);
    vfprintf(file, format, arguments);
    va_end(arguments);
    fclose(file);
}

pid_t start_function(void (*function)(const void *argument), const void *argument) {
    fflush(stdout);
    pid_t child = fork();
    require(child >= 0 && child_count < COUNT_OF(children), "starting a process");
    if (child == 0) {
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        function(argument);
        _exit(2);
    }
    return children[child_count++] = child;
}

static void become_ghostpool(const void *words) {
    char *whole[32] = {(char *)program}, log[32];
    for (size_t i = 0; ((char *const *)words)[i]; i++)
        whole[i + 1] = ((char *const *)words)[i];
    snprintf(log, sizeof log, "%d.log", getpid());
    dup2(open(log, O_WRONLY | O_CREAT | O_CLOEXEC, 0600), STDERR_FILENO);
    dup2(open("/dev/null", O_RDWR | O_CLOEXEC), STDOUT_FILENO);
    dup2(STDOUT_FILENO, STDIN_FILENO);
    execv(program, whole);
}

static void read_start_of(const char *path, char *text, size_t size) {
    FILE *file = fopen(path, "re");
    text[file ? fread(text, 1, size - 1, file) : 0] = '\0';
    if (file)
        fclose(file);
}

pid_t start_ghostpool(const char *const *words) {
    pid_t child = start_function(become_ghostpool, words);
    char log[32], said[4096] = "";
    snprintf(log, sizeof log, "%d.log", child);
    while (strncmp(said, "ready", 5) != 0 && !strstr(said, "\nready")) {
        clock_sleep_until(clock_now() + 0.002);
        read_start_of(log, said, sizeof said);
        require(waitpid(child, NULL, WNOHANG) == 0, said);
    }
    return child;
}

double run_ghostpool(const char *const *words) {
    int status = 0;
    struct rusage usage = {0};
    wait4(start_function(become_ghostpool, words), &status, 0, &usage);
    child_count--;
    require(status == 0, words[0]);
    return (double)usage.ru_maxrss * 1024 / 1e6;
}

void stop_newest_children(size_t count) {
    for (size_t i = 1; i <= count; i++)
        kill(children[child_count - i], SIGTERM);
    while (count-- > 0)
        waitpid(children[--child_count], NULL, 0);
}

void stop_children(void) {
    stop_newest_children(child_count);
}

void pin_to_one_core(bool pinned) {
    cpu_set_t cores = all_cores;
    for (size_t core = CPU_SETSIZE; pinned && CPU_COUNT(&cores) > 1;)
        CPU_CLR(--core, &cores);
    sched_setaffinity(0, sizeof cores, &cores);
}

static void make_raw(int descriptor) {
    struct termios mode;
    require(tcgetattr(descriptor, &mode) == 0, "opening a pty");
    cfmakeraw(&mode);
    tcsetattr(descriptor, TCSANOW, &mode);
}

int make_pty(const char *path) {
    int far = -1, near = -1;
    require(openpty(&far, &near, NULL, NULL, NULL) == 0, "making a pty");
    make_raw(near);
    unlink(path);
    require(symlink(ttyname(near), path) == 0, path);
    return far;
}

int open_pty(const char *path) {
    int descriptor = open(path, O_RDWR | O_NOCTTY | O_CLOEXEC);
    make_raw(descriptor);
    return descriptor;
}

double memory_of(pid_t process, const char *field) {
    char path[64], status[4096];
    snprintf(path, sizeof path, "/proc/%d/status", process);
    read_start_of(path, status, sizeof status);
    const char *line = strstr(status, field);
    return line ? strtod(line + strlen(field), NULL) * 1024 / 1e6 : 0;
}

size_t children_of(pid_t parent, pid_t *found, size_t most) {
    char path[64], list[8192], *at = list;
    snprintf(path, sizeof path, "/proc/%d/task/%d/children", parent, parent);
    read_start_of(path, list, sizeof list);
    size_t count = 0;
    while (count < most && (found[count] = (pid_t)strtol(at, &at, 10)) > 0)
        count++;
    return count;
}

static double counted_as; // below zero unless the turn has said

void race_count_as(double seconds) {
    counted_as = seconds;
}

static double time_turn(const Contender *contender, size_t turn) {
    counted_as = -1;
    double start = clock_now();
    contender->once(contender->context, turn);
    return counted_as < 0 ? clock_now() - start : counted_as;
}

static void print_time(double seconds) {
    printf(seconds < 0.1 ? " %6.0f us" : " %6.0f ms", seconds * (seconds < 0.1 ? 1e6 : 1e3));
}

static double means[16];

double race_mean(size_t who) {
    return means[who];
}

void race_in_bursts(const char *title, Contender *contenders, size_t count, size_t turns,
                    size_t burst) {
    require(count <= COUNT_OF(means), "finding room for the contenders");
    double *times = memory_new(count * turns, sizeof *times);
    for (size_t first = 0; first < turns; first += burst)
        for (size_t who = 0; who < count; who++)
            for (size_t turn = first; turn < first + burst && turn < turns; turn++)
                times[who * turns + turn] = time_turn(&contenders[who], turn);
    printf("\n%-56s %9s %9s %6s\n", title, "median", "99 %", "ratio");
    for (size_t who = 0; who < count; who++) {
        double *own = &times[who * turns], sum = 0;
        size_t counted = 0;
        for (size_t turn = 0; turn < turns; turn++)
            if (!isnan(own[turn]))
                sum += own[counted++] = own[turn];
        Contender *contender = &contenders[who];
        means[who] = sum / (double)counted;
        contender->median = quantile(own, counted, 0.5);
        contender->tail = quantile(own, counted, 0.99);
        printf("  %-54s", contender->name);
        print_time(contender->median);
        print_time(contender->tail);
        printf(" %6.2f\n", contender->median / contenders[0].median);
    }
    free(times);
}

void race(const char *title, Contender *contenders, size_t count, size_t turns) {
    race_in_bursts(title, contenders, count, turns, RACE_BURST);
}

static void tell_verdict(bool met, const char *what, double figure, const char *side, double bound,
                         const char *unit) {
    printf("  %-4s %s: %.3g%s (at %s %g%s)\n", met ? "ok" : "MISS", what, figure, unit, side, bound,
           unit);
    misses += !met;
}

void judge(const char *what, double figure, double most, const char *unit) {
    tell_verdict(figure <= most, what, figure, "most", most, unit);
}

void judge_least(const char *what, double figure, double least, const char *unit) {
    tell_verdict(figure >= least, what, figure, "least", least, unit);
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *walk) {
    (void)status, (void)type, (void)walk;
    return remove(path);
}

void bench_register(const char *name, void (*run)(void)) {
    require(case_count < COUNT_OF(cases), "finding room for a case");
    cases[case_count].name = name;
    cases[case_count++].run = run;
}

int main(int count, char **words) {
    char folder[] = "/tmp/ghostpool-bench-XXXXXX";
    require(count > 1, "usage: bench PROGRAM [CASE...]");
    program = words[1];
    setvbuf(stdout, NULL, _IOLBF, 0);
    require(mkdtemp(folder) && chdir(folder) == 0, "making a scratch folder");
    setenv("XDG_CACHE_HOME", folder, 1);
    sched_getaffinity(0, sizeof all_cores, &all_cores);
    bool ran = false;
    for (size_t i = 0; i < case_count; i++) {
        if (count > 2 && text_find(cases[i].name, (const char *const *)words + 2) < 0)
            continue;
        cases[i].run();
        stop_children();
        pin_to_one_core(false);
        ran = true;
    }
    nftw(folder, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
    require(ran, "finding a case of that name");
    return misses > 0;
}
