// Managers on other machines (manager.proto). An errand that is lent to one keeps its Outlook, so
// the world can still do it itself, with the same result.
#ifndef GHOSTPOOL_HOST_DELEGATES_H
#define GHOSTPOOL_HOST_DELEGATES_H

#include "host/errands.h"

// For a call that has an agent.
void answer_manage(const Call *call, const Gpool__Manage *manage);

// Sends the errand to a manager, if one is ready for it. See errand_begin_or_lend.
bool delegates_take(HeavyErrand *errand, const RobotSpec *robot, Gpool__Work *work, double now);
size_t delegates_backlog(const Host *host);

// Takes back what is overdue, and returns when to call again.
double delegates_advance(Host *host, double now);
void delegates_free(Host *host);

#endif
