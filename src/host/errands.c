#include "host/errands.h"

#include <sys/resource.h>
#include <unistd.h>

enum { NICENESS = 5 };

static bool work(Job *job) {
    HeavyErrand *errand = (HeavyErrand *)job;
    static _Thread_local bool lowered;
    if (!lowered) // Linux takes a thread's id here
        setpriority(PRIO_PROCESS, (id_t)gettid(), getpriority(PRIO_PROCESS, 0) + NICENESS);
    lowered = true;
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
    errand->finish(errand, worked && call.agent ? &call : NULL);
}

void errand_begin(const Call *call, HeavyErrand *errand) {
    Host *host = call->host;
    if (!host->errands) {
        host->errands = worker_open();
        host->errand_crew = crew_new(0);
    }
    if (call->agent->errands >= MOST_ERRANDS_AN_AGENT ||
        worker_backlog(host->errands) >= MOST_ERRANDS) {
        call_refuse(call, CAUSE(BUSY), "too many pictures are waiting; wait for their replies");
        errand->finish(errand, NULL);
        return;
    }
    call->agent->errands++;
    errand->job = (Job){work, finish, NULL};
    errand->host = host;
    errand->route = *call->route;
    errand->id = call->id;
    worker_add(host->errands, &errand->job);
}

int host_descriptor(const Host *host) {
    return host->errands ? worker_descriptor(host->errands) : -1;
}
