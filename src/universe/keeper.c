// The worlds' processes: started on demand, restarted, put to sleep, and held to their team's share
// of the processor.
#include "base/text.h"
#include "universe/nodes.h"

#include <signal.h>
#include <stdio.h>
#include <string.h>

enum { CRASHES_TO_SET_ASIDE = 3 };
static const double PING_PERIOD = 2, LONGEST_SILENCE = 6;
static const double HEALTHY_RUN = 30;    // a crash after this long is not "in a row"
static const double PROCESSOR_BURST = 5; // seconds of its quota that a team may save up

static bool begin_run(Universe *universe, HostedWorld *world, bool here) {
    world->run = memory_copy(&(Run){.listener = -1}, sizeof(Run));
    return world_place(universe, world, here);
}

bool world_wake(Universe *universe, HostedWorld *world) {
    world->used = universe->now;
    return world->run || begin_run(universe, world, false);
}

void world_move(Universe *universe, HostedWorld *world, bool here) {
    world_rest(universe, world);
    if (!begin_run(universe, world, here) && world->on_trial)
        conclude_creation(universe, world, false);
}

void world_stop(Universe *universe, HostedWorld *world) {
    Run *run = world->run;
    if (!run)
        return;
    for (size_t i = 0; i < universe->clients.count; i++) {
        Client *client = universe->clients.items[i];
        PlainReply room;
        if (client->editing != world)
            continue;
        client->editing = NULL;
        reply_send(
            universe, client->id, client->edit_request,
            reply_refusal(&room, CAUSE(FAILED),
                          "the world ended before the edit was made; `world list` tells why"));
    }
    world_unplace(universe, world);
    free(run);
    world->run = NULL;
}

void world_heard(Universe *universe, HostedWorld *world) {
    Run *run = world->run;
    run->heard = universe->now;
    if (run->ready)
        return;
    run->ready = true;
    run->patient_until = 0;
    world->used = universe->now;
    if (world->on_trial)
        conclude_creation(universe, world, true);
    run->said[0] = '\0';
}

void world_take_line(Universe *universe, HostedWorld *world, const char *line) {
    Run *run = world->run;
    if (strstr(line, "record") && universe->setup.record && !world->on_trial)
        notify(&universe->notifier, "%s: %s", world->full_name, line);
    size_t length = strlen(run->said);
    if (length + strlen(line) + 2 > sizeof run->said)
        length = 0;
    snprintf(run->said + length, sizeof run->said - length, "%s%s", length ? "\n" : "", line);
    text_make_printable(run->said + length + (length > 0));
}

static void find_cause(const Universe *universe, HostedWorld *world) {
    const Run *run = world->run;
    const char *last = strrchr(run->said, '\n');
    last = last ? last + 1 : run->said;
    last += strncmp(last, "ghostpool: ", 11) == 0 ? 11 : 0;
    char end[96];
    process_describe_end(&run->process, end, sizeof end);
    Error cause;
    if (run->killed_for)
        error_set(&cause, ERROR_LINK, "%s", run->killed_for);
    else if (strstr(last, "of memory") || strstr(run->said, "bad_alloc"))
        error_set(&cause, ERROR_LINK,
                  "it needs more than the %g MB of memory that a world may have",
                  universe->setup.world_memory);
    else if (run->process.status == -SIGKILL) // so its last words are about something else
        error_set(&cause, ERROR_LINK, "%s", end);
    else if (run->process.status == ERROR_INPUT && last[0])
        error_set(&cause, ERROR_LINK, "%.500s", last);
    else
        error_set(&cause, ERROR_LINK, "%s%s%.300s", end, last[0] ? ": " : "", last);
    snprintf(world->cause, sizeof world->cause, "%s", cause.text);
}

static void save_progress(Universe *universe, const HostedWorld *world, const char *action) {
    Change *change = change_new(universe->store);
    store_progress(change, world);
    if (action)
        change_audit(change, "server", action, world->full_name, world->cause);
    change_commit(change, NULL, NULL);
}

typedef struct {
    Universe *universe;
    HostedWorld *world;
} Speaker;

static void keep_line(void *context, const char *line) {
    const Speaker *speaker = context;
    world_take_line(speaker->universe, speaker->world, line);
}

void world_take_output(Universe *universe, HostedWorld *world) {
    if (!process_read(&world->run->process, &(Notifier){keep_line, &(Speaker){universe, world}}))
        world_ended(universe, world);
}

