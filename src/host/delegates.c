#include "host/delegates.h"

#include "base/memory.h"
#include "base/random.h"
#include "base/version.h"
#include "net/messages.h"
#include "net/pieces.h"
#include "world/fleet.h"

#include <string.h>

enum {
    MOST_DELEGATES = 8,
    LARGEST_FLEET = 1000, // sending more with each picture would hold up ranges
};
// Seconds: without a word from a manager, over one picture, and out of use after being that slow.
static const double LONGEST_SILENCE = 0.5, LONGEST_WORK = 2, BENCH_TIME = 10;

typedef struct {
    bool present;
    Route route;
    uint64_t id; // of its requests
    Gpool__Manage__Kind kind;
    uint64_t revision; // of its replica; 0 if that is of another run
    double heard, benched_until;
    size_t load;
    Assembly answer;
} Delegate;

typedef struct {
    HeavyErrand *errand; // NULL if there is none
    Delegate *delegate;
    uint64_t number;
    double lent;
} Loan;

typedef struct Delegates {
    uint64_t run, last_number;
    Delegate delegates[MOST_DELEGATES];
    size_t loan_count;
    Loan loans[MOST_ERRANDS]; // oldest first
} Delegates;

// The errand's worker uses the answer if there is one, and else does the work.
static void end_loan(Delegates *all, size_t index) {
    Loan loan = all->loans[index];
    memmove(&all->loans[index], &all->loans[index + 1], (--all->loan_count - index) * sizeof loan);
    loan.delegate->load--;
    errand_queue(loan.errand);
}

static void take_back(Delegates *all, const Delegate *delegate) {
    for (size_t i = 0; i < all->loan_count;)
        if (all->loans[i].delegate == delegate)
            end_loan(all, i);
        else
            i++;
}

static void send_task(Host *host, const Delegate *delegate, Gpool__Task *task) {
    Gpool__Reply reply = GPOOL__REPLY__INIT;
    reply.body_case = GPOOL__REPLY__BODY_TASK;
    reply.task = task;
    call_answer(&(Call){.host = host, .route = &delegate->route, .id = delegate->id}, &reply);
}

static void brief(Host *host, const Delegate *delegate) {
    const View *view = host->world->view;
    Scratch scratch = {0};
    Gpool__Briefing briefing = GPOOL__BRIEFING__INIT;
    briefing.run = host->delegates->run;
    briefing.edits = draft_edits(host, &scratch);
    briefing.ids = scratch_new(&scratch, view->count, sizeof *briefing.ids);
    for (; briefing.n_ids < view->count; briefing.n_ids++)
        briefing.ids[briefing.n_ids] = view->bodies[briefing.n_ids].id;
    Gpool__Task task = GPOOL__TASK__INIT;
    task.body_case = GPOOL__TASK__BODY_BRIEFING;
    task.briefing = &briefing;
    send_task(host, delegate, &task);
    scratch_clear(&scratch);
}

static Delegate *delegate_for(const Call *call) {
    Host *host = call->host;
    if (!host->delegates) {
        host->delegates = memory_new(1, sizeof(Delegates));
        host->delegates->run = random_mix((uint64_t)(call->now * 1e9), host->world->tick) | 1;
        host->delegates->last_number = host->delegates->run >> 1; // so none is an earlier run's
    }
    Delegate *vacant = NULL, *first = host->delegates->delegates;
    for (Delegate *delegate = first; delegate < first + MOST_DELEGATES; delegate++) {
        if (delegate->present && route_equal(&delegate->route, call->route))
            return delegate;
        vacant = delegate->present ? vacant : delegate;
    }
    if (vacant)
        *vacant = (Delegate){true, .route = *call->route};
    return vacant;
}

static void take_answer(Delegates *all, Delegate *delegate, const Gpool__Manage *manage) {
    const uint8_t *bytes = assembly_add(&delegate->answer, manage->answer);
    for (size_t i = 0; bytes && i < all->loan_count; i++) {
        if (all->loans[i].number != manage->task || all->loans[i].delegate != delegate)
            continue;
        HeavyErrand *errand = all->loans[i].errand;
        errand->answer_size = manage->answer->size;
        if (bytes == delegate->answer.bytes) { // too large to copy on this thread
            errand->answer_bytes = delegate->answer.bytes;
            delegate->answer = (Assembly){0};
        } else {
            errand->answer_bytes = memory_copy(bytes, errand->answer_size);
        }
        end_loan(all, i);
        return;
    }
}

void answer_manage(const Call *call, const Gpool__Manage *manage) {
    if (strcmp(manage->version, GHOSTPOOL_VERSION) != 0) {
        call_refuse(call, CAUSE(VERSION),
                    "the world runs Ghostpool " GHOSTPOOL_VERSION ", and a manager must too");
        return;
    }
    Delegate *delegate = delegate_for(call);
    if (!delegate) {
        call_refuse(call, CAUSE(BUSY), "the world has 8 managers, which is the limit");
        return;
    }
    Delegates *all = call->host->delegates;
    delegate->id = call->id;
    delegate->kind = manage->kind;
    delegate->heard = call->now;
    delegate->revision = manage->run == all->run ? manage->revision : 0;
    PlainReply room;
    if (manage->answer)
        take_answer(all, delegate, manage);
    else if (delegate->revision != call->host->world->view->revision)
        brief(call->host, delegate);
    else
        call_answer(call, reply_done(&room, ""));
}

