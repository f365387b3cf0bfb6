#include "bench/children.h"

#include "base/clock.h"
#include "base/memory.h"
#include "bench/bench.h"

#include <fcntl.h>
#include <pty.h>
#include <sched.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

static const char *program;
static pid_t children[1024];
static size_t child_count;
static cpu_set_t all_cores;

void children_begin(const char *ghostpool) {
    program = ghostpool;
    sched_getaffinity(0, sizeof all_cores, &all_cores);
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

const char *said_by(pid_t child) {
    static char said[1 << 16];
    char log[32];
    snprintf(log, sizeof log, "%d.log", child);
    read_start_of(log, said, sizeof said);
    return said;
}

pid_t start_ghostpool(const char *const *words) {
    pid_t child = start_function(become_ghostpool, words);
    const char *said = "";
    while (strncmp(said, "ready", 5) != 0 && !strstr(said, "\nready")) {
        clock_sleep_until(clock_now() + 0.002);
        said = said_by(child);
        require(waitpid(child, NULL, WNOHANG) == 0, said);
    }
    return child;
}

double run_ghostpool(const char *const *words) {
    int status = 0;
    struct rusage usage = {0};
    pid_t child = start_function(become_ghostpool, words);
    wait4(child, &status, 0, &usage);
    child_count--;
    require(status == 0, status == 0 ? "" : said_by(child));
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
