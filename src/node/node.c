// A node's loop, and its session with the server.
#include "base/clock.h"
#include "base/console.h"
#include "base/file.h"
#include "base/version.h"
#include "host/lease.h"
#include "net/sockets.h"
#include "node/state.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <signal.h>
#include <string.h>
#include <sys/epoll.h>
#include <sys/file.h>
#include <unistd.h>

enum { BATCH = 32 };
static const double REPORT_PERIOD = 0.1, SHIPPING_PERIOD = 0.5;
static const double GREETING_PERIOD = 2; // keeps the line for pictures open
static const double REDIAL_AFTER = 3;    // seconds of offers with no answer

static bool send_request(Channel *line, Gpool__Request__BodyCase kind, void *body) {
    Gpool__Request request = GPOOL__REQUEST__INIT;
    request.version = GPOOL__PROTOCOL__PROTOCOL_VERSION;
    request.id = 1;
    request.body_case = kind;
    request.node = body; // the bodies share one pointer
    Outlet outlet = channel_outlet(line);
    return outlet_send(&outlet, &request.base);
}

bool node_tell(Node *node, Channel *line, Gpool__FromNode *message) {
    bool sent = send_request(line, GPOOL__REQUEST__BODY_NODE, message);
    node->dropped += !sent && message->body_case != GPOOL__FROM_NODE__BODY_REPORT;
    return sent;
}

static void tell_trouble(Node *node, const Error *trouble) {
    if (!node->refused && strcmp(trouble->text, node->trouble.text) != 0)
        notify(&node->notifier, "%s; trying again", trouble->text);
    node->trouble = *trouble;
}

// New sockets, so that nothing of the old session is heard or said any more.
static void redial(Node *node) {
    channel_renew(node->line);
    channel_renew(node->picture_line);
    node->heard = node->now;
}

static void end_session(Node *node, const char *why) {
    notify(&node->notifier, "lost the server (%s); ending %zu worlds", why, node->count);
    node->session = node->newest_epoch = 0;
    node->sessions_ended++;
    for (size_t i = 0; i < node->count; i++)
        lodger_dismiss(node, node->lodgers[i], LEASE_GRACE);
    redial(node);
}

static void send_report(Node *node) {
    Gpool__NodeReport report = GPOOL__NODE_REPORT__INIT;
    report.version = GHOSTPOOL_VERSION;
    report.session = node->session;
    report.sent = node->now;
    report.capacity = node->leaving ? 0 : node->setup.capacity;
    report.cores = (uint32_t)sysconf(_SC_NPROCESSORS_ONLN);
    report.newest_epoch = node->leaving ? 0 : node->newest_epoch; // they go all at once
    report.leaving = node->leaving && node->count == 0;
    report.dropped = node->dropped;
    report.round_trip = node->round_trip;
    report.runs = memory_new(node->count, sizeof(void *));
    Gpool__RunReport *runs = memory_new(node->count, sizeof *runs);
    for (size_t i = 0; i < node->count && !node->leaving; i++) {
        const Lodger *lodger = node->lodgers[i];
        Gpool__RunReport *run = report.runs[report.n_runs++] = &runs[i];
        gpool__run_report__init(run);
        run->epoch = lodger->order->epoch;
        run->process = (uint32_t)lodger->process.id;
        run->cpu_seconds = world_process_seconds(&lodger->process);
        run->ended = lodger->ended;
        run->status = lodger->process.status;
        run->declined = lodger->declined ? lodger->declined : run->declined;
    }
    Gpool__FromNode message = GPOOL__FROM_NODE__INIT;
    message.body_case = GPOOL__FROM_NODE__BODY_REPORT;
    message.report = &report;
    node_tell(node, node->line, &message);
    free(runs);
    free(report.runs);
}

