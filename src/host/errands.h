// Heavy requests. They run one at a time beside the world's loop and at a lower priority, so a
// range request never waits for one.
#ifndef GHOSTPOOL_HOST_ERRANDS_H
#define GHOSTPOOL_HOST_ERRANDS_H

#include "base/crew.h"
#include "base/worker.h"
#include "host/host_state.h"

enum { MOST_ERRANDS = 64, MOST_ERRANDS_AN_AGENT = 4 };

// Put it first in a struct of your own, with an Outlook and all else that `work` reads.
typedef struct HeavyErrand {
    Job job; // private
    // On the other thread, so it touches neither the host nor the world.
    void (*work)(struct HeavyErrand *errand, Crew *crew);
    // On the loop: answers the call and frees the errand. `call` is NULL if the work was not done
    // or the agent has gone; it then only frees.
    void (*finish)(struct HeavyErrand *errand, const Call *call);
    // What a manager elsewhere made of it, for `work` to use if it is sound; or NULL. It lasts
    // until `finish` returns.
    Gpool__Reply *answer;
    // Private.
    uint8_t *answer_bytes;
    size_t answer_size;
    Host *host;
    Route route;
    uint64_t id;
} HeavyErrand;

// For a call that has an agent. If too many are waiting, it refuses the call with BUSY and
// finishes the errand at once.
void errand_begin(const Call *call, HeavyErrand *errand);
// The same for one that a manager elsewhere can do. `asked` has its body and the robot's id.
// `robot` is NULL for a virtual vehicle.
void errand_begin_or_lend(const Call *call, HeavyErrand *errand, const RobotSpec *robot,
                          Gpool__Work *asked);

// For one that was lent to such a manager.
void errand_queue(HeavyErrand *errand);

size_t errands_backlog(const Host *host); // not counting those that are lent

// Lowers the calling thread's priority, once.
void give_way_to_the_loop(void);

#endif
