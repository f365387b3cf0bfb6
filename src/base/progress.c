#include "base/progress.h"

#include "base/clock.h"

Progress progress_start(const Notifier *notifier, const char *doing, const char *name) {
    return (Progress){notifier, doing, name, clock_now() + 1};
}

void progress_tell(Progress *progress, double share) {
    double now = clock_now();
    if (now < progress->due)
        return;
    progress->due = now + 1;
    notify(progress->notifier, "%s %s: %.0f %%", progress->doing, progress->name, 100 * share);
}
