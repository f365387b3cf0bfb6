#include "base/console.h"

#include "base/file.h"
#include "base/memory.h"

#include <pthread.h>
#include <stdio.h>
#include <string.h>
#include <sys/ioctl.h>
#include <time.h>
#include <unistd.h>

enum { QUEUE_SIZE = 32768, STATUS_SIZE = 256 };

struct Console {
    pthread_t writer;
    pthread_mutex_t lock; // never held while writing
    pthread_cond_t changed;
    bool terminal, dirty, closing;
    uint64_t dropped;
    size_t length;
    char queue[QUEUE_SIZE];
    char status[STATUS_SIZE];
};

// A line that wrapped could not be rubbed out again.
static int status_width(void) {
    struct winsize window = {0};
    ioctl(STDERR_FILENO, TIOCGWINSZ, &window);
    return window.ws_col > 1 ? window.ws_col - 1 : 79;
}

static void *write_queued(void *context) {
    Console *console = context;
    char text[QUEUE_SIZE + STATUS_SIZE + 8];
    for (bool last = false, status_shown = false; !last;) {
        int width = console->terminal ? status_width() : 0;
        pthread_mutex_lock(&console->lock);
        while (!console->dirty && !console->closing)
            pthread_cond_wait(&console->changed, &console->lock);
        last = console->closing;
        int length =
            snprintf(text, sizeof text, "%s%.*s%.*s", status_shown ? "\r\033[K" : "",
                     (int)console->length, console->queue, last ? 0 : width, console->status);
        status_shown = console->terminal && console->status[0];
        console->length = 0;
        console->dirty = false;
        pthread_mutex_unlock(&console->lock);
        file_write_all(STDERR_FILENO, text, (size_t)length);
    }
    return NULL;
}

Console *console_open(void) {
    Console *console = memory_new(1, sizeof *console);
    console->terminal = isatty(STDERR_FILENO);
    pthread_mutex_init(&console->lock, NULL);
    pthread_cond_init(&console->changed, NULL);
    pthread_create(&console->writer, NULL, write_queued, console);
    return console;
}

static void wake_writer(Console *console) {
    console->dirty = true;
    pthread_mutex_unlock(&console->lock);
    pthread_cond_signal(&console->changed);
}

void console_close(Console *console) {
    if (!console)
        return;
    pthread_mutex_lock(&console->lock);
    console->closing = true;
    wake_writer(console);
    struct timespec limit;
    clock_gettime(CLOCK_REALTIME, &limit);
    limit.tv_sec++;
    if (pthread_timedjoin_np(console->writer, NULL, &limit) == 0)
        free(console); // else the writer is stuck, and keeps it until the program ends
}

static void queue_line(void *context, const char *line) {
    Console *console = context;
    size_t length = strlen(line);
    pthread_mutex_lock(&console->lock);
    if (console->length + length < QUEUE_SIZE) {
        memcpy(console->queue + console->length, line, length + 1);
        console->length += length + 1;
        console->queue[console->length - 1] = '\n';
    } else {
        console->dropped++;
    }
    wake_writer(console);
}

Notifier console_notifier(Console *console) {
    return (Notifier){queue_line, console};
}

bool console_is_terminal(const Console *console) {
    return console->terminal;
}

void console_set_status(Console *console, const char *status) {
    pthread_mutex_lock(&console->lock);
    snprintf(console->status, sizeof console->status, "%s", status);
    wake_writer(console);
}

uint64_t console_dropped(const Console *console) {
    return console->dropped;
}
