#include "host/errands.h"

#include "host/delegates.h"

#include <stdlib.h>
#include <sys/resource.h>
#include <unistd.h>

enum { NICENESS = 5 };

void give_way_to_the_loop(void) {
    static _Thread_local bool lowered;
    if (!lowered) // Linux takes a thread's id here
        setpriority(PRIO_PROCESS, (id_t)gettid(), getpriority(PRIO_PROCESS, 0) + NICENESS);
    lowered = true;
}

static bool work(Job *job) {
    HeavyErrand *errand = (HeavyErrand *)job;
    give_way_to_the_loop();
    if (errand->answer_bytes)
        errand->answer = gpool__reply__unpack(NULL, errand->answer_size, errand->answer_bytes);
    errand->work(errand, errand->host->errand_crew);
    return true;
}

static void finish(Job *job, bool worked) {
    HeavyErrand *errand = (HeavyErrand *)job;
    Host *host = errand->host;
    Route route = errand->route;
    Call call = {host, &route, host_agent_at(host, &route), errand->id, host->now};
    if (call.agent && call.agent->errands > 0)
        call.agent->errands--;
    Gpool__Reply *answer = errand->answer;
    free(errand->answer_bytes);
    errand->finish(errand, worked && call.agent ? &call : NULL);
    if (answer)
        gpool__reply__free_unpacked(answer, NULL);
}

void errand_begin(const Call *call, HeavyErrand *errand) {
    errand_begin_or_lend(call, errand, NULL, NULL);
}

void errand_begin_or_lend(const Call *call, HeavyErrand *errand, const RobotSpec *robot,
                          Gpool__Work *asked) {
    Host *host = call->host;
    if (!host->errands) {
        host->errands = worker_open();
        host->errand_crew = crew_new(0);
    }
    if (call->agent->errands >= MOST_ERRANDS_AN_AGENT ||
        errands_backlog(host) + delegates_backlog(host) >= MOST_ERRANDS) {
        Error error;
        error_set(
            &error, ERROR_LINK,
            "too many pictures are waiting (%d for an agent, %d in all); wait for their replies",
            MOST_ERRANDS_AN_AGENT, MOST_ERRANDS);
        call_refuse(call, CAUSE(BUSY), error.text);
        errand->finish(errand, NULL);
        return;
    }
    call->agent->errands++;
    errand->job = (Job){work, finish, NULL};
    errand->host = host;
    errand->route = *call->route;
    errand->id = call->id;
    if (!asked || !delegates_take(errand, robot, asked, call->now))
        errand_queue(errand);
}

void errand_queue(HeavyErrand *errand) {
    worker_add(errand->host->errands, &errand->job);
}

int host_descriptor(const Host *host) {
    return host->errands ? worker_descriptor(host->errands) : -1;
}

size_t errands_backlog(const Host *host) {
    return host->errands ? worker_backlog(host->errands) : 0;
}
