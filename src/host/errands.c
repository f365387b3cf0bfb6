#include "host/errands.h"

#include "host/delegates.h"

#include <stdlib.h>
#include <sys/resource.h>
#include <unistd.h>

enum { NICENESS = 5 };

static bool work(Job *job) {
    HeavyErrand *errand = (HeavyErrand *)job;
    static _Thread_local bool lowered;
    if (!lowered) // Linux takes a thread's id here
        setpriority(PRIO_PROCESS, (id_t)gettid(), getpriority(PRIO_PROCESS, 0) + NICENESS);
    lowered = true;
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
        worker_backlog(host->errands) + delegates_backlog(host) >= MOST_ERRANDS) {
        call_refuse(call, CAUSE(BUSY), "too many pictures are waiting; wait for their replies");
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

bool host_is_working(const Host *host) {
    return host->errands && worker_backlog(host->errands) > 0;
}
