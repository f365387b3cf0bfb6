// The worlds' processes on a node. It decides nothing: the server's leases say what is to be.
#include "base/maths.h"
#include "host/host_state.h"
#include "node/state.h"

#include <signal.h>
#include <sys/epoll.h>
#include <unistd.h>

static int compare_epoch(const void *epoch, const void *item) {
    uint64_t own = (*(Lodger *const *)item)->order->epoch;
    return *(const uint64_t *)epoch < own ? -1 : *(const uint64_t *)epoch > own;
}

Lodger *lodger_find(const Node *node, uint64_t epoch) {
    Lodger **found =
        node->count > 0 ? bsearch(&epoch, node->lodgers, node->count, sizeof(void *), compare_epoch)
                        : NULL;
    return found && !(*found)->dismissed && !(*found)->ended ? *found : NULL;
}

static void decline(const Node *node, Lodger *lodger, const char *why) {
    notify(&node->notifier, "cannot run %s: %s", lodger->order->start->path, why);
    lodger->declined = string_copy(why);
    lodger->ended = true;
}

void lodger_admit(Node *node, const Gpool__RunStart *order) {
    if (!order->start || order->epoch <= node->newest_epoch || node->leaving)
        return;
    node->newest_epoch = order->epoch;
    Error error;
    Lodger *lodger = memory_copy(&(Lodger){.order = message_copy(&order->base),
                                           .hashes = string_copy(""),
                                           .listener = world_listener_open(&error),
                                           .largest_file = UINT64_MAX},
                                 sizeof *lodger);
    node->lodgers = memory_reserve(node->lodgers, &node->capacity, node->count + 1, sizeof(void *));
    node->lodgers[node->count++] = lodger;
    if (lodger->listener < 0) {
        decline(node, lodger, error.text);
        return;
    }
    world_socket_connect(node->to_worlds, order->epoch << 8 | 1, lodger->listener, lodger->address);
    cache_fetch(node, lodger, order->start->files, order->start->n_files, NULL);
}

void lodger_start(Node *node, Lodger *lodger, const char *trouble) {
    const Gpool__RunStart *order = lodger->order;
    char *assets = team_folder(node, "assets", order->team),
         *recordings = team_folder(node, "recordings", order->team);
    Gpool__WorldStart start = *order->start;
    start.folder = assets;
    start.recordings = order->record ? recordings : "";
    start.leased = true;
    Error error;
    if (trouble || !world_process_start_leased(&lodger->process, lodger->listener, node->lease,
                                               &start, &error)) {
        decline(node, lodger, trouble ? trouble : error.text);
    } else {
        epoll_ctl(node->events, EPOLL_CTL_ADD, lodger->process.output,
                  &(struct epoll_event){EPOLLIN, {.fd = lodger->process.output}});
        notify(&node->notifier, "running %s", start.path);
        node->reported = -INFINITY;
    }
    free(assets);
    free(recordings);
}

void lodger_dismiss(Node *node, Lodger *lodger, double grace) {
    lodger->kill_at = lesser(lodger->dismissed ? lodger->kill_at : INFINITY, node->now + grace);
    if (!lodger->dismissed && lodger->process.id) {
        kill(lodger->process.id, SIGTERM);
        kill(lodger->process.id, SIGCONT);
    }
    lodger->dismissed = true;
}

static void obey(Lodger *lodger, const Gpool__RunTerms *terms) {
    if (terms->kill && !lodger->process.id)
        lodger->ended = true;
    if (!lodger->process.id || lodger->dismissed)
        return;
    if (terms->kill)
        process_kill(&lodger->process);
    if (terms->throttled != lodger->throttled)
        kill(lodger->process.id, terms->throttled ? SIGSTOP : SIGCONT);
    if (lodger->order->record && terms->largest_file != lodger->largest_file)
        world_process_limit_files(&lodger->process, terms->largest_file);
    lodger->throttled = terms->throttled;
    lodger->largest_file = terms->largest_file;
}

// Both lists are in the order of their epochs.
void lodgers_take_terms(Node *node, const Gpool__Lease *lease) {
    for (size_t i = 0, next = 0; i < node->count; i++) {
        Lodger *lodger = node->lodgers[i];
        while (next < lease->n_runs && lease->runs[next]->epoch < lodger->order->epoch)
            next++;
        if (next < lease->n_runs && lease->runs[next]->epoch == lodger->order->epoch)
            obey(lodger, lease->runs[next]);
        else
            lodger_dismiss(node, lodger, FINISHING_TIME);
    }
}

typedef struct {
    Node *node;
    const Lodger *lodger;
} Speaker;

static void pass_line(void *context, const char *line) {
    const Speaker *speaker = context;
    Gpool__RunOutput output = GPOOL__RUN_OUTPUT__INIT;
    output.epoch = speaker->lodger->order->epoch;
    output.line = (char *)line;
    Gpool__FromNode message = GPOOL__FROM_NODE__INIT;
    message.body_case = GPOOL__FROM_NODE__BODY_OUTPUT;
    message.output = &output;
    if (speaker->lodger->dismissed)
        notify(&speaker->node->notifier, "%s: %s", speaker->lodger->order->start->path, line);
    else
        node_tell(speaker->node, speaker->node->line, &message);
}

void lodgers_take_output(Node *node, int descriptor) {
    for (size_t i = 0; i < node->count; i++) {
        Lodger *lodger = node->lodgers[i];
        if (!lodger->process.id || lodger->process.output != descriptor ||
            process_read(&lodger->process, &(Notifier){pass_line, &(Speaker){node, lodger}}))
            continue;
        notify(&node->notifier, "%s has ended", lodger->order->start->path);
        lodger->ended = true;
        node->reported = -INFINITY;
    }
}

static void lodger_free(const Node *node, Lodger *lodger) {
    if (lodger->listener >= 0) {
        zmq_disconnect(node->to_worlds, lodger->address);
        close(lodger->listener);
    }
    gpool__run_start__free_unpacked(lodger->order, NULL);
    free(lodger->hashes);
    free(lodger->declined);
    free(lodger);
}

void lodgers_keep(Node *node) {
    size_t kept = 0;
    for (size_t i = 0; i < node->count; i++) {
        Lodger *lodger = node->lodgers[i];
        if (lodger->dismissed && node->now >= lodger->kill_at)
            process_kill(&lodger->process);
        if (lodger->dismissed && !lodger->process.id)
            lodger_free(node, lodger);
        else
            node->lodgers[kept++] = lodger;
    }
    node->count = kept;
}