void world_ended(Universe *universe, HostedWorld *world) {
    const Run *run = world->run;
    find_cause(universe, world);
    world->crashes = run->ready && run->heard - run->started > HEALTHY_RUN ? 1 : world->crashes + 1;
    world_stop(universe, world);
    if (world->on_trial) {
        conclude_creation(universe, world, false);
        return;
    }
    world->set_aside = world->crashes >= CRASHES_TO_SET_ASIDE;
    notify(&universe->notifier, "%s crashed (%s); %s", world->full_name, world->cause,
           world->set_aside ? "it is set aside" : "starting it again");
    save_progress(universe, world, world->set_aside ? "set aside" : "crash");
    if (!world->set_aside)
        world_wake(universe, world);
}

void world_rest(Universe *universe, HostedWorld *world) {
    if (world->run && !world->on_trial)
        save_progress(universe, world, NULL);
    world_stop(universe, world);
}

static void charge_processor(HostedWorld *world, double elapsed) {
    Run *run = world->run;
    double seconds = greater(run->cpu_seconds, run->tenancy ? run->tenancy->cpu_seconds
                                                            : world_process_seconds(&run->process));
    world->team->processor.level -= seconds - run->cpu_seconds;
    world->team->cpu_seconds += seconds - run->cpu_seconds;
    run->cores += ((seconds - run->cpu_seconds) / elapsed - run->cores) * lesser(1, elapsed / 2);
    run->cpu_seconds = seconds;
}

static void keep_world(Universe *universe, HostedWorld *world, double elapsed) {
    Run *run = world->run;
    double now = universe->now;
    if (run->held) {
        if (!world_place(universe, world, false) && world->on_trial)
            conclude_creation(universe, world, false);
        return;
    }
    charge_processor(world, elapsed);
    if (run->throttled) { // time that we took from it does not count against it
        run->heard = now;
        run->patient_until += elapsed;
    }
    if (now > greater(run->heard + (run->ready ? LONGEST_SILENCE : 0), run->patient_until)) {
        run->killed_for = run->ready ? "it stopped answering"
                                     : "its files took too long to load; simplify the meshes";
        process_kill(&run->process); // a node reads it in its lease
    } else if (run->ready && now > world->used + universe->setup.dormant_after &&
               !team_is_editing(universe, world->team)) {
        world_rest(universe, world);
        release_unused_files(universe, world);
    } else if (run->ready && now > greater(run->heard, run->pinged) + PING_PERIOD) {
        run->pinged = now;
        tell_world(universe, world, NULL, GPOOL__REQUEST__BODY_HEARTBEAT);
    }
}

// While a team is over its quota, only those of its worlds that take more than an even share stop.
static void throttle_heavy_worlds(const Universe *universe, const Team *team) {
    double running = 0;
    for (size_t i = 0; i < universe->worlds.count; i++)
        running += universe->worlds.items[i]->team == team && universe->worlds.items[i]->run;
    for (size_t i = 0; i < universe->worlds.count; i++) {
        Run *run = universe->worlds.items[i]->run;
        if (!run || universe->worlds.items[i]->team != team)
            continue;
        bool stop =
            team->processor.level < 0 && (run->throttled || run->cores * running > team->quota.cpu);
        if (stop != run->throttled && run->process.id)
            kill(run->process.id, stop ? SIGSTOP : SIGCONT);
        run->throttled = stop;
    }
}

static void keep_team(Universe *universe, Team *team, double elapsed) {
    double weight = lesser(1, elapsed / 2);
    team->used.cpu += (team->cpu_seconds / elapsed - team->used.cpu) * weight;
    team->used.rate += (team->request_count / elapsed - team->used.rate) * weight;
    team->cpu_seconds = team->request_count = 0;
    bucket_fill(&team->processor, team->quota.cpu, team->quota.cpu * PROCESSOR_BURST,
                universe->now);
    throttle_heavy_worlds(universe, team);
}

// So that a killed server does not send moving obstacles far back along their way.
static void store_clocks(Universe *universe) {
    if (universe->now < universe->clocks_stored + 1 || store_trouble(universe->store))
        return;
    universe->clocks_stored = universe->now;
    Change *change = NULL;
    for (size_t i = 0; i < universe->worlds.count; i++) {
        const HostedWorld *world = universe->worlds.items[i];
        if (!world->run || world->on_trial || world->paused || universe->now > world->used + 1)
            continue;
        change = change ? change : change_new(universe->store);
        store_progress(change, world);
    }
    if (change)
        change_commit(change, NULL, NULL);
}

void keep_worlds(Universe *universe, double elapsed) {
    store_clocks(universe);
    for (size_t i = universe->worlds.count; i-- > 0;) // one that fails its trial leaves the list
        if (universe->worlds.items[i]->run)
            keep_world(universe, universe->worlds.items[i], elapsed);
    for (size_t i = 0; i < universe->teams.count; i++)
        keep_team(universe, universe->teams.items[i], elapsed);
}