static void take_lease(Node *node, const Gpool__Lease *lease) {
    double end = lease->sent + lease->seconds;
    if (node->session && lease->session != node->session) {
        end_session(node, "it has given this node up");
        return;
    }
    if (!node->session && end <= node->now) { // worlds that follow it could not be run
        Error late;
        error_set(&late, ERROR_LINK,
                  "a lease ran out on its way here; the server may need a longer --lease");
        tell_trouble(node, &late);
        redial(node);
        return;
    }
    if (!node->session)
        notify(&node->notifier, "%s up to %u worlds for %s",
               node->has_joined ? "back, and hosting" : "ready: hosting", node->setup.capacity,
               node->setup.identity.server);
    node->session = lease->session;
    node->has_joined = true;
    node->trouble = (Error){0};
    node->round_trip = greater(0, node->now - lease->sent);
    lease_extend(node->lease, node->lease_end = end);
    lodgers_take_terms(node, lease);
}

static void take_reply(Node *node, const Gpool__Reply *reply) {
    const Gpool__ToNode *message = reply->body_case == GPOOL__REPLY__BODY_NODE ? reply->node : NULL;
    node->heard = node->now;
    if (reply->body_case == GPOOL__REPLY__BODY_REFUSAL) {
        Error refusal;
        error_set(&refusal, ERROR_LINK, "%s", reply->refusal->text);
        node->refused |=
            reply->refusal->cause != CAUSE(BUSY) && reply->refusal->cause != CAUSE(QUOTA);
        tell_trouble(node, &refusal);
    } else if (message && message->body_case == GPOOL__TO_NODE__BODY_LEASE) {
        take_lease(node, message->lease);
    } else if (message && node->session && message->body_case == GPOOL__TO_NODE__BODY_START) {
        lodger_admit(node, message->start);
    } else if (message && node->session && message->body_case == GPOOL__TO_NODE__BODY_REQUEST) {
        carry_request(node, message->request);
    }
}

// Whether there was anything to carry.
static bool carry_messages(Node *node, Unpacker *unpacker, zmq_msg_t *message) {
    size_t requests = 0, replies = 0, size = 0;
    const uint8_t *bytes = NULL;
    for (; requests < BATCH && channel_receive(node->line, &bytes, &size); requests++) {
        const Gpool__Reply *reply = unpack(unpacker, &gpool__reply__descriptor, bytes, size);
        if (reply)
            take_reply(node, reply);
    }
    while (replies < BATCH && carry_reply(node, message))
        replies++;
    return requests + replies > 0;
}

static void do_chores(Node *node) {
    Error cause;
    Trouble trouble = channel_trouble(node->line, &cause);
    node->refused |= trouble == TROUBLE_KEY_REFUSED;
    if (node->session && trouble)
        end_session(node, "the connection ended");
    if (trouble)
        tell_trouble(node, &cause);
    if (!node->session && node->now > node->heard + REDIAL_AFTER) {
        tell_trouble(node, &cause);
        redial(node);
    }
    lodgers_keep(node);
    if (node->session || node->count == 0) // an offer promises that no world runs
        send_report(node);
    size_t size = 0;
    channel_trouble(node->picture_line, &cause);
    for (const uint8_t *bytes = NULL; channel_receive(node->picture_line, &bytes, &size);)
        continue;
    if (node->now > node->greeted + GREETING_PERIOD &&
        send_request(node->picture_line, GPOOL__REQUEST__BODY_HEARTBEAT,
                     &(Gpool__Empty)GPOOL__EMPTY__INIT))
        node->greeted = node->now;
    if (node->session && !node->leaving && node->now > node->shipped + SHIPPING_PERIOD &&
        worker_backlog(node->shipper) == 0) {
        node->shipped = node->now;
        ship_recordings(node);
    }
}

static void begin_leaving(Node *node) {
    node->leaving = true;
    node->sessions_ended++;
    for (size_t i = 0; i < node->count; i++)
        lodger_dismiss(node, node->lodgers[i], FINISHING_TIME);
}

static void take_rare_event(Node *node, int signals) {
    struct epoll_event event;
    if (epoll_wait(node->events, &event, 1, 0) != 1)
        return;
    if (event.data.fd == worker_descriptor(node->fetcher))
        worker_finish(node->fetcher);
    else if (event.data.fd == worker_descriptor(node->shipper))
        worker_finish(node->shipper);
    else if (event.data.fd != signals)
        lodgers_take_output(node, event.data.fd);
    else if (signals_read(signals) != SIGUSR1)
        begin_leaving(node);
}

