// pty: the peer is whichever programs have the other end open. With none, the master polls as hung
// up, so it is left out of the poll and inotify tells of the next one. Counting opens and closes
// also shows when one program has replaced another between two polls.
#include "link/pty_device.h"
#include "link/transport.h"

#include <string.h>
#include <sys/inotify.h>
#include <unistd.h>

static const double LOOK_SECONDS = 0.02; // between looks for a program, where inotify is used up

typedef struct {
    PtyDevice device;
    int watch; // inotify's number for the device
    int openers;
} Pty;

static bool make_device(Link *link, Error *error) {
    Pty *pty = link->state;
    if (!pty_device_open(&pty->device, link->spec.path, error))
        return false;
    link->watched = inotify_init1(IN_NONBLOCK | IN_CLOEXEC);
    pty->watch = inotify_add_watch(link->watched, pty->device.name, IN_OPEN | IN_CLOSE);
    // inotify merges like events that are adjacent; the folder's copies keep them apart.
    inotify_add_watch(link->watched, "/dev/pts", IN_OPEN | IN_CLOSE);
    link->timer = LINK_AT_ONCE; // a program may have come before the watch
    return true;
}

static void pty_close(Link *link) {
    Pty *pty = link->state;
    pty_device_close(&pty->device, link->spec.path);
    if (link->watched >= 0)
        close(link->watched);
    link->watched = -1;
}

static short master_events(const Pty *pty) {
    struct pollfd master = {.fd = pty->device.master, .events = POLLIN};
    poll(&master, 1, 0);
    return master.revents;
}

// True if the last program closed the pty and another then opened it.
static bool count_openers(Link *link) {
    Pty *pty = link->state;
    bool replaced = false;
    char events[4096];
    ssize_t size = 0;
    while (link->watched >= 0 && (size = read(link->watched, events, sizeof events)) > 0) {
        struct inotify_event event;
        for (size_t at = 0; at < (size_t)size; at += sizeof event + event.len) {
            memcpy(&event, events + at, sizeof event);
            if (event.wd == pty->watch && (event.mask & IN_OPEN))
                replaced |= pty->openers++ == 0;
            else if (event.wd == pty->watch && (event.mask & IN_CLOSE) && pty->openers > 0)
                pty->openers--;
        }
    }
    return replaced;
}

// One that wrote and left at once counts too, until its bytes have been read.
static void look_for_program(Link *link) {
    Pty *pty = link->state;
    short events = master_events(pty);
    if ((events & POLLHUP) && !(events & POLLIN)) {
        pty->openers = 0;
        if (pty->watch < 0)
            link->timer = link->now + LOOK_SECONDS;
        return;
    }
    count_openers(link); // it may have come since the last count
    link_say_of_client(link, "a program", "opened it");
    link_add_peer(link, 0, pty->device.master);
}

static void pty_on_timer(Link *link) {
    const Pty *pty = link->state;
    Error error;
    if (pty->device.master < 0 && !make_device(link, &error))
        link->timer = link->now + LINK_RETRY_SECONDS;
    else if (!link->peers[0].present)
        look_for_program(link);
}

static void see_program_off(Link *link) {
    Pty *pty = link->state;
    link_say_of_client(link, "the program", "closed it");
    link_remove_peer(link, 0);
    // A newcomer's own settings are left alone.
    bool vacant = master_events(pty) & POLLHUP;
    if (pty_device_reset(&pty->device, vacant) || !(master_events(pty) & POLLHUP)) {
        count_openers(link); // the reset's own open and close are not news
        look_for_program(link);
        return;
    }
    link_say(link, "the last program left it locked; making a new pty");
    pty_close(link);
    link->timer = LINK_AT_ONCE;
}

static void pty_on_stream_end(Link *link, int peer, int cause) {
    (void)peer, (void)cause;
    see_program_off(link);
}

static void pty_on_watched(Link *link, short events) {
    (void)events;
    const Pty *pty = link->state;
    bool replaced = count_openers(link);
    if (!link->peers[0].present)
        look_for_program(link);
    else if (replaced && pty->openers > 0)
        see_program_off(link);
}

const LinkTransport LINK_PTY_TRANSPORT = {
    .state_size = sizeof(Pty),
    .most_peers = 1,
    .open = make_device,
    .close = pty_close,
    .on_watched = pty_on_watched,
    .on_timer = pty_on_timer,
    .on_stream_end = pty_on_stream_end,
};
