// A trial that is still going on, as it is shown.
#ifndef GHOSTPOOL_TRIAL_STANDING_H
#define GHOSTPOOL_TRIAL_STANDING_H

#include "trial/trial.h"
#include "world/activity.h"

// Unlike a verdict, it leaves open what may yet be met.
Standing trial_standing(const Trial *trial);

#endif