static void serve(Node *node, int signals) {
    int rare[] = {signals, worker_descriptor(node->fetcher), worker_descriptor(node->shipper)};
    for (size_t i = 0; i < COUNT_OF(rare); i++)
        epoll_ctl(node->events, EPOLL_CTL_ADD, rare[i],
                  &(struct epoll_event){EPOLLIN, {.fd = rare[i]}});
    struct pollfd polls[] = {{node->events, POLLIN, 0},
                             {-1, POLLIN, 0},
                             {socket_descriptor(node->to_worlds), POLLIN, 0}};
    Unpacker *unpacker = memory_new(1, sizeof *unpacker);
    zmq_msg_t message;
    zmq_msg_init(&message);
    for (node->heard = lease_clock(); !node->leaving || node->count > 0;) {
        node->now = lease_clock();
        if (node->session && node->now >= node->lease_end) // before its worlds' ends are seen
            end_session(node, "its lease ran out");
        if (polls[0].revents)
            take_rare_event(node, signals);
        if (node->refused && !node->leaving)
            begin_leaving(node);
        if (node->now >= node->reported + REPORT_PERIOD) {
            node->reported = node->now;
            do_chores(node);
        }
        // A send can swallow a descriptor's edge, so it sleeps only after a turn with none.
        bool busy = carry_messages(node, unpacker, &message);
        polls[1].fd = channel_descriptor(node->line);
        clock_poll_until(polls, COUNT_OF(polls),
                         busy ? 0 : clock_now() + node->reported + REPORT_PERIOD - node->now);
    }
    send_report(node);
    zmq_msg_close(&message);
    unpacker_clear(unpacker);
    free(unpacker);
}

// Teams' numbers are a server's own, so each server has a folder, named after its key.
static int lock_folder(Node *node, Error *error) {
    uint64_t key[4] = {0};
    zmq_z85_decode((uint8_t *)key, node->setup.identity.server_key);
    node->folder = string_format("%s/%016" PRIx64, node->setup.folder, key[0]);
    if (!folder_make(node->folder, error))
        return -1;
    int lock = open(node->folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (lock >= 0 && flock(lock, LOCK_EX | LOCK_NB) == 0)
        return lock;
    error_set(error, ERROR_LINK, "cannot use %s: %s", node->setup.folder,
              errno == EWOULDBLOCK ? "another node is using it" : strerror(errno));
    if (lock >= 0)
        close(lock);
    return -1;
}

static void serve_and_finish(Node *node, int signals) {
    node->events = epoll_create1(EPOLL_CLOEXEC);
    node->lease = lease_open();
    node->context = zmq_ctx_new();
    node->to_worlds = world_socket_open(node->context);
    node->fetcher = worker_open();
    node->shipper = worker_open();
    serve(node, signals);
    worker_close(node->fetcher);
    worker_close(node->shipper);
    if (node->session) {
        node->shipper = worker_open();
        ship_recordings(node);
        worker_close(node->shipper);
    }
    shipments_free(node);
    unpacker_clear(&node->unpacker);
    free(node->lodgers);
    zmq_close(node->to_worlds);
    context_close(node->context);
    close(node->lease);
    close(node->events);
}

bool node_run(const NodeSetup *setup, Error *error) {
    int signals = signals_open();
    Console *console = console_open();
    Node *node = memory_new(1, sizeof *node);
    node->setup = *setup;
    node->notifier = console_notifier(console);
    int lock = lock_folder(node, error);
    bool opened = lock >= 0 && (node->line = channel_open(&setup->identity, error)) &&
                  (node->picture_line = channel_open(&setup->identity, error));
    if (opened)
        serve_and_finish(node, signals);
    bool served = opened && (!node->refused || FAIL(error, ERROR_LINK, "%s", node->trouble.text));
    channel_close(node->line);
    channel_close(node->picture_line);
    if (lock >= 0)
        close(lock);
    free(node->folder);
    free(node);
    console_close(console);
    close(signals);
    return served;
}
