#include "base/process.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/signalfd.h>
#include <sys/wait.h>
#include <unistd.h>

enum { MOST_ARGUMENTS = 24 };

// Other threads may hold locks, so only system calls are made here.
static void become_child(pid_t parent, char *const *arguments, int output, int printed,
                         const int *descriptors, size_t count) {
    if (prctl(PR_SET_PDEATHSIG, SIGKILL) != 0 || getppid() != parent)
        _exit(ERROR_LINK);
    setpgid(0, 0);
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);
    int moved[MOST_PASSED_DESCRIPTORS];
    for (size_t i = 0; i < count; i++)
        moved[i] = fcntl(descriptors[i], F_DUPFD_CLOEXEC, 16);
    dup2(output, STDERR_FILENO);
    int nothing = open("/dev/null", O_RDWR | O_CLOEXEC);
    dup2(nothing, STDIN_FILENO);
    dup2(printed >= 0 ? printed : nothing, STDOUT_FILENO);
    for (size_t i = 0; i < count; i++)
        dup2(moved[i], FIRST_PASSED_DESCRIPTOR + (int)i);
    close_range(FIRST_PASSED_DESCRIPTOR + (unsigned)count, ~0U, 0);
    execv("/proc/self/exe", arguments); // the same build, even if the file has been replaced
    _exit(ERROR_LINK);
}

static bool start(Process *process, const char *const *arguments, int printed,
                  const int *descriptors, size_t count, Error *error) {
    char *whole[MOST_ARGUMENTS + 2] = {program_invocation_name};
    for (size_t i = 0; i < MOST_ARGUMENTS && arguments[i]; i++)
        whole[i + 1] = (char *)arguments[i];
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0)
        return FAIL(error, ERROR_LINK, "cannot start a process: %s", strerror(errno));
    pid_t parent = getpid(), child = fork();
    if (child == 0)
        become_child(parent, whole, ends[1], printed, descriptors, count);
    if (child < 0) {
        error_set(error, ERROR_LINK, "cannot start a process: %s", strerror(errno));
        close(ends[0]);
    } else {
        fcntl(ends[0], F_SETFL, O_NONBLOCK);
        *process = (Process){.id = child, .output = ends[0]};
    }
    close(ends[1]);
    return child > 0;
}

bool process_start(Process *process, const char *const *arguments, const int *descriptors,
                   size_t count, Error *error) {
    return start(process, arguments, -1, descriptors, count, error);
}

bool process_start_printing(Process *process, const char *const *arguments, int printed,
                            Error *error) {
    return start(process, arguments, printed, NULL, 0, error);
}

static void reap(Process *process) {
    int status = 0;
    while (waitpid(process->id, &status, 0) < 0 && errno == EINTR)
        continue;
    close(process->output);
    process->id = 0;
    process->status = WIFEXITED(status) ? WEXITSTATUS(status) : -WTERMSIG(status);
}

bool process_read(Process *process, const Notifier *lines) {
    char bytes[4096];
    ssize_t size = read(process->output, bytes, sizeof bytes);
    for (ssize_t i = 0; i < size; i++) {
        if (bytes[i] == '\n') {
            notify(lines, "%.*s", (int)process->line_length, process->line);
            process->line_length = 0;
        } else if (process->line_length < sizeof process->line) {
            process->line[process->line_length++] = bytes[i];
        }
    }
    if (size != 0)
        return true;
    reap(process); // its descriptors close after its memory is freed, so this does not wait
    return false;
}

void process_kill(const Process *process) {
    if (process->id > 0)
        kill(process->id, SIGKILL);
}

void process_stop(Process *process) {
    process_kill(process);
    if (process->id > 0)
        reap(process);
}

void process_describe_end(const Process *process, char *text, size_t size) {
    if (process->status < 0)
        snprintf(text, size, "killed by signal %d (%s)", -process->status,
                 strsignal(-process->status));
    else
        snprintf(text, size, "exit status %d", process->status);
}

int signals_open(void) {
    sigset_t wanted;
    sigemptyset(&wanted);
    sigaddset(&wanted, SIGINT);
    sigaddset(&wanted, SIGTERM);
    sigaddset(&wanted, SIGUSR1);
    struct sigaction hang_up;
    if (sigaction(SIGHUP, NULL, &hang_up) == 0 && hang_up.sa_handler != SIG_IGN) // as under nohup
        sigaddset(&wanted, SIGHUP);
    sigprocmask(SIG_BLOCK, &wanted, NULL);
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN); // a limit on file size is one more way for the disk to be full
    return signalfd(-1, &wanted, SFD_NONBLOCK | SFD_CLOEXEC);
}

int signals_read(int descriptor) {
    struct signalfd_siginfo arrived;
    return read(descriptor, &arrived, sizeof arrived) == sizeof arrived ? (int)arrived.ssi_signo
                                                                        : 0;
}

void process_allow_many_files(void) {
    const rlim_t most = 1 << 20; // the kernel's usual ceiling
    struct rlimit files;
    if (getrlimit(RLIMIT_NOFILE, &files) != 0)
        return;
    files.rlim_cur = files.rlim_max < most ? files.rlim_max : most;
    setrlimit(RLIMIT_NOFILE, &files);
}
