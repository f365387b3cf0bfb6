#include "web/serve.h"

#include "base/clock.h"
#include "base/memory.h"
#include "base/process.h"
#include "base/text_file.h"
#include "web/front.h"

#include <sched.h>
#include <signal.h>
#include <sys/resource.h>

enum { LARGEST_PEM = 1 << 20, STALL_SECONDS = 15, NICENESS = 10 };
enum { POLL_HTTP, POLL_REPORTS, POLL_SERVER, POLL_FEEDS };
static const double CHORE_PERIOD = 0.25;

static struct MHD_Daemon *start_daemon(Front *front, char *certificate, char *key) {
    struct MHD_OptionItem tls[] = {
        {MHD_OPTION_HTTPS_MEM_CERT, 0, certificate},
        {MHD_OPTION_HTTPS_MEM_KEY, 0, key},
        {MHD_OPTION_HTTPS_PRIORITIES, 0, "NORMAL:-VERS-ALL:+VERS-TLS1.3:+VERS-TLS1.2"},
        {MHD_OPTION_END, 0, NULL}};
    return MHD_start_daemon(
        MHD_USE_EPOLL | MHD_ALLOW_SUSPEND_RESUME | (certificate ? MHD_USE_TLS : 0), 0, NULL, NULL,
        route_request, front, MHD_OPTION_LISTEN_SOCKET, WEB_LISTENER_DESCRIPTOR,
        MHD_OPTION_NOTIFY_COMPLETED, conclude_request, front, MHD_OPTION_NOTIFY_CONNECTION,
        note_connection, front, MHD_OPTION_CONNECTION_LIMIT, (unsigned)MOST_CONNECTIONS,
        MHD_OPTION_CONNECTION_TIMEOUT, (unsigned)STALL_SECONDS, MHD_OPTION_ARRAY,
        certificate ? tls : &tls[COUNT_OF(tls) - 1], MHD_OPTION_END);
}

static struct MHD_Daemon *open_daemon(Front *front, Error *error) {
    const Handover *handover = front->handover;
    char *certificate = NULL, *key = NULL;
    struct MHD_Daemon *daemon = NULL;
    if (!handover->certificate[0]) {
        if (!(daemon = start_daemon(front, NULL, NULL)))
            error_set(error, ERROR_LINK, "the HTTP server does not start");
    } else if ((certificate = text_file_read_all(handover->certificate, LARGEST_PEM, error)) &&
               (key = text_file_read_all(handover->key, LARGEST_PEM, error)) &&
               !(daemon = start_daemon(front, certificate, key))) {
        error_set(error, ERROR_INPUT,
                  "cannot use %s and %s for TLS; give a certificate and its own key, both in PEM "
                  "and with no password",
                  handover->certificate, handover->key);
    }
    free(certificate);
    free(key);
    return daemon;
}

// A robot's reading goes first: this process and its feeds take the processor from nobody on
// waking, and get a small share of it when it is short.
static void step_aside(void) {
    sched_setscheduler(0, SCHED_BATCH, &(struct sched_param){0});
    setpriority(PRIO_PROCESS, 0, NICENESS);
    process_allow_many_files();
    signal(SIGPIPE, SIG_IGN);
}

static void take_reports(Front *front) {
    while (recv(WEB_REPORTS_DESCRIPTOR, &front->report, sizeof front->report, MSG_DONTWAIT) > 0)
        front->reported = front->now;
}

static void take_turn(Front *front, struct MHD_Daemon *daemon, double *chores_due) {
    struct pollfd polls[POLL_FEEDS + 2 * MOST_FEEDS] = {
        [POLL_HTTP] = {MHD_get_daemon_info(daemon, MHD_DAEMON_INFO_EPOLL_FD)->epoll_fd, POLLIN, 0},
        [POLL_REPORTS] = {WEB_REPORTS_DESCRIPTOR, POLLIN, 0},
        [POLL_SERVER] = {-1, POLLIN, 0}};
    if (front->now >= *chores_due) {
        keep_feeds(front);
        *chores_due = front->now + CHORE_PERIOD;
    }
    double due = lesser(*chores_due, judge_visitors(front));
    wake_exchanges(front);
    MHD_run(daemon);
    MHD_UNSIGNED_LONG_LONG milliseconds = 0;
    if (MHD_get_timeout(daemon, &milliseconds) == MHD_YES)
        due = lesser(due, front->now + (double)milliseconds / 1000);
    if (front->has_newcomer)
        due = front->now;
    if (front->server.channel)
        polls[POLL_SERVER].fd = channel_descriptor(front->server.channel);
    struct pollfd *next = &polls[POLL_FEEDS];
    Feed *feed = NULL;
    LIST_FOREACH(feed, &front->feeds, link) {
        *next++ = (struct pollfd){feed->input, POLLIN, 0};
        *next++ = (struct pollfd){feed->process.id ? feed->process.output : -1, POLLIN, 0};
    }
    clock_poll_until(polls, (size_t)(next - polls), due);
    front->now = clock_now();
    if (polls[POLL_REPORTS].revents)
        take_reports(front);
    next = &polls[POLL_FEEDS];
    LIST_FOREACH(feed, &front->feeds, link) {
        feed_service(front, feed, next[0].revents, next[1].revents);
        next += 2;
    }
}

bool web_serve(Handover *handover, Error *error) {
    static Front front; // it lasts as long as the process
    front = (Front){.handover = handover, .now = clock_now(), .reported = -INFINITY};
    TAILQ_INIT(&front.idle_callers);
    const Identity *identity = &handover->source.identity;
    struct MHD_Daemon *daemon = open_daemon(&front, error);
    if (!daemon)
        return false;
    notify(&NOTIFY_STDERR, WEB_READY);
    step_aside();
    if (identity->server_key[0] && !connection_open(&front.server, identity, "", error))
        return false;
    for (double chores_due = 0;;)
        take_turn(&front, daemon, &chores_due);
}