static Delegate *choose(const Host *host, Gpool__Manage__Kind kind, double now) {
    Delegate *chosen = NULL, *first = host->delegates->delegates;
    for (Delegate *delegate = first; delegate < first + MOST_DELEGATES; delegate++)
        if (delegate->present && delegate->kind == kind && now >= delegate->benched_until &&
            now < delegate->heard + LONGEST_SILENCE &&
            delegate->revision == host->world->view->revision &&
            (!chosen || delegate->load < chosen->load))
            chosen = delegate;
    return chosen;
}

static void draft_moving(const World *world, Gpool__Work *work, Scratch *scratch) {
    typedef struct {
        Gpool__Hull message;
        Gpool__Pose pose;
    } HullDraft;
    work->company = scratch_new(scratch, world->ghost_count, sizeof(void *));
    HullDraft *draft = scratch_new(scratch, world->ghost_count, sizeof *draft);
    for (size_t i = 0; i < world->ghost_count; i++) {
        const Ghost *ghost = world->ghosts[i];
        if (!ghost->placed || ghost->id == work->robot_id)
            continue;
        *draft = (HullDraft){GPOOL__HULL__INIT, draft_pose(ghost->pose)};
        draft->message.id = ghost->id;
        draft->message.radius = ghost->spec.radius;
        draft->message.pose = &draft->pose;
        work->company[work->n_company++] = &draft++->message;
    }
    const Crowd *crowd = world->fleet->crowd;
    work->n_vehicles = crowd ? 8 * crowd->count : 0;
    work->vehicles = scratch_new(scratch, work->n_vehicles, sizeof(double));
    for (size_t i = 0; crowd && i < crowd->count; i++) {
        memcpy(work->vehicles + 8 * i, &crowd->bodies[i].pose, sizeof(Pose));
        work->vehicles[8 * i + 7] = crowd->cubes[i].reach;
    }
}

bool delegates_take(HeavyErrand *errand, const RobotSpec *robot, Gpool__Work *work, double now) {
    Host *host = errand->host;
    Delegates *all = host->delegates;
    const World *world = host->world;
    Gpool__Manage__Kind kind = work->body_case == GPOOL__WORK__BODY_LOOK
                                   ? GPOOL__MANAGE__KIND__VISION
                                   : GPOOL__MANAGE__KIND__SONAR;
    // A rig's mesh pool is a file that the manager may not have, and a replica has no neighbours.
    bool can_go = all && !world->view->terrain.beyond && all->loan_count < MOST_ERRANDS &&
                  world->fleet->count <= LARGEST_FLEET && !(robot && robot->pool_file.path[0]);
    Delegate *delegate = can_go ? choose(host, kind, now) : NULL;
    if (!delegate)
        return false;
    RobotDraft description;
    Scratch scratch = {0};
    work->number = ++all->last_number;
    work->tick = world->tick;
    work->step = world->step;
    work->robot = robot ? draft_robot(&description, robot) : NULL;
    draft_moving(world, work, &scratch);
    Gpool__Task task = GPOOL__TASK__INIT;
    task.body_case = GPOOL__TASK__BODY_WORK;
    task.work = work;
    send_task(host, delegate, &task);
    scratch_clear(&scratch);
    work->robot = NULL;
    all->loans[all->loan_count++] = (Loan){errand, delegate, work->number, now};
    delegate->load++;
    return true;
}

size_t delegates_backlog(const Host *host) {
    return host->delegates ? host->delegates->loan_count : 0;
}

double delegates_advance(Host *host, double now) {
    Delegates *all = host->delegates;
    if (!all)
        return INFINITY;
    while (all->loan_count > 0 && now >= all->loans[0].lent + LONGEST_WORK) {
        all->loans[0].delegate->benched_until = now + BENCH_TIME;
        take_back(all, all->loans[0].delegate);
    }
    double due = INFINITY;
    for (Delegate *delegate = all->delegates; delegate < all->delegates + MOST_DELEGATES;
         delegate++) {
        if (!delegate->present)
            continue;
        delegate->present = host_agent_at(host, &delegate->route);
        if (!delegate->present || now >= delegate->heard + LONGEST_SILENCE)
            take_back(all, delegate);
        if (!delegate->present)
            assembly_clear(&delegate->answer);
        if (delegate->load > 0)
            due = lesser(due, delegate->heard + LONGEST_SILENCE);
    }
    return all->loan_count > 0 ? lesser(due, all->loans[0].lent + LONGEST_WORK) : due;
}

void delegates_free(Host *host) {
    Delegates *all = host->delegates;
    for (size_t i = 0; all && i < all->loan_count; i++)
        all->loans[i].errand->finish(all->loans[i].errand, NULL);
    for (size_t i = 0; all && i < MOST_DELEGATES; i++)
        assembly_clear(&all->delegates[i].answer);
    free(all);
    host->delegates = NULL;
}
