// Decides when a robot that cannot see its pool is warned of it. Times are the caller's.
#ifndef GHOSTPOOL_SYNTH_LOOKOUT_H
#define GHOSTPOOL_SYNTH_LOOKOUT_H

#include "base/error.h"
#include "base/sense.h"

// A zeroed one gives no warning.
typedef struct {
    bool raised;
    double raised_at; // the last time that there was cause
} Lookout;

// Tells the notifier when a warning begins. `time` is the robot's, for the message.
void lookout_take(Lookout *lookout, const SenseReply *reply, double time, double now,
                  const Notifier *notifier);

bool lookout_warns(const Lookout *lookout, double now);

#endif
