// Tells a person how far a long job has come. A job that takes under a second says nothing.
#ifndef GHOSTPOOL_BASE_PROGRESS_H
#define GHOSTPOOL_BASE_PROGRESS_H

#include "base/error.h"

// It borrows what it points to.
typedef struct {
    const Notifier *notifier;
    const char *doing, *name;
    double due;
} Progress;

Progress progress_start(const Notifier *notifier, const char *doing, const char *name);

// Says "reading NAME: 40 %", at most once a second. It reads the clock.
void progress_tell(Progress *progress, double share);

#endif
